"""Tells a call what C has handed over, before any of it is read. The call frees what no handle takes."""

from bindgen.backends.java.safe import arithmetic
from bindgen.backends.java.safe.reading import helper_name, natural_count, open_struct
from bindgen.backends.java.safe.scope import Scope
from bindgen.backends.java.safe.values import Place, Value, as_number, literal
from bindgen.lower.calls import parts
from bindgen.model import shapes
from bindgen.model.api import Api, StructDef
from bindgen.model.expr import Call
from bindgen.model.slots import Output


def is_handed_over(shape: shapes.Shape) -> bool:
    """Whether the shape is a handle that C made for the caller, which a retained one is not."""
    return (
        isinstance(shape, shapes.Handle)
        and isinstance(shape.ownership, shapes.Owned)
        and not shape.ownership.retain
    )


def _free(shape: shapes.Shape) -> Call | None:
    if isinstance(shape, shapes.Text | shapes.Items | shapes.Tensor | shapes.Boxed) and isinstance(
        shape.memory, shapes.Freed
    ):
        return shape.memory.free
    return shape.dispose if isinstance(shape, shapes.Struct) else None


def owns_anything(api: Api, shape: shapes.Shape) -> bool:
    return any(is_handed_over(part) or _free(part) for part in parts(api, shape))


def claim(scope: Scope, shape: shapes.Shape, value: Value) -> None:
    """What is claimed last is freed first, so a container comes before its contents."""
    api, code = scope.unit.api, scope.code
    if not owns_anything(api, shape):
        return
    if isinstance(shape, shapes.Handle):
        code.add(f"{scope.call}.owe({scope.unit.types.classes[shape.handle]}.TYPE, {value.text});")
        return
    value = scope.held("address", value)
    with code.when(None if value.low else f"{value.text} != 0"):
        if free := _free(shape):
            code.add(f"{scope.call}.defer(() -> {scope.invoke(free, value)});")
        match shape:
            case shapes.Boxed(inner=inner):
                claim(scope, inner, Place(value.text, inner.ctype).load())
            case shapes.Items(element=element) if owns_anything(api, element):
                _claim_items(scope, shape, value)
            case shapes.Struct(struct=name) if any(
                owns_anything(api, each.shape) for each in _fields(api.structs[name])
            ):
                struct = api.structs[name]
                name = helper_name(scope, "claim", struct)
                code.add(f"{scope.struct_helper(name, lambda own: _claimer(own, struct), value.text)};")
            case shapes.Variant():
                _claim_variant(scope, shape, value)


def _fields(struct: StructDef) -> tuple[Output, ...]:
    return struct.read or ()


def _claim_items(scope: Scope, shape: shapes.Items, value: Value) -> None:
    count = as_number(scope.value(shape.count)).text if shape.count else natural_count(shape, value.text)
    index, end = scope.names.fresh("i"), scope.local("long", "count", count)
    with scope.code.block(f"for (long {index} = 0; {index} < {end}; {index}++)"):
        claim(
            scope,
            shape.element,
            Place(f"{value.text} + {shape.stride} * {index}", shape.element.ctype).load(),
        )


def _claim_variant(scope: Scope, shape: shapes.Variant, value: Value) -> None:
    for case in scope.unit.api.variants[shape.variant].cases:
        if case.shape and owns_anything(scope.unit.api, case.shape):
            with scope.code.when(arithmetic.binary("==", scope.values[shape.tag], literal(case.tag)).text):
                claim(scope, case.shape, Place(value.text, case.shape.ctype).load())


def _claimer(scope: Scope, struct: StructDef) -> tuple[str, list[str]]:
    at = scope.names.claim("at")
    open_struct(scope, struct, at)
    for output in _fields(struct):
        claim(scope, output.shape, scope.value(output.source))
    return "void", [f"long {at}"]
