"""A generated project, held in memory until every language has rendered without a problem."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Project:
    """The files of `OUT/<language>/`, by their POSIX paths below it."""

    language: str
    files: Mapping[str, str | bytes]
