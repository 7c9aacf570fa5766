"""Bad input and missing tools, as the user is told of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a header or contract. Line 0 means the file as a whole."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True, slots=True)
class Problem:
    """What is wrong, how to mend it, and where it is."""

    cause: str
    fix: str
    location: Location | None = None

    def __str__(self) -> str:
        where = f"{self.location}: " if self.location else ""
        return f"{where}error: {self.cause}\n  fix: {self.fix}"


class BindgenError(Exception):
    """Bad input or a missing tool. A stage collects its problems and raises them together."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def installing(extra: str) -> str:
    """The fix for a missing extra. It names a clone, since this project is not on PyPI."""
    return f"in a clone of bindgen, run pip install '.[{extra}]'"


@contextmanager
def naming_target(target: str | None) -> Iterator[None]:
    """Says in each problem which of a package's targets has it."""
    try:
        yield
    except BindgenError as error:
        named = (replace(each, cause=f"for {target}: {each.cause}") for each in error.problems)
        raise BindgenError(*named) from None
