"""The right answers, from a program that the real C compiler builds against the header."""

import re
from collections.abc import Sequence
from pathlib import Path

from bindgen.build.native import runs_here
from bindgen.build.tools import c_compiler, run
from bindgen.build.zig import ZIG, Cross
from bindgen.checks.checklist import UNSTATED, Answers, Item, answers, room
from bindgen.checks.probing import PROBES, Statements, batches, compile_probe
from bindgen.lower import Plan
from bindgen.lower.shim import include_plan
from bindgen.model import ctype as c
from bindgen.model.header import Constant
from bindgen.templating import render

# What ties LLVM's code to a target.
_FOREIGN = re.compile(
    r'^target .*|"(target|tune)-\w+"="[^"]*"|\b(dllimport|dllexport|dso_local)\b', re.MULTILINE
)
_WORD = re.compile(r"[\w$]+")


def ask_c(plan: Plan, items: Sequence[Item], folder: Path) -> Answers:
    sources = plan.api.library.sources
    includes, folders = include_plan(sources)
    statements = {index: text for index, item in enumerate(items) if (text := _statement(index, item))}

    # The model's names are those after preprocessing, so a macro that shares one must not expand it again.
    named = " ".join(f"{item.spelling} {item.member.name if item.member else ''}" for item in items)
    undefined = sorted({word for word in _WORD.findall(named) if not word[0].isdigit()} - {"defined"})

    def source(remaining: Statements) -> str:
        constants = {index: text for index, text in remaining.items() if items[index].constant}
        layouts = {index: text for index, text in remaining.items() if index not in constants}
        views = {"constants": batches(constants), "layouts": batches(layouts), "undefined": undefined}
        return render("checks/oracle.c.j2", includes=includes, room=room(plan), **views)

    flags = [*(f"-I{each}" for each in folders), *(f"-D{each}" for each in sources.defines)]
    # Unused code in the header may call the library, which is not linked here.
    unlinked = ("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")
    linked: list[str | Path] = [*unlinked, PROBES / "answer.c", "-o", "oracle"]
    target = plan.api.header.target
    cross = None if runs_here(target) else Cross.of(target)
    compile_probe(
        [*cross.front_end(), "-w", *flags, "-S", "-emit-llvm", "oracle.c", "-o", "oracle.ll"]
        if cross
        else [*c_compiler(), "-w", *flags, "oracle.c", *linked],
        folder / "oracle.c",
        source,
        statements,
        doing="compiling the header with the C compiler",
        fix="check CC, and give the include folders and defines that the header needs",
    )
    if cross:
        _for_this_machine(folder / "oracle.ll", linked)
    output = run(
        [folder / "oracle"], doing="asking the C compiler", fix="check that CC builds for this machine"
    )
    found = answers(output)
    for index, item in enumerate(items):
        if item.kind in ("function", "variable"):
            found[index, "binding"] = ["present"]
        elif item.flexible and (index, "offset") in found:
            found[index, "size"] = [UNSTATED]
    return found


def _for_this_machine(file: Path, linked: Sequence[str | Path]) -> None:
    """Builds the program from what a cross compiler made of it, in which every layout is already a number."""
    file.write_text(_FOREIGN.sub("", file.read_text("utf-8")), "utf-8")
    separate = ("-ffunction-sections", "-fdata-sections")
    commands: tuple[list[str | Path], ...] = (
        [ZIG.require(), "cc", "-w", "-O1", "-fPIC", *separate, "-c", file, "-o", "oracle.o"],
        [*c_compiler(), "oracle.o", *linked],
    )
    for command in commands:
        run(command, cwd=file.parent, doing="building the cross compiler's answers", fix="check CC")


def _statement(index: int, item: Item) -> str | None:
    if item.constant:
        return _constant(index, item.constant)
    match item.kind, item.member:
        case "record", _:
            return f"BINDGEN_RECORD({index}, {item.spelling});"
        case (("enum" | "typedef"), _):
            return f'bindgen_size({index}, "size", sizeof({item.spelling}));'
        case "field", member if member:
            macro = "BINDGEN_OFFSET" if item.flexible else "BINDGEN_FIELD"
            return f"{macro}({index}, {member.name}, {item.spelling});"
        case "bits", member if member:
            first, end = item.window
            return f"BINDGEN_BITS({index}, {first}, {end}, {member.name}, {item.spelling});"
    return None


def _constant(index: int, constant: Constant) -> str:
    name, plain = constant.name, c.resolved(constant.type)
    if isinstance(constant.value, bytes):
        return f"BINDGEN_TEXT({index}, {len(constant.value)}, {name});"
    if isinstance(plain, c.Float):
        return f"bindgen_real({index}, ({name}));"
    if isinstance(plain, c.Pointer):
        return f'bindgen_size({index}, "value", (__UINTPTR_TYPE__)({name}));'
    return f'BINDGEN_INTEGER({index}, "value", ({name}));'
