"""Header comments as doc comments that Markdown shows as they were written, and never runs."""

import re
import textwrap

_WIDTH = 88
_INLINE = re.compile(r"(?<![\\`])`[^`]+`(?!`)|\bhttps?://[\w./#?=&%+-]*[\w/]|[\\`*\[\]<~|]|(?<!\w)_")
_BLOCK_START = re.compile(r"^(\d*)((?<!\d)[-+>#=]|(?<=\d)[.)])")


def _escape(found: re.Match[str]) -> str:
    text = found[0]
    if len(text) == 1:
        return f"\\{text}"
    return text if text.startswith("`") else f"<{text}>"


def prose(text: str) -> list[str]:
    """Lines of Markdown. None is indented or opens a block, so none is a doctest."""
    lines: list[str] = []
    for line in text.splitlines():
        visible = " ".join("".join(each if each.isprintable() else " " for each in line).split())
        for part in textwrap.wrap(visible, _WIDTH, break_long_words=False, break_on_hyphens=False) or [""]:
            if part or (lines and lines[-1]):
                lines.append(_BLOCK_START.sub(r"\1\\\2", _INLINE.sub(_escape, part)))
    return lines[:-1] if lines and not lines[-1] else lines


def doc(text: str, *notes: str) -> list[str]:
    """`///` lines for a user's text, then for paragraphs of our own Markdown."""
    lines = prose(text)
    for note in filter(None, notes):
        lines += [""] * bool(lines) + textwrap.wrap(note, _WIDTH, break_long_words=False)
    return [f"/// {line}".rstrip() for line in lines]
