"""Reading the text of a C type, such as `int (*)(const char *, ...)`."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from cffi import CDefError

_TOKEN = re.compile(r"\.\.\.|[\w$]+|\S")
_WORD = re.compile(r"[\w$]+")
_QUALIFIERS = {"const", "volatile", "restrict"}


@dataclass(frozen=True)
class Parameters:
    types: "list[Parsed]"
    variadic: bool


# A pointer to it, an array of it with this length or none, or a function that returns it.
Step: TypeAlias = Literal["*"] | int | Parameters | None
# A type's name, and what is made of it, innermost first.
Parsed: TypeAlias = tuple[str, list[Step]]


def parse(text: str) -> Parsed:
    # The tokens are taken from the end, and the empty one marks that none is left.
    tokens = ["", *(each for each in reversed(_TOKEN.findall(text)) if each not in _QUALIFIERS)]
    try:
        parsed = _type(tokens)
        _expect(tokens, "")
    except ValueError:
        raise CDefError(f"cannot read {text!r} as a C type") from None
    return parsed


def _type(tokens: list[str]) -> Parsed:
    words = []
    while _WORD.fullmatch(tokens[-1]):
        words.append(tokens.pop())
    if not words:
        raise ValueError
    return " ".join(words), _steps(tokens)


def _steps(tokens: list[str]) -> list[Step]:
    pointers: list[Step] = []
    inner: list[Step] = []
    suffixes: list[Step] = []
    while _accept(tokens, "*"):
        pointers.append("*")
    if tokens[-2:] == ["*", "("]:
        tokens.pop()
        inner = _steps(tokens)
        _expect(tokens, ")")
    while tokens[-1] in ("[", "("):
        if tokens.pop() == "(":
            suffixes.append(_parameters(tokens))
        else:
            suffixes.append(None if tokens[-1] == "]" else int(tokens.pop(), 0))
            _expect(tokens, "]")
    return [*pointers, *reversed(suffixes), *inner]


def _parameters(tokens: list[str]) -> Parameters:
    types: list[Parsed] = []
    while not _accept(tokens, ")"):
        if types:
            _expect(tokens, ",")
        if _accept(tokens, "..."):
            _expect(tokens, ")")
            return Parameters(types, variadic=True)
        types.append(_type(tokens))
    return Parameters(types, variadic=False)


def _accept(tokens: list[str], token: str) -> bool:
    found = tokens[-1] == token
    if found:
        tokens.pop()
    return found


def _expect(tokens: list[str], token: str) -> None:
    if not _accept(tokens, token):
        raise ValueError
