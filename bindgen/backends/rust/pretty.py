"""Lays out Rust that was written on one line, in rustfmt's style.

Binary operators must have a space on each side, which tells them from generics and closure parameters.
"""

import re
from dataclasses import dataclass, field

WIDTH = 100
_INDENT = "    "
# Beyond these widths, rustfmt breaks arguments, a struct's fields, and an `if` with an `else`.
_ARGUMENTS, _FIELDS, _CHOICE = 60, 18, 50
_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*"|[-=]>|(?<!move)(?<!,) (?:&&|\|\|) |(?<![\w)|])\|[\w&(][^|]*\||(?<=[\w:])<|\w+|."""
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_FIELD = re.compile(r"\{ [\w#]+: ")
_CONTROL = re.compile(r"(if|for|match|loop|while|(pub\S* )?(const )?(unsafe )?(extern \S+ )?fn|impl)\b")


@dataclass
class _Group:
    opener: str
    parts: "list[str | _Group]" = field(default_factory=list)
    text: str = ""
    tall: bool = False

    def __str__(self) -> str:
        return self.text


_Parts = list[str | _Group]


def _flat(parts: _Parts) -> str:
    return "".join(map(str, parts))


def _parse(code: str) -> _Parts:
    stack = [_Group("")]
    for found in _TOKEN.finditer(code):
        token, top = found[0], stack[-1]
        if token in _CLOSERS and (token != "<" or code[found.start() - 1] not in " <"):
            stack.append(_Group(token))
        elif token == _CLOSERS.get(top.opener):
            top.text = top.opener + _flat(top.parts) + token
            top.tall = _tall(top.parts) or (top.opener == "{" and (";" in top.parts or "=>" in top.parts))
            stack.pop()
            top.tall = top.tall or _too_wide(top, stack[-1].parts)
            stack[-1].parts.append(top)
        else:
            top.parts.append(token)
    assert len(stack) == 1, code
    return stack[0].parts


def _too_wide(group: _Group, before: _Parts) -> bool:
    """Whether a group that would fit on its line is broken all the same."""
    lead = _flat(before[-4:])
    if group.opener == "(":
        called = re.search(r"[\w>]$", lead) and "fn" not in before and not re.search(r"\bFn\w*$", lead)
        listed = "," in group.parts and not str(group.parts[-1]).startswith("{")
        return bool(called) and listed and len(group.text) - 2 > _ARGUMENTS
    if group.opener == "{" and lead.endswith("else ") and "if" in before:
        return len(_flat(before[before.index("if") :]) + group.text) > _CHOICE
    literal = group.opener == "{" and re.fullmatch(r"[A-Z]\w* ", _flat(before[-2:])) and "impl" not in before
    return bool(literal) and len(group.text) - 4 > _FIELDS


def _tall(parts: _Parts) -> bool:
    return any(isinstance(part, _Group) and part.tall for part in parts)


def _is_block(part: str | _Group) -> bool:
    return isinstance(part, _Group) and part.opener == "{"


def _split(parts: _Parts, separators: str) -> list[_Parts]:
    """Statements, fields or arguments, each with its separator."""
    pieces: list[_Parts] = [[]]
    for index, part in enumerate(parts):
        piece = pieces[-1]
        if piece or part != " ":
            piece.append(part)
        if isinstance(part, str):
            if part in separators:
                pieces.append([])
        elif piece[0] == "#" and len(piece) == 2:
            pieces.append([])
        elif ";" in separators and _is_block(part):
            following = _flat(parts[index + 1 : index + 3])
            if re.match(r" [\w(*#]", following) and following not in (" else", " as"):
                pieces.append([])
    for piece in pieces:
        while piece and piece[-1] == " ":
            piece.pop()
    return [piece for piece in pieces if piece]


def _lay(parts: _Parts, indent: str, head: str = "") -> list[str]:
    text = _flat(parts)
    blocks = [index for index, part in enumerate(parts) if _is_block(part) and str(part) != "{}"]
    control = bool(blocks and _CONTROL.match(text))
    fits = len(indent + head + text) <= WIDTH
    if fits and not control and not _tall(parts):
        return [indent + head + text]
    if not head and not control and not _tall(parts) and "=" in parts:
        left, _, right = text.partition(" = ")
        if right and max(len(indent + _INDENT + right), len(f"{indent}{left} =")) <= WIDTH:
            return [f"{indent}{left} =", indent + _INDENT + right]
    if not head and not blocks and (lines := _lay_conditions(parts, indent) or _lay_chain(parts, indent)):
        return lines
    if blocks:
        return _lay_blocks(parts, blocks, indent, head)
    groups = [
        (part.tall, part.opener != "<", len(part.text), index)
        for index, part in enumerate(parts)
        if isinstance(part, _Group) and part.parts
    ]
    if "fn" in parts and _CONTROL.match(text):
        groups = [each for each in groups if each[1] and each[3] > parts.index("fn")][:1] or groups
    if not groups:
        return [indent + head + text]
    return _lay_arguments(parts, max(groups)[-1], indent, head)


def _lay_conditions(parts: _Parts, indent: str) -> list[str]:
    """One line for each operand of `&&` or `||`."""
    cuts = [index for index, part in enumerate(parts) if part in (" && ", " || ")]
    if not cuts:
        return []
    opens = parts[-1] == "{"
    lines = _lay(parts[: cuts[0]], indent)
    for start, end in zip(cuts, [*cuts[1:], len(parts) - 2 * opens], strict=True):
        lines += _lay(parts[start + 1 : end], indent + _INDENT, str(parts[start]).lstrip())
    return lines + [indent + "{"] * opens


def _lay_chain(parts: _Parts, indent: str) -> list[str]:
    """One line for each method call, where each then fits."""
    first = next((index for index, part in enumerate(parts) if isinstance(part, _Group)), len(parts))
    cuts = [index for index, part in enumerate(parts) if part == "." and index > first]
    if not cuts or _tall(parts) or " " in parts[cuts[0] :]:
        return []
    lines = [indent + _flat(parts[: cuts[0]])]
    lines += [
        indent + _INDENT + _flat(parts[a:b]) for a, b in zip(cuts, [*cuts[1:], len(parts)], strict=True)
    ]
    return lines if max(map(len, lines)) <= WIDTH else []


def _lay_blocks(parts: _Parts, blocks: list[int], indent: str, head: str) -> list[str]:
    lines: list[str] = []
    start = 0
    for index in blocks:
        block = parts[index]
        assert isinstance(block, _Group)
        lines += _lay([*parts[start:index], "{"], indent, head)
        pieces = _split(block.parts, ";,")
        if (
            ("," in block.parts or _FIELD.match(block.text))
            and "=>" not in block.parts
            and pieces[-1][-1] != ","
        ):
            pieces[-1].append(",")
        if "=>" in block.parts and pieces[-1][-1] != "," and not _is_block(pieces[-1][-1]):
            pieces[-1].append(",")
        for piece in pieces:
            if piece[-3:-2] == [" "] and piece[-4:-3] == ["=>"] and _is_block(piece[-2]):
                piece.pop()
            lines += _lay(piece, indent + _INDENT)
        head, start = "}", index + 1
    return lines + _lay(parts[start:], indent, head)


def _lay_arguments(parts: _Parts, index: int, indent: str, head: str) -> list[str]:
    group = parts[index]
    assert isinstance(group, _Group)
    opening = head + _flat(parts[:index]) + group.opener
    rest: _Parts = [_CLOSERS[group.opener], *parts[index + 1 :]]
    pieces = _split(group.parts, ",")
    leading = "".join(f"{_flat(piece)} " for piece in pieces[:-1])
    trailing = len(pieces) == 1 or _is_block(pieces[-1][-1])
    if trailing and (_tall(pieces[-1]) or _is_block(pieces[-1][-1])) and not any(map(_tall, pieces[:-1])):
        hugged = _lay(pieces[-1], indent, opening + leading)
        if hugged[0].endswith(("{", "(")) and len(hugged[0]) <= WIDTH:
            return hugged[:-1] + _lay_rest(rest, indent, hugged[-1].strip())
    listed = len(pieces) > 1 or bool(re.search(r"[\w>][(<]$", opening))
    if listed and pieces[-1][-1] not in (",", ".") and not re.search(r"\b(if|match|return) \($", opening):
        pieces[-1].append(",")
    inner = [line for piece in pieces for line in _lay(piece, indent + _INDENT)]
    return [indent + opening, *inner, *_lay_rest(rest, indent)]


def _lay_rest(rest: _Parts, indent: str, head: str = "") -> list[str]:
    """What follows a broken list. A method call starts a line."""
    if rest[1:2] == ["."] and " " not in rest:
        return [indent + head + str(rest[0]), *_lay(rest[1:], indent)]
    return _lay(rest, indent, head)


def laid_out(*items: str, depth: int = 0) -> str:
    """Each of `items` is a comment line, an attribute, or a whole item or statement."""
    indent = _INDENT * depth
    lines: list[str] = []
    for item in items:
        plain = len(indent + item) <= WIDTH and "{" not in item
        lines += [indent + item] if plain or item.startswith(("//", "#")) else _lay(_parse(item), indent)
    return "\n".join(lines)


def is_operand(code: str) -> bool:
    """Whether the expression binds as tightly as a method call."""
    return not any(isinstance(part, str) and part[0] == " " for part in _parse(code)) and not code.startswith(
        ("-", "*", "&", "!")
    )


def function_text(above: list[str], signature: str, body: str, depth: int) -> str:
    """A function whose body has one statement or expression a line."""
    indent = _INDENT * depth
    head, _, bounds = signature.partition(" where ")
    opening = laid_out(head + " {}" * (not bounds), depth=depth).removesuffix("}")
    if bounds:
        listed = "".join(f"{indent}{_INDENT}{bound},\n" for bound in bounds.split(", "))
        opening += f"\n{indent}where\n{listed}{indent}{{"
    return "\n".join(
        [
            *(indent + line for line in above),
            opening,
            laid_out(*body.split("\n"), depth=depth + 1),
            indent + "}",
        ]
    )
