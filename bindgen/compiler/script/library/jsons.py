"""`json`."""

import json
from typing import Any

from bindgen.compiler.script.library.declare import Unsupported, folds, implements, native

_HOOKS = ("cls", "object_hook", "object_pairs_hook", "parse_float", "parse_int", "parse_constant")


@native("json_reading.h", "py_json_read")
def _read(text: str, strict: bool) -> Any:
    raise NotImplementedError


@native("json_writing.h", "py_json_write")
def _write(
    value: object,
    indent: str | None,
    comma: str,
    colon: str,
    skip_keys: bool,
    only_ascii: bool,
    allow_nan: bool,
    sort_keys: bool,
) -> str:
    raise NotImplementedError


@folds(json.load, json.loads, json.dumps)
def _refuse_hooks(*_: object, **keywords: object) -> None:
    for name in keywords.keys() & _HOOKS:
        raise Unsupported(
            f"json takes no `{name}` in compiled code",
            "convert the values yourself, before you write them or after you read them",
        )


@folds(json.dump)
def _refuse_dump(*_: object, **__: object) -> None:
    raise Unsupported(
        "compiled code writes no files", "return `json.dumps(...)`, and write that in the caller"
    )


@implements(json.loads)
def loads(s: str, *, strict: bool = True) -> Any:
    return _read(s, strict)


def _encoding(data: bytes) -> str:
    """JSON starts with ASCII, so the zeros among its first bytes show how wide its characters are."""
    if data.startswith((b"\0\0\xfe\xff", b"\xff\xfe\0\0")):
        return "utf-32"
    if data.startswith((b"\xfe\xff", b"\xff\xfe")):
        return "utf-16"
    if len(data) == 2 or len(data) > 3:
        if not data[0]:
            return "utf-32-be" if len(data) > 2 and not data[1] else "utf-16-be"
        if not data[1]:
            return "utf-32-le" if data[2:4] == b"\0\0" else "utf-16-le"
    return "utf-8-sig"


@implements(json.loads)
def loads_bytes(s: bytes, *, strict: bool = True) -> Any:
    return _read(s.decode(_encoding(s), "surrogatepass"), strict)


@implements(json.load)
def load(fp: Any, *, strict: bool = True) -> Any:
    return json.loads(fp.read(), strict=strict)


def _writable(value: Any, default: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_writable(each, default) for each in value]
    if isinstance(value, dict):
        return {key: _writable(each, default) for key, each in value.items()}
    return _writable(default(value), default)


@implements(json.dumps)
def dumps(
    obj: Any,
    *,
    skipkeys: bool = False,
    ensure_ascii: bool = True,
    check_circular: bool = True,
    allow_nan: bool = True,
    indent: Any = None,
    separators: Any = None,
    default: Any = None,
    sort_keys: bool = False,
) -> str:
    comma, colon = ", " if indent is None else ",", ": "
    if separators is not None:
        comma, colon = separators
    step = " " * indent if isinstance(indent, int) else indent
    return _write(
        obj if default is None else _writable(obj, default),
        step,
        comma,
        colon,
        skipkeys,
        ensure_ascii,
        allow_nan,
        sort_keys,
    )


@implements((json.JSONDecodeError, ".msg"))
def _message(error: Any) -> str:
    return str(error).rpartition(": line ")[0]


@implements((json.JSONDecodeError, ".lineno"))
def _line(error: Any) -> int:
    return int(str(error).split()[-5])


@implements((json.JSONDecodeError, ".colno"))
def _column(error: Any) -> int:
    return int(str(error).split()[-3])


@implements((json.JSONDecodeError, ".pos"))
def _position(error: Any) -> int:
    return int(str(error).split()[-1][:-1])
