"""Clojure's symbols and literals, and the layout of its forms."""

import math
import re
from collections.abc import Iterable, Sequence

from bindgen.model import words

# No definition or local can take these: literals, special forms, and what the compiler resolves itself.
_SPECIAL = """nil true false catch def do finally if in-ns monitor-enter monitor-exit new ns quote recur throw
    try var"""
SPECIAL = frozenset(_SPECIAL.split())

# What `core.clj.j2` defines, and the macros that it and every definition use.
_FIXED = """as-raw attach cap close defmacro defn detach get-manager into-raw new-base-manager new-sub-manager
    ret temp-attach with-manager with-scope"""
FIXED = frozenset(_FIXED.split())

WIDTH = 100

# A string constant holds 65,535 bytes, and a character takes up to six.
_MAX_DOC = 10_000
_NOT_SYMBOL = re.compile(r"[^\w-]")
_NOT_PLAIN = re.compile(r'["\\\x00-\x09\x0b-\x1f\x7f\ud800-\udfff]')


class Symbols:
    """Hands out each symbol once. One that is taken gains stars."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def claim(self, name: str) -> str:
        while name in self.taken:
            name += "*"
        self.taken.add(name)
        return name


def symbol(label: str, *, verbatim: bool = False) -> str:
    name = _NOT_SYMBOL.sub("_", label if verbatim else words.kebab(label)) or "_"
    return f"_{name}" if name[0].isdigit() else name


def keywords(labels: Iterable[str]) -> list[str]:
    space = Symbols()
    return [f":{space.claim(words.kebab(label) or '_')}" for label in labels]


def string(text: str) -> str:
    escaped = _NOT_PLAIN.sub(lambda m: f"\\{m[0]}" if m[0] in '"\\' else f"\\u{ord(m[0]):04x}", text)
    return f'"{escaped}"'


def docstring(*paragraphs: str) -> str:
    text = "\n\n".join(filter(None, (each.strip() for each in paragraphs))).expandtabs(4)
    lines = (text if len(text) <= _MAX_DOC else f"{text[:_MAX_DOC]}...").splitlines()
    return string("\n".join([lines[0], *(f"  {line}".rstrip() for line in lines[1:])]))


def number(value: float) -> str:
    if isinstance(value, int):
        return str((value + 2**63) % 2**64 - 2**63)
    return (
        repr(value) if math.isfinite(value) else {"inf": "##Inf", "-inf": "##-Inf"}.get(str(value), "##NaN")
    )


def indented(text: str, columns: int) -> str:
    """Every line but the first."""
    return text.replace("\n", "\n" + " " * columns)


def form(head: str, *arguments: str) -> str:
    """A call, with an argument a line where one line would be too long."""
    line = f"({' '.join((head, *arguments))})"
    if len(line) <= WIDTH - 12 and "\n" not in line:
        return line
    return f"({head}" + "".join(f"\n {indented(each, 1)}" for each in arguments) + ")"


def body(head: str, *forms: str) -> str:
    """A macro's form, such as `let`'s, whose body is indented."""
    return f"({head}" + "".join(f"\n  {indented(each, 2)}" for each in forms) + ")"


def definition(head: str, doc: str, *forms: str) -> str:
    """Indenting a docstring's lines would change it."""
    return f"({head}\n  {doc}{body('', *forms)[1:]}"


def literal_map(entries: Sequence[tuple[str, str]]) -> str:
    return "{" + "\n ".join(f"{key} {indented(value, len(key) + 2)}" for key, value in entries) + "}"
