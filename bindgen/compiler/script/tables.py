"""The runtime's generated headers. They hold what the running Python knows, so that the answers agree."""

import sys
import tempfile
import unicodedata
from collections.abc import Callable
from encodings.aliases import aliases
from fractions import Fraction
from functools import cache
from pathlib import Path

from bindgen.build.cache import cache_folder, cache_key
from bindgen.compiler.script import regex_table, unicode

_POWERS = range(-292, 325)
# Each codec by its module's name, as a `codec` of codecs.c, the most used first.
CODECS = {
    "utf_8": '"utf-8", UTF_8, false, false',
    "ascii": '"ascii", ASCII, false, false',
    "latin_1": '"latin-1", LATIN_1, false, false',
    "utf_8_sig": '"utf-8", UTF_8, true, false',
    "cp1252": '"charmap", CP1252, false, false',
    "utf_16": '"utf-16", UTF_16, true, false',
    "utf_16_le": '"utf-16-le", UTF_16, false, false',
    "utf_16_be": '"utf-16-be", UTF_16, false, true',
    "utf_32": '"utf-32", UTF_32, true, false',
    "utf_32_le": '"utf-32-le", UTF_32, false, false',
    "utf_32_be": '"utf-32-be", UTF_32, false, true',
}


def _python() -> str:
    return f"#define PYTHON_MINOR {sys.version_info.minor}\n"


def _codecs() -> str:
    modules = {name: name for name in CODECS} | aliases
    rows = "".join(
        f'{{"{name}", {CODECS[module]}}},\n' for name, module in modules.items() if module in CODECS
    )
    unusual = [ord(bytes([byte]).decode("cp1252", "ignore") or "\0") for byte in range(0x80, 0xA0)]
    return (
        f"static const codec codecs[] = {{\n{rows}}};\n"
        f"static const uint16_t cp1252[] = {{{','.join(map(str, unusual))}}};\n"
    )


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
    "codecs_table.h": _codecs,
    "powers_table.h": _powers,
    "regex_table.h": regex_table.table,
    "printable_table.h": _kept(unicode.printable),
    "characters_table.h": _kept(unicode.characters),
    "properties_table.h": _kept(unicode.properties),
    "normal_table.h": _kept(unicode.normal),
    "names_table.h": _kept(unicode.names),
}
