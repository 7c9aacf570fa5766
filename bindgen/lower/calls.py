"""Puts each safe function's parts in order."""

from collections.abc import Iterator

from bindgen.lower.steps import CallSteps, ordered
from bindgen.model import shapes
from bindgen.model.api import Api, SafeFunction


def parts(api: Api, shape: shapes.Shape) -> Iterator[shapes.Shape]:
    """A shape and every shape within it, through structs and unions."""
    seen: set[str] = set()
    pending = [shape]
    while pending:
        for layer in shapes.layers(pending.pop()):
            yield layer
            if isinstance(layer, shapes.Struct) and layer.struct not in seen:
                seen.add(layer.struct)
                pending += [field.shape for field in api.structs[layer.struct].fields]
            elif isinstance(layer, shapes.Variant):
                pending += [case.shape for case in api.variants[layer.variant].cases if case.shape]


def gives_handles(api: Api, shape: shapes.Shape) -> bool:
    """Whether reading the shape makes owned handles."""
    return any(
        isinstance(part, shapes.Handle) and isinstance(part.ownership, shapes.Owned)
        for part in parts(api, shape)
    )


def _needs_release(api: Api, shape: shapes.Shape) -> bool:
    pointer = shapes.Text | shapes.Items | shapes.Tensor | shapes.Boxed
    return gives_handles(api, shape) or any(
        (isinstance(part, shapes.Struct) and part.dispose is not None)
        or (isinstance(part, pointer) and isinstance(part.memory, shapes.Freed))
        for part in parts(api, shape)
    )


def lower_call(api: Api, function: SafeFunction) -> CallSteps:
    arguments = function.arguments
    owned = tuple(output for output in function.outputs if _needs_release(api, output.shape))
    direct = shapes.Scalar | shapes.Truth | shapes.Choice | shapes.Handle | shapes.Callback
    return CallSteps(
        function=function,
        prepare=ordered(arguments),
        consumed=tuple(each for each in arguments.inputs if each.consumed),
        retained=tuple(each for each in arguments.inputs if each.retained_by and not each.consumed),
        owned=owned,
        release_on_error=tuple(output for output in owned if output.valid_on_error),
        scratch=bool(arguments.reserved or function.query)
        or any(each.boxed for each in arguments.computed)
        or not all(isinstance(each.shape, direct) for each in arguments.inputs)
        or any(isinstance(each.shape, shapes.Struct) for each in function.outputs),
        creates=any(gives_handles(api, output.shape) for output in function.outputs),
    )
