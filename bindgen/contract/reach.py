"""What the safe functions lead to. Types that only raw functions needed are left out."""

from dataclasses import replace

from bindgen.contract.context import Context
from bindgen.contract.structs import Structs
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import Api


def implicit_calls(context: Context, structs: Structs) -> set[str | None]:
    """Functions that only the package may call: destructors, `retain`, `init` and `dispose`."""
    calls = [call for each in context.handles.by_name.values() for call in (each.free, each.retain)]
    calls += [each.init for each in structs.by_name.values()]
    calls += [structs.disposer(c.RecordType(record)) for record in structs.declared()]
    statuses = {rule.get("free", "").partition("(")[0].strip() for _, rule in context.root.tables("errors")}
    return {call.function for call in calls if call} | statuses


def trimmed(api: Api, declared: set[str], c_names: dict[str, str]) -> Api:
    """`declared` names the types to keep in any case, and `c_names` gives those of enums and callbacks."""
    used = set(declared)
    covered = {each.c_name for each in api.handles.values()}
    pending = [each.shape for name in declared & set(api.structs) for each in api.structs[name].fields]
    for function in api.functions:
        pending += [each.shape for each in function.arguments.inputs] + [
            each.shape for each in function.outputs
        ]
    while pending:
        for shape in shapes.layers(pending.pop()):
            match shape:
                case shapes.Choice(enum=name):
                    used.add(name)
                case shapes.Cursor(record=record):
                    covered.add(record)
                case shapes.Struct(struct=name) if name not in used:
                    used.add(name)
                    pending += [each.shape for each in api.structs[name].fields]
                case shapes.Variant(union, name) if name not in used:
                    used.add(name)
                    covered.add(union.name)
                    pending += [case.shape for case in api.variants[name].cases if case.shape]
                case shapes.Callback(callback=name) if name not in used:
                    used.add(name)
                    callback = api.callbacks[name]
                    pending += [each.shape for each in callback.arguments] + [
                        each.shape for each in callback.returns
                    ]

    enums = {name: each for name, each in api.enums.items() if name in used}
    structs = {name: each for name, each in api.structs.items() if name in used}
    covered |= {c_names[name] for name in used if name in c_names}
    covered |= {each.record.name for each in structs.values()}
    covered |= {member.c_name for each in enums.values() for member in each.members}
    for handle in api.handles.values():
        pointer = c.resolved(handle.ctype)
        if isinstance(pointer, c.Pointer) and isinstance(
            record_type := c.resolved(pointer.pointee), c.RecordType
        ):
            covered.add(record_type.name)
    return replace(
        api,
        enums=enums,
        structs=structs,
        variants={name: each for name, each in api.variants.items() if name in used},
        callbacks={name: each for name, each in api.callbacks.items() if name in used},
        covered=frozenset(covered),
    )
