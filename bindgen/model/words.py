"""Splitting names into words and joining them in each language's style."""

import re

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])\d*|[A-Z]?[^\W\dA-Z_]+\d*|\d+")


def words(name: str) -> list[str]:
    """`MXNDArray_createEx2` gives `mxnd`, `array`, `create`, `ex2`."""
    return [word.lower() for word in _WORD.findall(name)]


def snake(name: str) -> str:
    return "_".join(words(name))


def kebab(name: str) -> str:
    return "-".join(words(name))


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in words(name))


def camel(name: str) -> str:
    joined = pascal(name)
    return joined[:1].lower() + joined[1:]
