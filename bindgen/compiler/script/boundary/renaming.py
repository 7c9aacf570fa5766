"""Gives the runtime's symbols and files a bundle's name, so that two bundles can be linked together."""

import re
from collections.abc import Container

_TOKEN = re.compile(
    r"""(?P<include>^[ \t]*\#[ \t]*include[ \t]*(?:"(?P<file>[^"\n]+)"|<[^>\n]+>).*)"""
    r"""|/\*[\s\S]*?\*/|//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b(?P<symbol>py_|ndk_)""",
    re.MULTILINE,
)
_HIDE = "#pragma GCC visibility push(hidden)\n"


def renamed(text: str, name: str, own: Container[str], *, hidden: bool) -> str:
    """`own` are the files that gain the name. What a `hidden` one declares stays inside its library."""

    def replaced(found: re.Match[str]) -> str:
        if found["symbol"]:
            return f"{name}_{found[0]}"
        if found["file"] in own:
            return f'#include "{name}_{found["file"]}"'
        if found["include"]:
            return f"#pragma GCC visibility push(default)\n{found[0]}\n#pragma GCC visibility pop"
        return found[0]

    return _HIDE * hidden + _TOKEN.sub(replaced, text)
