"""Tensors on their way to and from C."""

from collections.abc import Iterable

from bindgen.backends.rust.safe import expressions as x
from bindgen.backends.rust.safe.body import Body, Value
from bindgen.backends.rust.safe.spelling import element_type
from bindgen.model import shapes as s
from bindgen.model.slots import Output


def _tuple(items: list[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def _first(body: Body, key: str, name: str, shape: s.Tensor, *, mutable: bool) -> Value:
    """Puts the tensor in the variable `name` in scope as `key`, and gives the address of its elements."""
    body.tensors[key], body.lengths[key] = name, f"{name}.as_slice().len()"
    code = f"{name}.as_mut_slice().as_mut_ptr()" if mutable else f"{name}.as_slice().as_ptr()"
    pointer = Value(code, f"*{'mut' if mutable else 'const'} {element_type(shape)}")
    return body.bind(f"raw_{name}", pointer)


def given(body: Body, key: str, name: str, shape: s.Tensor) -> Value:
    """An argument, which is borrowed once so that its sizes are those of the elements that C sees."""
    body.add(
        f"let mut {name} = {name}.view_mut();" if shape.writable else f"let {name} = {name}.as_tensor();"
    )
    return _first(body, key, name, shape, mutable=shape.writable)


def reserved(body: Body, key: str, shape: s.Tensor) -> Value:
    """A new tensor for C to fill."""
    sizes = [
        x.fitted(body, x.evaluate(body, size), "usize", f"axis {axis} of {key}") if fixed is None else "Fixed"
        for axis, (size, fixed) in enumerate(zip(shape.dimensions, shape.fixed, strict=True))
    ]
    made = body.attempt(f"rt::zeroed_tensor::<{element_type(shape)}, _>({_tuple(sizes)})")
    return _first(body, key, body.let(key, made, mutable=True), shape, mutable=True)


def release(body: Body, shape: s.Tensor, pointer: Value) -> str:
    """A statement that frees what C allocated, if it must."""
    if not isinstance(shape.memory, s.Freed):
        return ""
    return f"if {x.truth(pointer)} {{ {x.call_on(body, shape.memory.free, pointer)} }}"


def release_later(body: Body, outputs: Iterable[Output]) -> None:
    """Frees every tensor that C allocated when the block ends, even if an earlier one cannot be read."""
    for each in outputs:
        if isinstance(each.shape, s.Tensor) and (
            free := release(body, each.shape, x.evaluate(body, each.source))
        ):
            body.let("_free", f"rt::Defer(|| {{ {free} }})")


def copied(body: Body, shape: s.Tensor, pointer: Value) -> str:
    """A copy of a tensor that C made."""
    sizes = [
        body.attempt(f"rt::count({x.evaluate(body, size).code}, usize::MAX)") if fixed is None else "Fixed"
        for size, fixed in zip(shape.dimensions, shape.fixed, strict=True)
    ]
    first = x.as_pointer(pointer, f"*const {element_type(shape)}", explicit=True)
    return body.attempt(f"rt::copied_tensor({first}, {_tuple(sizes)})")
