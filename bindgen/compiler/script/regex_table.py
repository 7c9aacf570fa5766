"""What `re` knows of characters, for `runtime/regex_sets.c`."""

from collections import defaultdict
from functools import cache
from itertools import groupby

# No later plane has letters with case, or spaces.
_CODES = range(0x20000)


@cache
def table() -> str:
    """Each character that matches others when case is ignored, with the place of the next of them."""
    alike: dict[str, list[int]] = defaultdict(list)
    for code in _CODES:
        if (each := chr(code)).lower() != each or each.upper() != each:
            alike[each.lower()[0].upper()].append(code)
    following = {
        code: codes[at - 1] for codes in alike.values() if len(codes) > 1 for at, code in enumerate(codes)
    }
    places = {code: place for place, code in enumerate(sorted(following))}
    cases = "".join(f"{{{code},{places[following[code]]}}},\n" for code in places)
    runs = [list(run) for space, run in groupby(_CODES[256:], lambda code: chr(code).isspace()) if space]
    spaces = ",".join(f"{{{run[0]},{run[-1]}}}" for run in runs)
    return (
        f"static const struct {{ uint32_t code, next; }} cases[] = {{\n{cases}}};\n"
        f"static const uint32_t wide_spaces[][2] = {{{spaces}}};\n"
    )
