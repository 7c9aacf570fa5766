"""Names that the contract gives to two things."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from bindgen.contract.matching import FunctionRules
from bindgen.contract.naming import TypeNames
from bindgen.contract.rule import Misfit
from bindgen.model.api import SafeFunction
from bindgen.model.shapes import described
from bindgen.model.words import camel, kebab, snake

_STYLES: dict[str, Callable[[str], str]] = {
    "java": camel,
    "scala": camel,
    "clojure": kebab,
    "rust": snake,
    "python": snake,
}
# What generated packages already have beside their modules.
_RESERVED = ("raw", "sys", "core", "runtime", "internal")

_Rules = Mapping[str, FunctionRules]


def clashes(functions: Sequence[SafeFunction], rules: _Rules, types: TypeNames) -> Iterator[Misfit]:
    yield from _modules(functions, rules, types)
    yield from _aliases(functions, rules)
    yield from _short_forms(functions, rules)
    yield from _records(functions, rules)
    yield from _constructors(functions, rules)


def _place(function: SafeFunction) -> tuple[str | None, str | None]:
    return function.module, function.owner


def _modules(functions: Sequence[SafeFunction], rules: _Rules, types: TypeNames) -> Iterator[Misfit]:
    plain = {each.name for each in functions if not each.module and (each.also_function or not each.owner)}
    for module, function in {each.module: each for each in functions if each.module}.items():
        if module in plain or module in types or module in _RESERVED:
            cause = f"the package has something else called `{module}`"
            yield rules[function.c_name].rule.misfit("module", cause, "choose another name for one of them")


def _aliases(functions: Sequence[SafeFunction], rules: _Rules) -> Iterator[Misfit]:
    for language in sorted({language for each in functions for language, _ in each.aliases}):
        taken = {(_place(each), _STYLES[language](each.member or each.name)): each for each in functions}
        for function in functions:
            for alias in function.aliases_in(language):
                if other := taken.get((_place(function), alias)):
                    cause = f"`{alias}` is already a name of `{other.c_name}` in {language.capitalize()}"
                    yield rules[function.c_name].rule.misfit("aliases", cause, "remove the alias")
                taken[_place(function), alias] = function


def _short_forms(functions: Sequence[SafeFunction], rules: _Rules) -> Iterator[Misfit]:
    taken = {(_place(each), each.member or each.name): each for each in functions}
    for function in functions:
        long = f"{function.member or function.name}_with"
        if function.short_form and (other := taken.get((_place(function), long))):
            cause = f"the long form of `{function.c_name}` would be `{long}`, which `{other.c_name}` is"
            yield rules[function.c_name].rule.misfit("short_form", cause, "rename one of them")


def _records(functions: Sequence[SafeFunction], rules: _Rules) -> Iterator[Misfit]:
    def fields(function: SafeFunction) -> list[tuple[str, str | None, str]]:
        return [(each.label, each.python_name, described(each.shape)) for each in function.outputs]

    first: dict[str, SafeFunction] = {}
    for function in functions:
        if function.record and fields(other := first.setdefault(function.record, function)) != fields(
            function
        ):
            cause = f"`{other.c_name}` and `{function.c_name}` give different fields as `{function.record}`"
            yield rules[function.c_name].rule.misfit("record", cause, "give each a record of its own")


def _constructors(functions: Sequence[SafeFunction], rules: _Rules) -> Iterator[Misfit]:
    first: dict[str | None, SafeFunction] = {}
    for function in functions:
        if function.constructor and (other := first.setdefault(function.owner, function)) is not function:
            cause = f"`{other.c_name}` is already the constructor of {function.owner}"
            yield rules[function.c_name].rule.misfit("constructor", cause, "keep one")
