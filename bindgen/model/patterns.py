"""Name patterns: `*`, `?`, `[abc]` and `{one,other}`."""

import fnmatch
import re
from functools import cache

MAX_ALTERNATIVES = 4096

_INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")


def alternatives(pattern: str) -> list[str]:
    """The pattern with its braces expanded. Raises ValueError past `MAX_ALTERNATIVES`."""
    done: dict[str, None] = {}
    pending = [pattern]
    for _ in range(4 * MAX_ALTERNATIVES):
        text = pending.pop()
        if braces := _INNERMOST_BRACES.search(text):
            head, tail = text[: braces.start()], text[braces.end() :]
            pending += [head + choice.strip() + tail for choice in reversed(braces[1].split(","))]
        else:
            done[text] = None
        if len(done) > MAX_ALTERNATIVES:
            break
        if not pending:
            return list(done)
    raise ValueError(f"the pattern has more than {MAX_ALTERNATIVES} alternatives")


def has_wildcard(pattern: str) -> bool:
    return any(mark in pattern for mark in "*?[")


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    choices = [fnmatch.translate(each) for pattern in patterns for each in alternatives(pattern)]
    return re.compile("|".join(choices) or "(?!)")


def matches(name: str, *patterns: str) -> bool:
    """Whether any of the patterns matches the whole name."""
    return _compiled(patterns).match(name) is not None
