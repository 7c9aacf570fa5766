"""What a value's type does not say about it, in plain text, for the languages on the JVM."""

from collections.abc import Iterator
from typing import Protocol

from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.slots import Input


class Types(Protocol):
    def shown(self, shape: shapes.Shape) -> tuple[shapes.Shape, bool]: ...


def described(types: Types, doc: str, shape: shapes.Shape, given: Input | None = None) -> str:
    """The header's words about a value and then ours, on one line. Empty where there are none."""
    remarks = _remarks(types.shown(shape)[0], given)
    return "; ".join(filter(None, (" ".join(doc.split()).rstrip("."), *remarks)))


def _remarks(shape: shapes.Shape, given: Input | None) -> Iterator[str]:
    match shape:
        case shapes.Scalar(c.Int(signed=False, size=8)):
            yield "unsigned: values above Long.MAX_VALUE are negative here"
        case shapes.Scalar(c.Int(signed=False, size=size)) if given:
            yield f"from 0 to {2 ** (8 * size) - 1}"
        case shapes.Items(element=shapes.Scalar(c.Int(signed=False, size=size))) if size > 1:
            yield "its elements hold unsigned bits"
        case shapes.Tensor(axes=axes):
            yield f"of shape [{', '.join(axes)}]"
        case shapes.Cursor():
            yield "its position advances past what C has used"
        case shapes.Handle(ownership=shapes.Borrowed(brief=brief)):
            yield "borrowed, until its lender " + ("changes" if brief else "is closed")
        case shapes.Handle(ownership=shapes.Lent()):
            yield "lent until the callback returns"
    if given and isinstance(shape, shapes.Items | shapes.Tensor) and shape.writable:
        yield "C writes to it"
    if given and given.consumed:
        yield "the call closes it" + (", if it succeeds" if given.consumed == "success" else "")
