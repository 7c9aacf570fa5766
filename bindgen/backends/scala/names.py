"""Scala's identifiers, literals and comments, spelled so that 2.13 and 3 read them alike."""

import math
import re
from collections.abc import Iterable

from bindgen.backends.java.javadoc import escape
from bindgen.backends.java.safe.names import OBJECT_METHODS

_KEYWORDS = """abstract case catch class def do else end enum export extends extension false final finally for
    forSome given if implicit import inline lazy macro match new null object override package private
    protected return sealed super then this throw trait true try type using val var while with yield"""
KEYWORDS = frozenset(_KEYWORDS.split())

# A class that took one of these names would hide Scala's own from whoever imports the whole package.
_PREDEFINED = """Any AnyRef AnyVal App Array ArraySeq BigDecimal BigInt Char Conversion Either Equiv Function
    Function0 Function1 Function2 IndexedSeq Int Iterator LazyList Left Map Matchable Nil None Nothing Null
    Numeric Option Ordered Ordering PartialFunction Predef Product Range Right Seq Serializable Set Singleton
    Some Symbol Tuple Unit Using Vector"""
PREDEFINED = frozenset(_PREDEFINED.split())

# Every file calls the Java package `jvm`.
MEMBERS = OBJECT_METHODS | {"asInstanceOf", "asJava", "eq", "fromJava", "isInstanceOf", "jvm", "ne"}
MEMBERS |= {"synchronized"}
CASE_CLASS_MEMBERS = MEMBERS | {"canEqual", "copy", "productArity", "productElement", "productElementName"}
CASE_CLASS_MEMBERS |= {"productElementNames", "productIterator", "productPrefix"}

_MARKUP = re.compile(r"\$|\[(?=\[)|\{(?=\{)|\^|^=", re.MULTILINE)
_WIDTH = 110


def quoted(name: str) -> str:
    """A final underscore would join a colon after it."""
    return f"`{name}`" if name in KEYWORDS or name.endswith("_") else name


def path(dotted: str) -> str:
    return ".".join(map(quoted, dotted.split(".")))


def number(value: float, scala_type: str) -> str:
    if scala_type not in ("Float", "Double"):
        signed = (int(value) + 2**63) % 2**64 - 2**63
        return f"{signed}L" if scala_type == "Long" else str(signed)
    if math.isfinite(value):
        return repr(float(value)) + "f" * (scala_type == "Float")
    return f"{scala_type}." + {"inf": "PositiveInfinity", "-inf": "NegativeInfinity"}.get(str(value), "NaN")


def text(plain: str) -> str:
    """Plain text as Scaladoc."""
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", escape(plain)).strip()


def scaladoc(*paragraphs: str, tags: Iterable[tuple[str, str]] = ()) -> str:
    """A comment of `paragraphs`, which are Scaladoc already, and of those `tags` that have any plain text."""
    listed = "\n".join(f"@{tag} {text(plain)}" for tag, plain in tags if text(plain))
    first, *rest = "\n\n".join(filter(None, (*paragraphs, listed))).splitlines()
    if not rest:
        return f"/** {first} */"
    return "\n".join([f"/** {first}", *(f"  * {line}".rstrip() for line in rest), "  */"])


def listed(head: str, items: Iterable[str], tail: str = "", indent: int = 4) -> str:
    """`head(items)tail`, with an item a line where one line would be too long."""
    items = list(items)
    line = f"{head}({', '.join(items)}){tail}"
    if len(line) <= _WIDTH - 6 or not items:
        return line
    return f"{head}(\n" + ",\n".join(" " * indent + each for each in items) + f"\n){tail}"


def definition(head: str, body: str) -> str:
    if "\n" not in body and len(head.rpartition("\n")[2]) + len(body) <= _WIDTH - 6:
        return f"{head} = {body}"
    return f"{head} =\n  " + body.replace("\n", "\n  ")


def lambda_call(function: str, parameter: str, body: str) -> str:
    line = f"{function}({parameter} => {body})"
    if "\n" not in line and len(line) <= _WIDTH - 10:
        return line
    return f"{function} {{ {parameter} =>\n  " + body.replace("\n", "\n  ") + "\n}"
