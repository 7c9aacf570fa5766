"""A header's comments as Javadoc. Whatever they hold stays text."""

import re

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "&#64;"}

# Besides markup: `*/` would end the comment, javac reads `\u` even there, and the source stays ASCII.
_UNSAFE = re.compile(r"[&<>@]|(?<=\*)/|(?<=/)\*|^\*|\\(?=u)|[^\n -~]", re.MULTILINE)


def _entity(match: re.Match[str]) -> str:
    character = match[0]
    if not character.isprintable():
        return " "
    return _ENTITIES.get(character) or f"&#{ord(character)};"


def escape(text: str) -> str:
    """Plain text as the HTML of a doc comment."""
    return _UNSAFE.sub(_entity, text.replace("\r\n", "\n").expandtabs(4))


def javadoc(text: str, *more: str, deprecated: str | None = None, indent: int = 0) -> str:
    """A doc comment without a final newline, or "" where there is nothing to say.

    `text` and `deprecated` are plain text. Each of `more` is Javadoc already: a paragraph, or a tag.
    """
    paragraphs = [each for each in re.split(r"\n\s*\n", escape(text).strip()) if each]
    paragraphs += [each for each in more if each and not each.startswith("@")]
    tags = [each for each in more if each.startswith("@")]
    if deprecated is not None:
        tags.append(f"@deprecated {escape(deprecated).strip() or 'The header marks it deprecated.'}")
    blocks = paragraphs[:1] + [each if each.startswith("<pre>") else f"<p>{each}" for each in paragraphs[1:]]
    lines = "\n\n".join([*blocks, "\n".join(tags)] if tags else blocks).splitlines()
    margin = " " * indent
    if len(lines) <= 1:
        return f"{margin}/** {lines[0]} */" if lines else ""
    return "\n".join([f"{margin}/**", *(f"{margin} * {line}".rstrip() for line in lines), f"{margin} */"])
