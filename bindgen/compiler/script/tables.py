"""The runtime's generated headers. They hold what the running Python knows, so that the answers agree."""

import sys
import tempfile
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from pathlib import Path

from bindgen.build.cache import cache_folder, cache_key
from bindgen.compiler.script import unicode

_POWERS = range(-292, 325)


def _python() -> str:
    return f"#define PYTHON_MINOR {sys.version_info.minor}\n"


@cache
def _powers() -> str:
    """The first 128 bits, rounded up, of each power of ten by which a double may be scaled."""
    rows = []
    for exponent in _POWERS:
        power = Fraction(10) ** exponent
        power *= Fraction(2) ** (128 - power.numerator.bit_length() + power.denominator.bit_length())
        high, low = divmod(-(-power // (2 if power >= 2**128 else 1)), 2**64)
        rows.append(f"{{{high:#x},{low:#x}}},\n")
    return (
        f"enum {{ LEAST_POWER = {_POWERS.start} }};\n"
        f"static const uint64_t powers_of_ten[][2] = {{\n{''.join(rows)}}};\n"
    )


def _kept(make: Callable[[], str]) -> Callable[[], str]:
    """A table of every character takes about a second to make, so it is kept on disk."""

    @cache
    def text() -> str:
        recipe = Path(unicode.__file__).read_text(encoding="utf-8")
        key = cache_key(make.__name__, recipe, sys.version, unicodedata.unidata_version)
        path = cache_folder("tables") / f"{key}.h"
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                draft = Path(folder, path.name)
                draft.write_text(make(), encoding="ascii")
                draft.replace(path)
        return path.read_text(encoding="ascii")

    return text


GENERATED: dict[str, Callable[[], str]] = {
    "python_table.h": _python,
    "powers_table.h": _powers,
    "printable_table.h": _kept(unicode.printable),
    "characters_table.h": _kept(unicode.characters),
    "properties_table.h": _kept(unicode.properties),
    "normal_table.h": _kept(unicode.normal),
    "names_table.h": _kept(unicode.names),
}
