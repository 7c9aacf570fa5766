"""The runtime's files that a program is built from."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from bindgen.compiler.script.tables import GENERATED

RUNTIME = Path(__file__).with_name("runtime")

_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
_PCRE2_WIDTH = re.compile(r"#\s*define\s+PCRE2_CODE_UNIT_WIDTH\s+(\d+)")


def runtime_files(headers: Iterable[str]) -> dict[str, str]:
    """These headers, the C files of their names, and all that those include, by name."""
    files: dict[str, str] = {}
    waiting = list(headers)
    while waiting:
        name = waiting.pop()
        if name not in files:
            files[name] = _text(name)
            waiting += includes(files[name])
            source = name.removesuffix(".h") + ".c"
            if (RUNTIME / source).exists() or source in GENERATED:
                waiting.append(source)
    return dict(sorted(files.items()))


def libraries(files: Mapping[str, str]) -> list[str]:
    """What these files must be linked with, besides libc, libm and pthreads."""
    widths = {width for text in files.values() for width in _PCRE2_WIDTH.findall(text)}
    if "0" in widths:  # Each function then names its width.
        widths = {width for text in files.values() for width in re.findall(r"pcre2_\w+_(8|16|32)\b", text)}
    return [f"pcre2-{width}" for width in sorted(widths)]


@cache
def includes(text: str) -> tuple[str, ...]:
    return tuple(_INCLUDE.findall(text))


@cache
def _text(name: str) -> str:
    return GENERATED[name]() if name in GENERATED else (RUNTIME / name).read_text(encoding="utf-8")
