"""How large and how deep a header may be. `docs/headers.md` lists the same numbers."""

from bindgen.model.problems import BindgenError, Location, Problem

MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 100
MAX_BRACKETS = 256
MAX_TYPE_PARTS = 100_000
MAX_FIELDS = 4096
MAX_NESTED_FIELDS = 100_000
MAX_MACRO_DEPTH = 200
MAX_MACRO_TOKENS = 100_000


def too_deep(location: Location) -> BindgenError:
    cause = f"this type is nested more than {MAX_DEPTH} levels deep"
    return BindgenError(Problem(cause, "flatten it, or leave out what uses it with `deny`", location))


def too_many(limit: int, things: str, location: Location) -> BindgenError:
    cause = f"this type has more than {limit} {things}"
    return BindgenError(Problem(cause, "split it, or leave out what uses it with `deny`", location))
