"""A pipeline's bundle: its interface, its program, the runtime, its state and its ops."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bindgen.compiler.script import sources, state
from bindgen.compiler.script.boundary import names
from bindgen.compiler.script.boundary.errors import ROOT
from bindgen.compiler.script.boundary.forms import Form, Rule
from bindgen.compiler.script.boundary.interface import Function, Handle, Interface, describe
from bindgen.compiler.script.boundary.ops import Packed, packed_ops
from bindgen.compiler.script.boundary.portability import refuse_local_paths
from bindgen.compiler.script.boundary.renaming import renamed
from bindgen.compiler.script.boundary.signature import signature
from bindgen.compiler.script.values import c_string
from bindgen.templating import render

MAX_EMBEDDED = 256 << 10
STATE_FILE = "state.bin"


@dataclass(frozen=True)
class _View:
    """What the templates read."""

    interface: Interface
    state: bytes
    ops: Sequence[tuple[int, Packed]]

    comment, toml, string = staticmethod(names.comment), staticmethod(names.toml), staticmethod(c_string)

    @property
    def state_file(self) -> str | None:
        return STATE_FILE if len(self.state) > MAX_EMBEDDED else None

    @property
    def state_lines(self) -> list[str]:
        return [",".join(map(str, self.state[at : at + 28])) for at in range(0, len(self.state), 28)] or ["0"]

    @property
    def data(self) -> list[str]:
        return [*filter(None, [self.state_file]), *self.gathered("data")]

    def gathered(self, key: str) -> list[str]:
        """One list of every op's, with nothing twice."""
        return list(dict.fromkeys(each for _, op in self.ops for each in getattr(op, key)))

    @property
    def headers(self) -> list[str]:
        return ["pipeline.h", *["tensors.h"] * any(form.kind == "array" for form in self.interface.forms)]

    @property
    def functions(self) -> list[Function]:
        handles = self.interface.handles
        return [each for handle in handles for each in (handle.constructor, *handle.functions) if each]

    def opener(self, op: Packed) -> str:
        return renamed(op.opener, self.interface.name, (), hidden=False)

    def form(self, form: Form | None) -> str:
        return f"&form{self.interface.forms.index(form)}" if form else "NULL"

    def opening(self, handle: Handle, *, defined: bool = False) -> str:
        own = ["const char *folder"] * bool(self.data)
        threads = [f"int {'threads' if defined else handle.threads}"]
        return self._prototype(f"{handle.c} *{handle.c}_new", own, handle.constructor, threads, defined)

    def prototype(self, handle: Handle, function: Function, *, defined: bool = False) -> str:
        head = function.result.declare(function.symbol) if function.result else f"void {function.symbol}"
        return self._prototype(head, [f"{handle.c} *self"], function, [], defined)

    def _prototype(
        self, head: str, first: list[str], function: Function | None, last: list[str], defined: bool
    ) -> str:
        """Where it is `defined`, the parameters have names that can hide nothing."""
        parameters = enumerate(function.parameters if function else ())
        own = [each.form.declare(f"argument{k}" if defined else each.identifier) for k, each in parameters]
        listed = [*first, *own, *last, f"{self.interface.name}_error **error"]
        line = f"{head}({', '.join(listed)})"
        return line if len(line) < 110 else f"{head}(\n    " + ",\n    ".join(listed) + ")"

    @staticmethod
    def arguments(function: Function | None) -> str:
        listed = ", ".join(f"&argument{k}" for k in range(len(function.parameters) if function else 0))
        return f"(const void *[]){{{listed}}}" if listed else "NULL"

    @staticmethod
    def doc(function: Function | None, *more: str) -> str:
        absent = [
            f"`{each.identifier}`" for each in (function.parameters if function else ()) if each.supplier >= 0
        ]
        note = (
            f"Python's default stands for {' and for '.join(absent)} where that is absent." if absent else ""
        )
        return names.comment(
            "\n\n".join(filter(None, (function.member.doc if function else "", *more, note)))
        )

    def rules(self, function: Function) -> Iterator[tuple[str, object]]:
        for each in function.parameters:
            if each.rule:
                yield f"params.{each.identifier}", each.rule
        if function.result and function.result.rule:
            yield "result", function.result.rule | {"free": f"{self.interface.name}_free"}
        name = function.member.name
        if function.stem == "new":
            return
        if any(each.has_default for each in function.parameters):
            yield "short_form", True
        if function.member.is_property and function.result:
            yield "property", True
        if name != function.stem and name.isascii() and name[0].isalpha():
            yield "aliases", {"python": name}

    @property
    def exceptions(self) -> Rule:
        kinds = [each for each in self.interface.kinds if each.name != ROOT]
        parents = {f"extends.{each.name}": each.parent for each in kinds if each.parent != ROOT}
        return {**{f"exceptions.{each.name}": each.constant for each in kinds}, **parents}


def bundle_files(name: str, named: Mapping[str, object]) -> dict[str, str | bytes]:
    """The bundle of these functions, classes and instances, by their names. Nothing is written."""
    interface = describe(name, named)
    compiled = interface.compiled
    view = _View(interface, state.encode(compiled), list(packed_ops(compiled, name)))
    refuse_local_paths(compiled, view.state)
    own = {"main.c": compiled.source, **{f"op{k}_glue.c": op.glue for k, (_, op) in enumerate(view.ops)}}
    given = {path: content for _, op in view.ops for path, content in op.files.items()}
    included = {header for _, op in view.ops for header in sources.includes(op.glue)}
    foreign = {header for header in included if not (sources.RUNTIME / header).is_file()}
    own |= sources.runtime_files([*view.headers, *compiled.headers, *sorted(included - foreign)])

    def template(file: str, **more: object) -> str:
        return render(f"c/pipeline/{file}.j2", view=view, m=name, **more)

    glue = template("interface.c")
    files: dict[str, str | bytes] = {f"{name}.h": template("interface.h"), f"{name}.c": glue}
    files |= {
        f"{name}_{file}": renamed(text, name, own, hidden=file.endswith(".c"))
        for file, text in sorted(own.items())
    }
    settings = {
        "sources": [file for file in files if file.endswith(".c")] + view.gathered("sources"),
        "link": list(dict.fromkeys([*sources.libraries(own), *view.gathered("link"), "m", "pthread"])),
        "include_dirs": view.gathered("include_dirs"),
        "defines": view.gathered("defines"),
        "data": view.data,
    }
    files["bindgen.toml"] = template("bindgen.toml", settings=settings)
    files["signature.json"] = json.dumps(signature(interface), indent=2) + "\n"
    return files | given | ({STATE_FILE: view.state} if view.state_file else {})
