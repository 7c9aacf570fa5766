"""Every key of the contract, and the kind of value that it takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from bindgen.contract.rule import KeyPath, Misfit, nearest, spelled
from bindgen.model import api, patterns

FORMAT = 1
MAX_DEPTH = 16
OPERATORS = (
    *api.BINARY_OPERATORS,
    *api.COMPARING_OPERATORS,
    *api.IN_PLACE_OPERATORS,
    *api.UNARY_OPERATORS,
    "[]",
)
LANGUAGES = ("java", "scala", "clojure", "rust", "python")


@dataclass(frozen=True)
class Leaf:
    description: str
    accepts: Callable[[Any], bool]


@dataclass(frozen=True)
class Named:
    """A table whose keys the user chooses. With `repeated`, each may be an array of tables."""

    each: Kind
    repeated: bool = False


Kind: TypeAlias = "Leaf | Named | Mapping[str, Kind]"


def _either(*kinds: Leaf) -> Leaf:
    description = " or ".join(kind.description for kind in kinds)
    return Leaf(description, lambda value: any(kind.accepts(value) for kind in kinds))


def _list(kind: Leaf) -> Leaf:
    def accepts(value: Any) -> bool:
        return all(map(kind.accepts, value)) if isinstance(value, list) else kind.accepts(value)

    return Leaf(f"{kind.description}, or a list of them", accepts)


def _only_list(kind: Leaf, description: str) -> Leaf:
    return Leaf(description, lambda value: isinstance(value, list) and all(map(kind.accepts, value)))


def _word(*choices: str) -> Leaf:
    return Leaf(" or ".join(f'"{each}"' for each in choices), lambda value: value in choices)


def _is_pattern(value: Any) -> bool:
    try:
        return isinstance(value, str) and bool(patterns.alternatives(value))
    except ValueError:
        return False


FLAG = Leaf("true or false", lambda value: isinstance(value, bool))
FALSE = Leaf("false", lambda value: value is False)
INTEGER = Leaf("an integer", lambda value: type(value) is int)
NUMBER = Leaf("a number", lambda value: type(value) in (int, float))
ANY_TEXT = Leaf("a string", lambda value: isinstance(value, str) and "\0" not in value)
TEXT = Leaf("a string that is not empty", lambda value: ANY_TEXT.accepts(value) and bool(value.strip()))
NAME = Leaf(
    "an identifier", lambda value: isinstance(value, str) and value.isascii() and value.isidentifier()
)
LOWER_NAME = Leaf(
    "an identifier in lower case",
    lambda value: NAME.accepts(value) and value[0].isalpha() and value.islower(),
)
TYPE_NAME = Leaf(
    "an identifier that starts with a capital", lambda value: NAME.accepts(value) and value[0].isupper()
)
PATTERN = Leaf(f"a pattern of at most {patterns.MAX_ALTERNATIVES} alternatives", _is_pattern)
EXPRESSION = Leaf("an integer or an expression", _either(INTEGER, TEXT).accepts)
REFERENCE = Leaf("a parameter's name or position", EXPRESSION.accepts)
TEXTS, PATTERNS = _list(TEXT), _list(PATTERN)
CODES = Leaf("one code or more", lambda value: value != [] and _list(EXPRESSION).accepts(value))
RANGE = Leaf(
    "[lowest, highest]", lambda value: isinstance(value, list) and len(value) == 2 and CODES.accepts(value)
)


def _flags(names: str) -> dict[str, Kind]:
    return dict.fromkeys(names.split(), FLAG)


VALUE: dict[str, Kind] = {
    **_flags("optional nullable out inout single boolean closed skip path zero_terminated readonly"),
    **_flags("owned retain static copied valid_on_error exclusive destroy_on_error replaces"),
    **_flags("convert one_or_many varargs set"),
    **dict.fromkeys(("length", "bytes", "written"), EXPRESSION),
    **dict.fromkeys(("borrowed", "retained_by", "user_data", "destroy", "holder"), REFERENCE),
    **dict.fromkeys(("element", "free", "tag", "callback"), TEXT),
    "name": NAME,
    "python_name": Leaf(
        "an identifier that starts with a letter", lambda value: NAME.accepts(value) and value[0].isalpha()
    ),
    "shape": _only_list(EXPRESSION, 'a list of integers and expressions, such as ["rows", 3]'),
    "enum": _either(TEXT, FALSE),
    "fixed": _either(NUMBER, TEXT),
    "default": _either(NUMBER, FLAG, ANY_TEXT, _only_list(_either(NUMBER, TEXT), "a list of numbers")),
    "range": RANGE,
    "string": _either(FLAG, _word("utf-8", "utf-16")),
    "size_query": _either(FLAG, CODES),
    "until": PATTERNS,
    "depends_on": _list(REFERENCE),
    "consumed": _either(_word("always", "success"), FALSE),
    "lifetime": _word("call", "once", "destroy", "handle", "forever"),
    "cases": Named(ANY_TEXT),
}
VALUE |= {"items": VALUE, "fields": Named(VALUE)}

FUNCTION: dict[str, Kind] = {
    **_flags("optional keep_result short function property constructor short_form verbatim"),
    **dict.fromkeys(("params", "types"), Named(VALUE)),
    **dict.fromkeys(("absent", "end"), _either(CODES, FALSE)),
    **dict.fromkeys(("raw", "skip"), _either(TEXT, FLAG)),
    "result": VALUE,
    "returns": TEXTS,
    "except": PATTERNS,
    "errors": _either(TEXT, FALSE),
    "boolean": {"true": CODES, "false": CODES},
    "requires": TEXTS,
    "name": NAME,
    "method": _either(REFERENCE, FALSE),
    "operator": _word(*OPERATORS),
    "module": _either(LOWER_NAME, FALSE),
    "aliases": dict.fromkeys(LANGUAGES, _list(NAME)),
    "record": TYPE_NAME,
    "threads": _word("any"),
}
HANDLE: dict[str, Kind] = {
    **_flags("optional allocated"),
    **dict.fromkeys(("free", "errors", "retain"), TEXT),
    "name": NAME,
    "prefix": TEXTS,
    "from": PATTERNS,
    "depends_on": TEXTS,
    "threads": _word("confined", "send", "shared"),
    "fields": Named(VALUE),
}
STRUCT: dict[str, Kind] = {
    **dict.fromkeys(("init", "dispose", "slice", "position"), TEXT),
    **_flags("optional tuple entry"),
    "name": NAME,
    "fields": Named(VALUE),
}
ENUM: dict[str, Kind] = {
    **_flags("optional flags closed"),
    **dict.fromkeys(("members", "except"), PATTERNS),
    "name": NAME,
    "strip_prefix": ANY_TEXT,
}
ERRORS: dict[str, Kind] = {
    **_flags("optional null keep_result verbatim"),
    **dict.fromkeys(("success", "status", "code", "free", "free_message", "type_name", "file", "line"), TEXT),
    "ok": CODES,
    "message": TEXTS,
    "exceptions": Named(CODES),
    "extends": Named(TEXT),
}
CALLBACK: dict[str, Kind] = {
    **dict.fromkeys(("user_data", "report"), TEXT),
    "optional": FLAG,
    "name": NAME,
    "params": Named(VALUE),
    "result": VALUE,
    "on_error": _either(NUMBER, TEXT, FLAG),
    "threads": _word("any"),
    "during": PATTERNS,
}
CONTRACT: dict[str, Kind] = {
    **dict.fromkeys(("name", "version", "library", "init"), TEXT),
    **dict.fromkeys(("headers", "include_dirs", "defines", "pkg_config", "targets"), TEXTS),
    **dict.fromkeys(("sources", "link", "bundle", "data", "strip_prefix"), TEXTS),
    **dict.fromkeys(("allow", "deny", "allow_files", "deny_files"), PATTERNS),
    "format": INTEGER,
    "manager": TYPE_NAME,
    "cmake": {
        "folder": TEXT,
        "target": TEXT,
        "prebuilt": FLAG,
        "options": Named(_either(ANY_TEXT, FLAG, INTEGER)),
    },
    "package": {
        **dict.fromkeys(("description", "license", "homepage", "repository", "readme"), TEXT),
        **dict.fromkeys(("authors", "license_files"), TEXTS),
        "notices": Named(TEXT),
    },
    "platforms": Named(
        {"library": TEXT, **dict.fromkeys(("include_dirs", "defines", "sources", "link"), TEXTS)}
    ),
    "library_version": {"symbol": TEXT, "header": CODES},
    "java": {"package": TEXT, "group": TEXT, "artifact": TEXT, "classifiers": FLAG},
    "scala": {"package": TEXT},
    "clojure": {"namespace": TEXT},
    "rust": {"crate": TEXT},
    "python": {"package": TEXT, "distribution": TEXT},
    "functions": Named(FUNCTION, repeated=True),
    "handles": Named(HANDLE),
    "structs": Named(STRUCT),
    "enums": Named(ENUM),
    "errors": Named(ERRORS),
    "callbacks": Named(CALLBACK),
    "instances": Named({"optional": FLAG, "of": TEXT, "parameters": ANY_TEXT}),
    "macros": Named({"optional": FLAG, "returns": TEXT, "parameters": ANY_TEXT}),
    "tables": Named({"optional": FLAG, "get": TEXT, "prefix": ANY_TEXT}),
}


def check(value: Any, kind: Kind = CONTRACT, path: KeyPath = ()) -> Iterator[Misfit]:
    """Everything in `value` that the schema does not allow."""
    if isinstance(kind, Leaf):
        if not kind.accepts(value):
            yield Misfit(path, f"`{spelled(path)}` cannot be {value!r:.60}", f"give {kind.description}")
    elif not isinstance(value, dict):
        yield Misfit(path, f"`{spelled(path)}` must be a table", "write it as `{ key = value }`")
    elif len(path) > MAX_DEPTH:
        yield Misfit(path, f"rules are nested more than {MAX_DEPTH} deep", "describe the inner type by name")
    else:
        for key, inner in value.items():
            yield from _check_entry(inner, kind, (*path, key), key)


def _check_entry(value: Any, table: Named | Mapping[str, Kind], path: KeyPath, key: str) -> Iterator[Misfit]:
    if not isinstance(table, Named):
        if key in table:
            yield from check(value, table[key], path)
            return
        place = f" in `{spelled(path[:-1])}`" if path[1:] else ""
        fix = nearest(key, table, "the keys here are " + ", ".join(sorted(table)))
        if key in CONTRACT and path[1:]:
            fix = "move it above the first [section]"
        yield Misfit(path, f"unknown key `{key}`{place}", fix)
    elif not PATTERN.accepts(key):
        yield Misfit(path, "the pattern is too large", f"give {PATTERN.description}")
    elif table.repeated and isinstance(value, list):
        for index, each in enumerate(value):
            yield from check(each, table.each, (*path, index))
    else:
        yield from check(value, table.each, path)
