"""Asks a generated Python package, in an interpreter of its own."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from bindgen.backends.python.naming import package_name
from bindgen.backends.python.project import package_folder
from bindgen.backends.python.raw.spelling import record_name
from bindgen.build.native import runs_here
from bindgen.build.tools import Tool, installed, run
from bindgen.checks.checklist import Answers, Difference, Item, answers, room
from bindgen.checks.probing import PROBES, REGENERATE, copy_sources
from bindgen.lower import Plan
from bindgen.model.header import Header, Target

TOOLS = (Tool("cffi", "run a Python package", "pip install cffi", installed("cffi")),)


def ask(plan: Plan, items: Sequence[Item], project: Path, folder: Path) -> tuple[Answers, list[Difference]]:
    library = plan.api.library
    copy_sources(project / package_folder(library), folder / package_folder(library))
    rows = [_row(item, plan.api.header) for item in items]
    (folder / "checklist.json").write_text(json.dumps(rows), "utf-8")
    arguments = ("src", package_name(library), "checklist.json", str(room(plan)[0]))
    command = [sys.executable, "-B", str(PROBES / "probe.py"), *arguments]
    target = plan.api.header.target
    if not runs_here(target):
        command += [target.name, json.dumps(_stand_ins(target))]
    return answers(run(command, cwd=folder, doing=f"running {project}", fix=REGENERATE)), []


def _stand_ins(target: Target) -> dict[str, str]:
    """This machine's types in place of those that cffi has in another size on the target."""
    windows = {"long": "int32_t", "unsigned long": "uint32_t", "wchar_t": "char16_t"}
    wide = target.name.startswith("linux") or (
        target.triple.startswith(("x86_64", "amd64")) and not target.is_msvc
    )
    return (windows if target.long_size == 4 else {}) | ({} if wide else {"long double": "double"})


def _row(item: Item, header: Header) -> tuple[object, ...]:
    """The name of a function of probe.py, and its arguments."""
    match item.kind, item.member:
        case "bits", member if member:
            return "bit_field", record_name(header, item.name), member.name, *item.window
        case "field", member if member:
            return "field", record_name(header, item.name), member.name, item.flexible
        case "record", _:
            return "layout", record_name(header, item.name)
        case "enum", _:
            return "layout", f"enum {item.name}"
        case "typedef", _:
            return "layout", item.name
        case "constant", _:
            return "constant", item.name
    return "binding", item.name
