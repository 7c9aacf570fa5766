"""`[library_version]`: how a package learns that the library it loaded is older than the header."""

import re

from bindgen.contract.expressions import Scope
from bindgen.contract.rule import Rule, nearest
from bindgen.model import ctype as c
from bindgen.model.api import VersionCheck
from bindgen.model.header import Exported, Function, Header, Variable

_FORMS = (
    "name an integer variable, or a function that returns an integer or a string, "
    "or stores the version's numbers through `int *` parameters"
)


def version_check(root: Rule, header: Header) -> VersionCheck | None:
    if "library_version" not in root:
        return None
    rule = root.table("library_version")
    for key, example in (("symbol", '"foo_version"'), ("header", '"FOO_VERSION"')):
        if not rule.each(key):
            raise rule.misfit(key, f"`{key}` is missing", f"add `{key} = {example}`")
    name: str = rule["symbol"]
    declared: Function | Variable | None = header.functions.get(name) or header.variables.get(name)
    if not declared or header.lacks(declared):
        fix = nearest(name, [*header.functions, *header.variables], _FORMS)
        raise rule.misfit("symbol", f"there is no function or variable `{name}`", fix)
    if not isinstance(declared.linkage, Exported):
        cause = f"`{name}` is compiled from the header, so it cannot tell the library's version"
        raise rule.misfit("symbol", cause, "name one that the library exports")
    least = tuple(number for each in rule.each("header") for number in _numbers(rule, each, header))
    check = _check(declared, declared.linkage.symbol, least)
    if not check:
        raise rule.misfit("symbol", f"`{name}` gives no version that can be read", _FORMS)
    count = len(declared.type.params) if isinstance(declared, Function) and check.kind == "outputs" else 1
    if check.kind != "text" and len(least) != count:
        cause = f"`{name}` gives {count} number{'s' * (count > 1)}, and `header` gives {len(least)}"
        raise rule.misfit("header", cause, "list one expression for each, the most significant first")
    return check


def _numbers(rule: Rule, value: str | int, header: Header) -> list[int]:
    constant = header.constants.get(str(value))
    if constant and isinstance(constant.value, bytes):
        found = re.search(rb"\d{1,18}(\.\d{1,18})*", constant.value)
        numbers: list[int | float] = [*map(int, found[0].split(b"."))] if found else []
    else:
        numbers = [Scope(header).constant(rule, "header", value).value]
    if not numbers or not all(isinstance(each, int) and 0 <= each < 2**63 for each in numbers):
        fix = 'give a whole number that is not negative, or a string constant such as "1.2.3"'
        raise rule.misfit("header", f"`{value}` is not a version", fix)
    return [*map(int, numbers)]


def _check(declared: Function | Variable, symbol: str, least: tuple[int, ...]) -> VersionCheck | None:
    if isinstance(declared, Variable):
        size = _size(declared.type)
        return VersionCheck(symbol, "variable", size, least) if size in (4, 8) else None
    signature, result = declared.type, c.resolved(declared.type.result)
    if signature.variadic or signature.convention != "c":
        return None
    if signature.params:
        pointers = [c.resolved(each.type) for each in signature.params]
        stores = all(isinstance(each, c.Pointer) and _size(each.pointee) == 4 for each in pointers)
        ignorable = isinstance(result, c.Void | c.Pointer) or _size(result) in (4, 8)
        return (
            VersionCheck(symbol, "outputs", 4, least) if stores and ignorable and len(pointers) <= 4 else None
        )
    if isinstance(result, c.Pointer) and _size(result.pointee) == 1:
        return VersionCheck(symbol, "text", 0, least)
    return VersionCheck(symbol, "result", _size(result), least) if _size(result) in (4, 8) else None


def _size(ctype: c.CType) -> int:
    integer = c.integer_of(ctype)
    return integer.size if integer else 0
