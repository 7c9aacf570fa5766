"""The safe layer: `_api.py` and the modules that it stands on, and the package's exports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from bindgen.backends.python.naming import Namespace
from bindgen.backends.python.safe import callbacks, enums, functions, handles, structs
from bindgen.backends.python.safe.context import RUNTIME_EXPORTS, Context
from bindgen.backends.python.source import WIDTH, Block, docstring, folded, import_order, literal, table
from bindgen.lower import Plan
from bindgen.lower.steps import CallSteps
from bindgen.templating import render

_STANDARD = {
    "collections.abc": ("Callable", "Iterator", "Sequence"),
    "dataclasses": ("dataclass",),
    "enum": ("IntFlag",),
    "os": ("PathLike", "strerror"),
    "pathlib": ("Path",),
    "typing": ("NamedTuple", "Self", "TypeAlias"),
}


def safe_files(plan: Plan) -> dict[str, str]:
    context = Context(plan)
    api, name = plan.api, plan.api.library.name
    enum_names = [context.type_name(key) for key in api.enums]
    blocks, types, free = _api(context)
    manager_module = "._classes" if context.manager in context.overlay.classes else "._runtime"

    # Outside `_api.py`, a function may have the name of a built-in one.
    taken = [*context.reserved, *context.type_names, *context.errors.values()]
    top = Namespace([*taken, *free, "native", "raw"])
    modules = {top.claim(each): each for each in api.modules}
    spaces = {
        "_functions": _defined(
            context, top, [_plain(each) for each in plan.calls if each.function.also_function]
        )
    }
    for module, key in modules.items():
        calls = [each for each in plan.calls if each.function.module == key]
        spaces[f"_{module}_functions"] = _defined(context, Namespace(taken), calls)

    imports = {
        ".": ["_errors", "_runtime as _rt"],
        "._enums": enum_names,
        "._native": ["_c", *context.cells.values()],
        "._runtime": ["BufferCursor", context.manager, "data as _data", "tensors as _tensors"],
        "._runtime.errors": [context.error],
        ".raw": ["lib as _lib"],
    }
    files = {
        "_api.py": _module(f"The handles, records and functions of {name}.", blocks, imports),
        "_enums.py": _module(
            f"The enums of {name}.",
            [enums.enum_class(context, key) for key in api.enums],
            {".": ["_runtime as _rt"]},
        ),
        "_errors.py": _module(
            f"The kinds of error of {name}.",
            enums.error_blocks(context),
            {".": ["_error_bases"], "._runtime.errors": [context.error]},
        ),
    }
    imports["._api"] = [*types, *context.helpers]
    for module, defined in spaces.items():
        if defined:
            files[f"{module}.py"] = _module(f"Functions of {name}.", list(defined.values()), imports)
    for module in modules:
        exports = {f"._{module}_functions": list(spaces[f"_{module}_functions"])}
        doc = f"The {module} functions of {name}."
        files[f"{module}.py"] = _exporting(context, doc, exports, f"_overlay_{module}")
    exports = {
        ".": [*modules, "raw"],
        "._api": [*types, *free],
        "._classes": [],
        "._enums": enum_names,
        "._errors": list(context.errors.values()),
        "._functions": list(spaces["_functions"]),
        "._runtime": list(RUNTIME_EXPORTS),
        "._runtime.errors": [context.error],
    }
    exports[manager_module].append(context.manager)
    doc = f"The C library {name}, made safe. `raw` has the whole header."
    return files | {
        "__init__.py": _exporting(context, doc, exports, "_overlay"),
        "_native.py": _native(context),
    }


def _exporting(context: Context, doc: str, exports: dict[str, list[str]], overlay: str) -> str:
    """A module that only imports. The names in its overlay's `__all__` take the place of generated ones."""
    added = context.overlay.exports(overlay)
    exports = {
        module: [each for each in names if each not in (added or ())] for module, names in exports.items()
    }
    exports[f".{overlay}"] = added or []
    listed = sorted((each for names in exports.values() for each in names), key=import_order)
    return render(
        "python/safe/__init__.py.j2",
        doc=doc,
        imports=_imports(exports),
        exports=folded([f"__all__ = [{', '.join(map(literal, listed))}]"]),
        overlay=added == [] and overlay,
    )


def _plain(call: CallSteps) -> CallSteps:
    """A method as a function of the package. Its aliases stay with the method."""
    function = replace(call.function, owner=None, receiver=None, is_property=False, aliases=())
    return replace(call, function=function)


def _defined(context: Context, names: Namespace, calls: Sequence[CallSteps]) -> dict[str, Block]:
    """Functions that belong to no class, by their names and aliases."""
    named = {names.claim(each.function.name): each for each in calls}
    named |= {names.claim(alias): each for each in calls for alias in each.function.aliases_in("python")}
    return {name: functions.definition(context, each, name, named) for name, each in named.items()}


def _api(context: Context) -> tuple[list[Block], list[str], list[str]]:
    """Its code, and the names of its types and of its functions."""
    api = context.api
    owned: dict[str | None, list[CallSteps]] = defaultdict(list)
    for call in context.plan.calls:
        if not call.function.module:
            owned[call.function.owner].append(call)
    free = _defined(context, context.module, owned[None])
    records = {each.function.record: each.function for each in context.plan.calls if each.function.record}
    shown = [key for key, each in api.structs.items() if each.named]

    blocks = [structs.struct_class(context, key) for key in shown]
    blocks += [block for key in api.variants for block in structs.variant_classes(context, key)]
    blocks += [functions.record_class(context, each) for each in records.values()]
    blocks += [handles.handle_class(context, key, owned[key]) for key in api.handles]
    if extended := sorted(context.overlay.classes.intersection(map(context.type_name, api.handles))):
        late = [f"from ._classes import {each} as {each}  # isort: skip" for each in extended]
        blocks.append(Block(["# The overlay's classes extend those above.", *late], "", None))
    blocks += [callbacks.callback_alias(context, key) for key in api.callbacks]
    blocks += free.values()
    blocks += [block for key in api.structs for block in structs.struct_functions(context, key)]
    blocks += [block for key in api.callbacks for block in callbacks.callback_blocks(context, key)]
    types = map(context.type_name, [*shown, *api.variants, *records, *api.handles, *api.callbacks])
    return blocks, [*types, *context.cases.values()], list(free)


def _module(doc: str, blocks: Sequence[Block], local: dict[str, list[str]]) -> str:
    """A module that imports just what its code uses."""
    code = "\n".join(line for block in blocks for line in block.lines(0, documented=False))
    code = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", code)
    used = set(re.findall(r"(?<![\w.])\w+", code))

    def needed(modules: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
        return _imports(
            {module: [each for each in names if each.split()[-1] in used] for module, names in modules}
        )

    standard = ["import builtins"] * ("builtins" in used) + needed(_STANDARD.items())
    groups = [["from __future__ import annotations"] * bool(blocks), standard, needed(local.items())]
    return render(
        "python/safe/module.py.j2",
        doc=docstring(f"{doc} Generated by bindgen; do not edit.", 0),
        imports=[each for each in groups if each],
        blocks=["\n".join(block.lines(0)) for block in blocks],
    )


def _imports(modules: dict[str, list[str]]) -> list[str]:
    lines, order = [], partial(import_order, folded_case=True)
    for module, names in sorted(modules.items()):
        plain = ", ".join(sorted((each for each in names if " as " not in each), key=order))
        for text in filter(None, [plain, *(each for each in names if " as " in each)]):
            line = f"from {module} import {text}"
            lines += (
                [line]
                if len(line) <= WIDTH
                else [f"from {module} import (", *(f"    {each}," for each in text.split(", ")), ")"]
            )
    return lines


def _native(context: Context) -> str:
    header, members = context.header, []
    for function, name in sorted(context.called.items()):
        signature = header.functions[function].type
        parameters = ", ".join(callbacks.c_hint(param.type) for param in signature.params)
        result = callbacks.c_hint(signature.result).replace("None", "object")
        members += folded([f"    {name}: Callable[[{parameters}], {result}]"])
    rows = ((name, context.native_row(function)) for function, name in sorted(context.called.items()))
    return render(
        "python/safe/_native.py.j2",
        name=context.api.library.name,
        members=members,
        cells=[f"{name} = pointer_to({literal(text)})" for text, name in context.cells.items()],
        functions=table("_FUNCTIONS: dict[str, binding.Function]", rows),
    )
