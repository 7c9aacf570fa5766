"""Matching a call's arguments with a function's parameters."""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature

from bindgen.compiler.script import calls
from bindgen.compiler.script.conversions import item_of
from bindgen.compiler.script.dispatch import Choice
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.library import objects
from bindgen.compiler.script.operations import building, comparisons, subscripts
from bindgen.compiler.script.problems import Mismatch
from bindgen.compiler.script.values import NOTHING, SLICE, Spread, Value, number

# The key of the argument that follows `**`.
MORE = "**"

Default = Callable[[Parameter], Value]


def bind(
    f: Frame,
    name: str,
    signature: Signature,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    default: Default,
) -> dict[str, Value]:
    """A value for each parameter: for `*args` a tuple, and for `**kwargs` a dict."""
    keywords = dict(keywords)
    found: dict[str, Value] = {}
    more = keywords.pop(MORE, None)
    parameters = list(signature.parameters.values())
    if any(isinstance(each, Spread) for each in arguments):
        arguments, found = _spread(f, name, parameters, arguments, keywords, default)
    try:
        bound = (signature.bind_partial if more else signature.bind)(*arguments, **keywords).arguments
    except TypeError as error:
        raise Mismatch(f"{name}(): {error}") from None
    rest = more and calls.use(f, dict, Value(more.type, more.code))
    for each in parameters:
        if each.name in found:
            continue
        if each.kind is each.VAR_POSITIONAL:
            found[each.name] = building.tuple_of(f, bound.get(each.name, ()))
        elif each.kind is each.VAR_KEYWORD:
            pairs = [
                (f.program.constants.text(key), value) for key, value in bound.get(each.name, {}).items()
            ]
            found[each.name] = (
                calls.method(f, building.dict_of(f, pairs), "__or__", rest)
                if rest
                else building.dict_of(f, pairs)
            )
            rest = None
        elif each.name in bound:
            found[each.name] = bound[each.name]
        else:
            found[each.name] = _from_mapping(f, name, rest, each, default) if rest else default(each)
    if rest:
        calls.use(f, objects.refuse_keywords, f.program.constants.text(name), rest)
    return {each.name: found[each.name] for each in parameters}


def _spread(
    f: Frame,
    name: str,
    parameters: list[Parameter],
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    default: Default,
) -> tuple[list[Value], dict[str, Value]]:
    """Takes as many items as the parameters need, and gives `*args` the rest."""
    first = next(at for at, each in enumerate(arguments) if isinstance(each, Spread))
    open_ = [
        each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD and each.name not in keywords
    ][first:]
    rest = next((each.name for each in parameters if each.kind is each.VAR_POSITIONAL), None)
    start = min(first, sum(each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters))
    items = building.list_of(f, arguments[start:])
    size, least = f"PY_LIST_OF({items})->size", sum(each.default is each.empty for each in open_)
    wrong = f"{size} < {least}" + f" || {size} > {len(open_)}" * (not rest)
    f.require(wrong, TypeError, f"{name}() is given the wrong number of arguments")

    def taken(at: int) -> Value:
        if at < least:
            return item_of(f, items, at)
        choice = Choice(f, exact=True)
        choice.option(f"{size} > {at}", lambda: item_of(f, items, at))
        choice.option("true", lambda: default(open_[at]))
        return choice.value()

    given = [*arguments[:start], *map(taken, range(len(open_)))]
    if not rest:
        return given, {}
    others = Value(SLICE, "", parts=(number(len(open_)), NOTHING, NOTHING))
    return given, {rest: calls.use(f, tuple, subscripts.get(f, items, others))}


def _from_mapping(f: Frame, name: str, mapping: Value, parameter: Parameter, default: Default) -> Value:
    key, choice = f.program.constants.text(parameter.name), Choice(f, exact=True)
    choice.option(comparisons.contains(f, mapping, key).code, lambda: calls.method(f, mapping, "pop", key))
    missing = f"{name}() missing 1 required argument: '{parameter.name}'"
    choice.option(
        "true",
        lambda: f.throw(TypeError, missing) if parameter.default is parameter.empty else default(parameter),
    )
    return choice.value()
