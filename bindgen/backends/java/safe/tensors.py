"""One class for each element type and rank that the package's tensors have."""

from collections.abc import Iterator
from dataclasses import dataclass

from bindgen.backends.java.safe.scope import Unit
from bindgen.backends.java.safe.types import carrier, tensor_name
from bindgen.templating import render

_NOTES = {
    "bool": "In a buffer, each is a byte that is 0 or 1.",
    "float16": "Each is the bits of an IEEE half-precision number.",
    "bfloat16": "Each is the upper half of the bits of a float.",
}


@dataclass(frozen=True, slots=True)
class _Tensor:
    """An `element` lies in a `buffer` as a `stored`, of `size` bytes."""

    name: str
    base: str
    dtype: str
    note: str
    rank: int
    element: str
    stored: str
    buffer: str
    size: int

    def listed(self, stem: str, java: str = "") -> list[str]:
        """One parameter or argument for each axis."""
        return [f"{java} {stem}{axis}".strip() for axis in range(self.rank)]


def tensor_types(unit: Unit) -> Iterator[tuple[str, str]]:
    for name, tensor in {tensor_name(each): each for each in unit.api.tensors}.items():
        element = carrier(tensor.element.ctype)
        stored = "byte" if element == "boolean" else element
        unsigned = "Each holds unsigned bits." if tensor.dtype.startswith("uint") else ""
        view = _Tensor(
            name=unit.types.tensors[name],
            base=unit.types.tensors["Tensor"],
            dtype=tensor.dtype,
            note=_NOTES.get(tensor.dtype, unsigned),
            rank=tensor.rank,
            element=element,
            stored=stored,
            buffer=f"{stored.capitalize()}Buffer",
            size=tensor.stride,
        )
        yield view.name, render("java/safe/tensor.java.j2", view=view).rstrip("\n")
