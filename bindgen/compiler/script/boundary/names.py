"""Python's names and texts, as C and a contract can hold them."""

import json
import re
import unicodedata
from collections.abc import Iterable

from bindgen.compiler.reserved import RESERVED

_LONGEST = 80
# What the interface's own declarations, the contract's expressions, and the runtime use.
_OWN = r"(u?int\w*|size)_t|\w+_(MAX|MIN)|py|py_\w*|op\d+(_\w*)?|[A-Z][A-Z0-9_]+"


class Names:
    """Hands out identifiers that differ in more than case and underscores, since languages respell them."""

    def __init__(self, taken: Iterable[str] = (), *, bare: bool = False) -> None:
        """Those that are `bare` have no prefix, and so must be no keyword."""
        self._taken, self._bare = {_folded(name) for name in taken}, bare

    def add(self, wanted: str, kind: str) -> str:
        """`kind` goes before one that starts with no letter."""
        name = ascii_name(wanted, kind)
        if self._bare and (name in RESERVED.split() or re.fullmatch(_OWN, name)):
            name += "_"
        elif not self._bare and re.fullmatch(r"(py|op\d+)(_\w*)?", name):
            name = f"{kind}_{name}"
        unique, count = name, 1
        while _folded(unique) in self._taken:
            count += 1
            unique = f"{name.rstrip('_')}_{count}"
        self._taken.add(_folded(unique))
        return unique


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def ascii_name(wanted: str, kind: str) -> str:
    plain = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
    name = re.sub("[^A-Za-z0-9]+", "_", plain)[:_LONGEST].strip("_")
    return name if name[:1].isalpha() else f"{kind}_{name}".strip("_")


def type_name(wanted: str, names: Names) -> str:
    name = ascii_name(wanted, "Type")
    return names.add(name[0].upper() + name[1:], "Type")


def comment(text: str, indent: str = "") -> str:
    """A comment that documents what follows it, with its line break. It is empty if `text` is."""
    kept = "".join(each for each in text.expandtabs() if each == "\n" or _is_shown(each))
    lines = [
        line.rstrip() for line in re.sub(r"\*(?=/)|/(?=\*)|\?(?=\?)", r"\g<0> ", kept).strip().splitlines()
    ]
    if len(lines) < 2:
        return "".join(f"{indent}/** {line} */\n" for line in lines)
    # A backslash would join two lines.
    body = "".join(f"{indent} * {line}{'.' * line.endswith(chr(92))}".rstrip() + "\n" for line in lines)
    return f"{indent}/**\n{body}{indent} */\n"


def _is_shown(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp")


def toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
