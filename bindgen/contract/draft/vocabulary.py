"""The words of C names, and what they commonly mean."""

import os
import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from bindgen.model.words import words


def among(text: str) -> frozenset[str]:
    return frozenset(text.split())


# In the order in which they are trusted to be a type's one destructor.
DESTRUCTORS = (
    *("unref", "decref", "release", "free", "destroy", "dispose", "dealloc", "close", "delete", "del"),
    *("finalize", "cleanup", "deinit", "uninit", "fini", "finish"),
)
FREES = among("unref decref deref release free destroy dispose dealloc deallocate realloc close finalize")
FREES |= among("cleanup deinit uninit fini destruct teardown unload unmap")
MAY_FREE = among("delete del finish end done drop abort commit rollback discard cancel terminate term kill")
MAY_FREE |= among("shutdown quit exit put remove unlink detach join disconnect final")
EMPTIES = among("clear reset")
RETAINS = among("ref retain incref addref upref reference")
COPIES = among("dup duplicate clone copy")
STARTS = among("init initialize")
# Verbs of constructors that nearly always finish with their input before they return.
EAGER = among("parse compile decode deserialize unpack load")
MAKES = COPIES | among("new create open alloc allocate make init initialize parse compile prepare from")
KEEPS = among("set add attach append prepend insert push register ref use bind link replace put adopt give")
KEEPS |= among("take install assign connect move swap init begin start enqueue queue submit async subscribe")
KEEPS |= among("store watch listen schedule post defer wrap chain setup configure select enable extend")
SHARES = among("static nocopy borrow borrowed ref reference const literal view alias external inplace wrap")
READS = among("cmp compare equal equals eq is has contains matches using find count get size print")
READS |= among("dump hash check verify validate format write to")
STREAMS = among("stream source io bio file buffer buf reader writer backend sink input output socket")
CONTEXTS = among("context ctx env environment db database repository repo connection conn session engine")
CONTEXTS |= among("client instance device runtime library vm loop pool store display")

_LENGTH = re.compile(r"(.*?)_?(?:len|length|size|sz|count|cnt|capacity|cap|bytes|num|n(?<=_n))")
_COUNT = re.compile(
    r"(?:n|nb|num|number_of|cb|cch|count|len|size|max)(?:_(.*))?|n(?=[a-z]+s$|byte|elem|mem)(.*)"
)
_CODE = re.compile(r"(?:err|error|sig|signal|seq|line)_?num$")
_GLUED = re.compile(
    r"(?!re(?:open|new|set)|de(?:alloc|init)|realloc|uninit|unset|offset|setup|setting|loader|loaded|freeze|closest|duplicate)"
    r"(?:(.*?)(close|free|destroy|open|dup|finish|clear|cleanup)|(free|destroy|dup|create|get)(.{3,})|(set|load)([a-z]+))"
)


@cache
def parts(name: str) -> tuple[str, ...]:
    """A name's words without their version numbers, and with verbs set apart, as in `gzclose`."""
    found: list[str] = []
    for word in words(name):
        word = word.rstrip("0123456789")
        glued = _GLUED.fullmatch(word)
        found += filter(None, glued.groups() if glued else [word])
    return tuple(found)


def measured(name: str) -> str | None:
    """What a name is the length of: `src` for `srcSize`, nothing for `len`, and None if it is no length."""
    snake = "_".join(words(name)).rstrip("0123456789")
    if _CODE.search(snake):
        return None
    if found := _LENGTH.fullmatch(snake) or _COUNT.fullmatch(snake):
        return re.sub(r"[_\d]", "", next(filter(None, found.groups()), ""))
    return "" if snake == "argc" else None


def is_plural(name: str) -> bool:
    last = (words(name) or [""])[-1]
    return last.endswith("s") and not last.endswith(("ss", "us", "pos", "flags", "opts", "options", "stats"))


def library_prefix(names: Collection[str]) -> str:
    """The first word of most of the names, such as `git_`, `xml` or `PQ`."""
    starts = (
        re.match(r"[A-Za-z][A-Za-z0-9]*_(?=.)|[a-z]+(?=[A-Z])|[A-Z]{2,}(?=[a-z])", name) for name in names
    )
    counts = Counter(found[0] for found in starts if found)
    capitals = [each for each in counts if each.isupper() and each.isalpha()]
    if len(shared := os.path.commonprefix(capitals)) > 1:  # noqa: RUF071 - these are no paths
        counts[shared] = sum(counts[each] for each in capitals)
    prefix, count = max(counts.items(), key=lambda item: item[1], default=("", 0))
    return prefix if count > 1 and 2 * count >= len(names) else ""
