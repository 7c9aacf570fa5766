"""Reads a contract file, and finds the line of a key in it."""

import bisect
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bindgen.contract.rule import KeyPath, Misfit, Rule
from bindgen.model.problems import BindgenError, Location, Problem

MAX_BYTES = 4 << 20
MAX_PROBLEMS = 10


@dataclass(frozen=True)
class Document:
    file: str
    text: str
    root: Rule

    def locate(self, path: KeyPath) -> Location:
        """tomllib keeps no positions, so this finds the shortest beginning of the file that has the key."""
        if not path:
            return Location(self.file)
        ends = range(1, len(self._lines) + 1)
        first = bisect.bisect_left(ends, True, key=lambda end: _has(self._parsed_through(end), path))
        return Location(self.file, min(first + 1, len(self._lines)))

    def error(self, misfits: list[Misfit]) -> BindgenError:
        """The first few misfits, one for each key."""
        distinct: dict[KeyPath, Misfit] = {}
        for misfit in misfits:
            distinct.setdefault(misfit.path, misfit)
        shown = list(distinct.values())[:MAX_PROBLEMS]
        problems = [Problem(each.cause, each.fix, self.locate(each.path)) for each in shown]
        return BindgenError(*sorted(problems, key=lambda each: each.location.line if each.location else 0))

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def _parsed_through(self, line: int) -> dict[str, Any]:
        """The file up to the end of the statement that `line` is in."""
        for end in range(line, len(self._lines)):
            if end == line or re.search(r"""[]}"']\s*(#.*)?$""", self._lines[end - 1]):
                try:
                    return tomllib.loads("\n".join(self._lines[:end]))
                except tomllib.TOMLDecodeError:
                    continue
        return dict(self.root.values)


def _has(value: Any, path: KeyPath) -> bool:
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return False
    return True


def read(path: Path) -> Document:
    def refuse(cause: str, fix: str, line: int = 0) -> BindgenError:
        return BindgenError(Problem(cause, fix, Location(str(path), line)))

    try:
        if path.stat().st_size > MAX_BYTES:
            raise refuse(
                f"the contract is over {MAX_BYTES >> 20} MiB", "use patterns to cover many functions"
            )
        text = path.read_text(encoding="utf-8-sig")
        return Document(str(path), text, Rule((), tomllib.loads(text)))
    except OSError as error:
        raise refuse(f"cannot read the contract: {error.strerror}", "check the path") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise refuse("the contract is not UTF-8 text", "save it as UTF-8", line) from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else text.count("\n") + 1
        raise refuse(f"the contract is not valid TOML: {error}", "mend the syntax there", line) from None
    except (RecursionError, ValueError):
        raise refuse("a value is nested too deeply or is too long", "simplify it") from None
