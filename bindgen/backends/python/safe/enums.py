"""Enums, flag sets and the kinds of error."""

from bindgen.backends.python.naming import Namespace
from bindgen.backends.python.safe.context import Context, is_builtin
from bindgen.backends.python.source import Block
from bindgen.model.api import EnumDef, EnumMember


def _members(enum: EnumDef) -> dict[str, EnumMember]:
    names = Namespace()
    labels = (each.label if each.label[:1].isalpha() else f"n{each.label}" for each in enum.members)
    return {names.claim(label.upper()): each for label, each in zip(labels, enum.members, strict=True)}


def _value(enum: EnumDef, value: int) -> int:
    """Python's flags are never negative."""
    return value % (1 << 8 * enum.integer.size) if enum.flags else value


def member_for(context: Context, key: str, value: int) -> str | None:
    found = (name for name, each in _members(context.api.enums[key]).items() if each.value == value)
    return next((f"{context.type_name(key)}.{name}" for name in found), None)


def enum_class(context: Context, key: str) -> Block:
    enum = context.api.enums[key]
    first: dict[int, str] = {}
    body: list[str | Block] = [""] * bool(enum.members)
    for name, member in _members(enum).items():
        value = _value(enum, member.value)
        text = first.get(value) or (f"0x{value:X}" if enum.flags else str(value))
        first.setdefault(value, name)
        body.append(Block([f"{name} = {text}"], member.doc, None))
    head = f"class {context.type_name(key)}({'IntFlag' if enum.flags else '_rt.OpenEnum'}):"
    return Block([head], enum.doc or ("A set of flags." if enum.flags else "Named values."), body)


def error_blocks(context: Context) -> list[Block]:
    errors, blocks = context.api.errors, []
    for error in errors:
        name, doc = (
            context.errors[error.name],
            f"A failure with the code {' or '.join(map(str, error.codes))}.",
        )
        bases = [context.errors.get(error.parent or "", context.error)]
        bases += [f"_error_bases.{name}"] * (name in context.overlay.error_bases)
        bases += [f"builtins.{error.name}"] * is_builtin(error)
        blocks.append(Block([f"class {name}({', '.join(bases)}):"], doc, []))
    for family in dict.fromkeys(each.family for each in errors):
        kinds = {
            code: context.errors[each.name] for each in errors if each.family == family for code in each.codes
        }
        entries = ", ".join(f"{code}: {name}" for code, name in kinds.items())
        table = f"{context.private('KINDS', family)}: dict[int, type[{context.error}]] = {{{entries}}}"
        blocks.append(Block([table], "", None))
    return blocks
