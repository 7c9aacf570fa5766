"""What a value's Java type does not say about it, for Javadoc."""

from collections.abc import Iterator

from bindgen.backends.java.javadoc import escape
from bindgen.backends.java.safe.scope import Unit
from bindgen.backends.java.safe.values import bounds
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.slots import Input


def tag(head: str, doc: str, remarks: Iterator[str]) -> str:
    """A block tag, or "" where there is nothing to say."""
    text = "; ".join(filter(None, (escape(" ".join(doc.split())).rstrip("."), *remarks)))
    return f"{head} {text}" if text else ""


def notes(unit: Unit, shape: shapes.Shape, given: Input | None = None) -> Iterator[str]:
    shown, nullable = unit.types.shown(shape)
    match shown:
        case shapes.Scalar(c.Int(signed=False, size=8)):
            yield "unsigned, so values from 2^63 are negative here (see {@link Long#toUnsignedString})"
        case shapes.Scalar(c.Int(signed=False) as ctype) if given:
            yield f"from 0 to {bounds(ctype)[1]}"
        case shapes.Items(element=element):
            if (
                isinstance(element.ctype, c.Int)
                and shown.numeric
                and not element.ctype.signed
                and element.ctype.size > 1
            ):
                yield "its elements hold unsigned bits"
            if shown.writable and given:
                yield "C writes to it"
        case shapes.Cursor():
            yield "its position advances past what C has used"
        case shapes.Handle(ownership=shapes.Borrowed(brief=brief)):
            yield "borrowed, until its lender " + ("changes" if brief else "is closed")
        case shapes.Handle(ownership=shapes.Lent()):
            yield "lent until the callback returns"
    if given and given.consumed:
        yield "the call closes it" + (", if it succeeds" if given.consumed == "success" else "")
    if given and nullable:
        yield "may be null"
