"""Names that Python accepts."""

import itertools
import keyword
import re
import sys
import unicodedata
from collections.abc import Iterable

from bindgen.model.library import Library


class Namespace:
    """Hands out distinct identifiers. One that is a keyword, or is taken, gains an underscore."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, wanted: str) -> str:
        name = self.peek(wanted)
        self._taken.add(name)
        return name

    def release(self, *names: str) -> None:
        self._taken.difference_update(names)

    def numbered(self, wanted: str) -> str:
        """As `claim`, for a local: a repeat gains a number."""
        name = self.peek(wanted)
        repeats = (f"{wanted}_{number}" for number in itertools.count(2))
        return self.claim(
            wanted if name == wanted else next(each for each in repeats if each not in self._taken)
        )

    def peek(self, wanted: str) -> str:
        """What `claim` would give."""
        name = "".join(each if f"a{each}".isidentifier() else "_" for each in wanted)
        name = unicodedata.normalize("NFKC", name if name.isidentifier() else f"_{name}")
        name = re.sub("^__+", "_", name)  # A class would mangle it.
        while name in self._taken or keyword.iskeyword(name):
            name += "_"
        return name


def package_name(library: Library) -> str:
    return importable(library.names.python_package)


def importable(package: str) -> str:
    """The name to import. A module of the standard library, such as `zlib`, would hide its namesake."""
    parts = [f"{part}_" if keyword.iskeyword(part) else part for part in package.split(".")]
    if parts[0] in sys.stdlib_module_names or parts[0] in ("cffi", "pycparser"):
        parts[0] += "_"
    return ".".join(parts)
