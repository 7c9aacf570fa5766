"""A bundle's files."""

import builtins
import json
import keyword
import re
from dataclasses import dataclass
from pathlib import Path

from bindgen.backends.python.naming import importable
from bindgen.compiler.emit import weights
from bindgen.compiler.emit.graph import Graph, write_graph
from bindgen.compiler.emit.scalars import string
from bindgen.compiler.emit.signature import Port, Signature, signature
from bindgen.compiler.ir.statements import Program
from bindgen.templating import TEMPLATES, render

RUNTIME = Path(__file__).resolve().parents[1] / "runtime"
KERNELS = TEMPLATES.parent / "c_api" / "kernels"
SIGNATURE_FILE = "signature.json"

_INCLUDE = re.compile(r'^(\s*#\s*(?:include|define\s+\w+)\s+")([\w.]+\.(?:h|inc))"', re.MULTILINE)
_KERNEL_NAME = re.compile(r'("(?:\\.|[^"\\\n])*")|\bndk_')
# C99 promises string literals of 4095 characters.
_LONGEST_STRING = 4000


@dataclass(frozen=True)
class Parameter:
    """`local` is what the source calls it."""

    type: str
    name: str
    local: str


@dataclass(frozen=True)
class Bundle:
    """What the templates read."""

    signature: Signature
    graph: Graph
    portable: bool

    @property
    def name(self) -> str:
        return self.signature.name

    @property
    def heap(self) -> bool:
        return self.graph.arena is None

    @property
    def parameters(self) -> list[Parameter]:
        inputs, outputs = self.signature.inputs, self.signature.outputs
        found = [Parameter(f"const {p.c} *", p.identifier, f"input{k}") for k, p in enumerate(inputs)]
        found += [
            Parameter("int64_t ", n, f"size{k}") for k, n in enumerate(self.signature.dimensions.values())
        ]
        for k, port in enumerate(outputs):
            found.append(Parameter(f"{port.c} *{'*' * bool(port.found)}", port.identifier, f"output{k}"))
            found += [Parameter("int64_t *", n, f"output{k}_size{axis}") for axis, n in port.found.items()]
        return found

    @property
    def allocated_outputs(self) -> list[str]:
        return [f"output{k}" for k, port in enumerate(self.signature.outputs) if port.found]

    @property
    def headers(self) -> list[str]:
        """The runtime's and the kernels' headers that the source includes."""
        wanted = {"memory": self.heap, "weights": bool(self.graph.weights.file), "threads": not self.portable}
        own = ["base", "scalar", *(name for name, used in wanted.items() if used)]
        return [f"{name}.h" for name in (*own, *self.graph.kernels)]

    @property
    def signature_text(self) -> str:
        text = self.signature.to_json()
        if len(text) <= _LONGEST_STRING:
            return "\n        ".join(map(string, text.splitlines(keepends=True)))
        codes = [f"{code}," for code in (*text.encode(), 0)]
        return "{" + "\n        ".join("".join(codes[k : k + 24]) for k in range(0, len(codes), 24)) + "}"

    @staticmethod
    def described(port: Port) -> str:
        """For a comment, so without the model's own name for it."""
        shape = ", ".join(map(str, port.shape))
        return f"{port.identifier}: {port.tensor.element.name} [{shape}]"

    @staticmethod
    def rule(port: Port) -> str:
        element = port.tensor.element
        return f"shape = {json.dumps(port.shape)}" + f', element = "{element.name}"' * bool(element.bits)

    def own_files(self) -> dict[str, str]:
        return {f"{self.name}.{kind}": render(f"c/model/model.{kind}.j2", bundle=self) for kind in "hc"}


def describe(program: Program, name: str, portable: bool) -> Bundle:
    found = signature(program, name)
    return Bundle(found, write_graph(program, found, portable), portable)


def shared_files(headers: list[str], portable: bool) -> dict[str, str]:
    """These headers of the runtime and the kernels, with their sources and all that those include."""
    files: dict[str, str] = {}
    pending = list(headers)
    while pending:
        name = pending.pop()
        path = next((folder / name for folder in (RUNTIME, KERNELS) if (folder / name).is_file()), None)
        if path and name not in files:
            files[name] = path.read_text(encoding="utf-8")
            pending += [each for _, each in _INCLUDE.findall(files[name])] + [name.replace(".h", ".c")]
    if portable:
        files["ndk.h"] = "#ifndef NDK_PORTABLE\n#define NDK_PORTABLE\n#endif\n\n" + files["ndk.h"]
    return dict(sorted(files.items()))


def _is_respelled(port: Port) -> bool:
    """Whether Python's parameter may differ from the model's name for an input."""
    plain = re.fullmatch("[a-z]+(_[a-z]+)*", port.name) and port.name == port.identifier
    return not plain or keyword.iskeyword(port.name) or hasattr(builtins, port.name)


def bundle_files(bundle: Bundle) -> dict[str, str | bytes]:
    """Shared files and the kernels' symbols take the bundle's name, so that two bundles can be linked."""
    name, shared = bundle.name, shared_files(bundle.headers, bundle.portable)

    def renamed(text: str, keep: str = "") -> str:
        text = _KERNEL_NAME.sub(lambda found: found[1] or f"{name}_ndk_", text)
        head, kept, tail = text.partition(keep) if keep else ("", "", text)
        return head + kept + _INCLUDE.sub(rf'\g<1>{name}_\2"', tail)

    files: dict[str, str | bytes] = dict(bundle.own_files())
    files[f"{name}.c"] = renamed(str(files[f"{name}.c"]), keep=f'#include "{name}.h"')
    files |= {f"{name}_{file}": renamed(text) for file, text in shared.items()}
    sources = json.dumps([file for file in files if file.endswith(".c")])
    files["bindgen.toml"] = render(
        "c/model/bindgen.toml.j2", bundle=bundle, sources=sources, data=weights.FILE
    )
    files[SIGNATURE_FILE] = bundle.signature.to_json()
    names = [port.name for port in bundle.signature.inputs]
    if any(_is_respelled(port) for port in bundle.signature.inputs):
        overlay = render("c/model/_classes.py.j2", names=map(ascii, names))
        files[f"overlay/python/src/{importable(name)}/_classes.py"] = overlay
    if bundle.graph.weights.file:
        files[weights.FILE] = bundle.graph.weights.file
    return files
