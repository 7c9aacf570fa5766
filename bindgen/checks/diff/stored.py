"""An `Abi` as a file: JSON, sorted, with one line a declaration, and no line number or path of a machine."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from bindgen.checks.diff.abi import Abi, Declarations, Facts, Key
from bindgen.model.problems import BindgenError, Location, Problem

FORMAT = "bindgen-abi"
VERSION = 1
MAX_BYTES = 256 << 20

_SAVE = "save it again with `bindgen inspect --abi`"

_Test: TypeAlias = Callable[[Any], bool]


def _is(*kinds: type) -> _Test:
    return lambda value: type(value) in kinds


def _list_of(test: _Test) -> _Test:
    return lambda value: isinstance(value, list) and all(map(test, value))


def _table_of(test: _Test) -> _Test:
    return lambda value: isinstance(value, dict) and all(map(test, value.values()))


def _is_field(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) in ([str, int], [str, int, int, int])


_FACTS: Mapping[str, _Test] = {
    **dict.fromkeys(("file", "type", "result", "symbol", "convention", "enum"), _is(str)),
    **dict.fromkeys(("variadic", "const", "unnamed"), _is(bool)),
    **dict.fromkeys(("size", "align", "aligned"), _is(int)),
    "value": _is(int, str),
    "params": _list_of(_is(str)),
    "bounds": _table_of(_is(int)),
    "nullable": _table_of(_is(bool)),
    "fields": _table_of(_is_field),
    "safe": _table_of(_list_of(_is(str))),
}
_LAYOUT = {"size", "align", "fields"}
_REQUIRED: Mapping[str, set[str]] = {
    "function": {"result", "params"},
    "constant": {"value", "type"},
    **{kind: {"type"} for kind in ("variable", "enum", "typedef")},
    **{kind: set() for kind in ("struct", "union")},
    **{
        kind: {"safe"}
        for kind in ("package", "handle", "getter", "choice", "variant", "callback", "exception")
    },
}


def as_data(abi: Abi) -> dict[str, Any]:
    """A target after the first has only what differs from the first's, with null for what it lacks."""
    main = next(iter(abi.targets.values()))
    targets = {
        target: {
            " ".join(key): each.get(key)
            for key in sorted(main.keys() | each.keys())
            if each is main or each.get(key) != main.get(key)
        }
        for target, each in abi.targets.items()
    }
    first = next(iter(abi.targets))
    return {"format": FORMAT, "version": VERSION, "contract": abi.contract, "main": first, "targets": targets}


def as_text(abi: Abi) -> str:
    data = as_data(abi)
    blocks = []
    for target, declarations in data.pop("targets").items():
        lines = ",".join(f"\n{json.dumps(key)}: {json.dumps(facts)}" for key, facts in declarations.items())
        blocks.append(f"{json.dumps(target)}: {{{lines}\n}}")
    return json.dumps(data).removesuffix("}") + ', "targets": {\n' + ",\n".join(blocks) + "}}"


def read(path: Path) -> Abi:
    """Reads what `inspect --abi` or `inspect --json` printed."""

    def refusal(cause: str, fix: str = _SAVE, line: int = 0) -> BindgenError:
        return BindgenError(Problem(cause, fix, Location(str(path), line)))

    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise refusal(f"a saved ABI may take at most {MAX_BYTES >> 20} MiB")
        data = json.loads(content)
    except OSError as error:
        raise refusal(f"cannot read this file: {error.strerror}", "check the path") from None
    except json.JSONDecodeError as error:
        raise refusal(f"this is not JSON: {error.msg}", line=error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise refusal(f"this is not JSON that bindgen wrote: {error}") from None

    match data:
        case {"abi": inner}:
            data = inner
        case {"header": _, "declarations": _}:
            raise refusal("this model is from an earlier bindgen, and has no `abi`")
    match data:
        case {"format": "bindgen-abi", "version": int(version)} if version > VERSION:
            cause = f"this saved ABI has version {version}, and this bindgen reads version {VERSION}"
            raise refusal(cause, "upgrade bindgen")
        case {
            "format": "bindgen-abi",
            "version": 1,
            "contract": bool(contract),
            "main": str(first),
            "targets": dict(targets),
        } if first in targets:
            try:
                main = _declarations({}, targets.pop(first))
                others = {target: _declarations(main, each) for target, each in targets.items()}
            except ValueError as error:
                raise refusal(f"this saved ABI is damaged at {error}") from None
            return Abi({first: main, **others}, contract)
    raise refusal(
        "this is not a saved ABI", "give a header, a contract, or what `bindgen inspect --abi` prints"
    )


def _declarations(base: Declarations, entries: object) -> Declarations:
    if not isinstance(entries, dict):
        raise ValueError("`targets`")
    found: dict[Key, Facts] = dict(base)
    for title, facts in entries.items():
        kind, _, name = title.partition(" ")
        if facts is None and (kind, name) in base:
            del found[kind, name]
        elif name and _is_sound(kind, facts):
            found[kind, name] = facts
        else:
            raise ValueError(f"`{title}`")
    return found


def _is_sound(kind: str, facts: object) -> bool:
    return (
        isinstance(facts, dict)
        and kind in _REQUIRED
        and facts.keys() >= _REQUIRED[kind]
        and (facts.keys() >= _LAYOUT or facts.keys().isdisjoint(_LAYOUT))
        and all(name in _FACTS and _FACTS[name](value) for name, value in facts.items())
    )
