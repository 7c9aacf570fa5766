"""What earlier runs have drafted, so that a rule which the user deleted does not come back.

The record is comment lines in the contract itself, with a short digest for each name.
"""

import base64
import hashlib
import re
from collections.abc import Iterable

_MARK = "# drafted: "
_DIGEST = 6
_PER_LINE = 16


def _digest(kind: str, name: str) -> str:
    return base64.b64encode(hashlib.sha256(f"{kind} {name}".encode()).digest()).decode()[:_DIGEST]


class History:
    def __init__(self, text: str) -> None:
        lines = re.findall(rf"(?m)^[ \t]*{_MARK}([A-Za-z0-9+/]+)", text)
        self._known = {line[at : at + _DIGEST] for line in lines for at in range(0, len(line), _DIGEST)}

    def __bool__(self) -> bool:
        return bool(self._known)

    def has(self, kind: str, name: str) -> bool:
        return _digest(kind, name) in self._known

    def lines(self, names: Iterable[tuple[str, str]]) -> list[str]:
        """The lines that record those of these names that are new."""
        new = sorted({_digest(*each) for each in names} - self._known)
        lines = [_MARK + "".join(new[at : at + _PER_LINE]) for at in range(0, len(new), _PER_LINE)]
        why = "# Digests of the names drafted above, so that `bindgen init` never brings back a deleted rule."
        return [why, *lines] if lines else []
