"""Reads generated Java back as types, methods and fields. It knows only the forms that we write."""

import re
from dataclasses import dataclass
from typing import Literal

_COMMENT = r"/\*.*?\*/|//[^\n]*"
_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"{_COMMENT}|{_STRING}|[(){{}};=]", re.DOTALL)
_LEAD = re.compile(rf"(?:\s+|{_COMMENT}|@\w+(?:\([^)]*\))?)*", re.DOTALL)
_TYPE = re.compile(r"[a-z -]*\b(?:class|interface|record|enum) ([\w$]+)")
_UPCALLS = ("Upcall.of(MethodHandles.lookup(), ", "Upcall.stub(MethodHandles.lookup(), ")
_LAST_NAME = re.compile(r"([\w$]+)\s*$")


@dataclass(frozen=True, slots=True)
class Member:
    """`lead` is the space, comments and annotations before `head`.

    `body` is what lies between the braces, or a field's initializer, and is None where there is neither.
    """

    kind: Literal["type", "method", "field"]
    name: str
    lead: str
    head: str
    body: str | None

    @property
    def key(self) -> tuple[str, ...]:
        """What no two members of a class share."""
        parameters = self.head.partition("(")[2] if self.kind == "method" else ""
        return self.kind, self.name, re.sub(r"\s+[\w$]+(?=[,)])|\s", "", parameters)

    @property
    def declaration(self) -> str:
        return " ".join(self.head.split())

    @property
    def indent(self) -> str:
        return self.lead.rpartition("\n")[2]

    def text(self) -> str:
        if self.body is None:
            return f"{self.lead}{self.head};"
        return self.lead + self.head + (f"={self.body};" if self.kind == "field" else f"{{{self.body}}}")


def members(text: str) -> tuple[list[Member], str]:
    """The members of a type's body, and the space after the last."""
    found, start, depth, opener = [], 0, 0, None
    for token in _TOKEN.finditer(text):
        mark = token[0]
        if not depth and opener is None and mark in ("{", "="):
            opener = token.start()
        depth += (mark in ("(", "{")) - (mark in (")", "}"))
        ends_block = mark == "}" and opener is not None and text[opener] == "{"
        if not depth and (mark == ";" or ends_block):
            body = None if opener is None else text[opener + 1 : token.start()]
            found.append(_member(text[start : token.start() if opener is None else opener], body, ends_block))
            start, opener = token.end(), None
    return found, text[start:]


def _member(front: str, body: str | None, block: bool) -> Member:
    lead = _LEAD.match(front)
    assert lead
    head = front[lead.end() :]
    if declared := _TYPE.match(head):
        return Member("type", declared[1], lead[0], head, body)
    name = _LAST_NAME.search(head.partition("(")[0])
    assert name, head
    return Member("method" if block or "(" in head else "field", name[1], lead[0], head, body)


def renamed(text: str, names: dict[str, str]) -> str:
    """The code with other names for some of its own members, where an upcall names its method too."""

    def replaced(token: re.Match[str]) -> str:
        if token[0][1:-1] in names and token[0][0] == '"' and text.endswith(_UPCALLS, 0, token.start()):
            return f'"{names[token[0][1:-1]]}"'
        return names.get(token[0], token[0])

    return re.sub(rf"{_COMMENT}|{_STRING}|(?<![\w.$])[\w$]+", replaced, text, flags=re.DOTALL)
