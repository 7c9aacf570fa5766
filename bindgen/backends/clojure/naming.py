"""What each function is called, and the operators that lead to them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bindgen.backends.clojure import names
from bindgen.backends.clojure.names import Symbols, definition, docstring
from bindgen.backends.clojure.values import Values
from bindgen.model.api import SafeFunction

# The reader has other uses for the rest.
_FOLDING = ("+", "-", "*", "/")
_OPERATORS = (*_FOLDING, "**", "<", "<=", ">", ">=", "==", "!=")
_UNARY = {"+": "pos", "-": "neg"}


def symbols(functions: Sequence[SafeFunction], spaces: Mapping[str | None, Symbols]) -> list[list[str]]:
    """Each function's name and then its aliases, none of which displaces another's own name."""
    own = [spaces[each.module].claim(_plain(each)) for each in functions]
    result = []
    for function, name in zip(functions, own, strict=True):
        space, shorter = spaces[function.module], _shorter(function, name)
        first = name if shorter in space.taken else space.claim(shorter)
        aliases = (names.symbol(each, verbatim=True) for each in function.aliases_in("clojure"))
        result.append([first, *(space.claim(each) for each in aliases if each != first)])
    return result


def _plain(function: SafeFunction) -> str:
    """A name that is verbatim keeps its words, and one that is C's own its underscores too."""
    name = names.symbol(function.name, verbatim=function.verbatim)
    return name.replace("_", "-") if function.verbatim and function.name != function.c_name else name


def _shorter(function: SafeFunction, name: str) -> str:
    if function.constructor and function.owner:
        return names.symbol(function.owner)
    if function.is_property and name.startswith(("get-", "is-")):
        return names.symbol(name.partition("-")[2], verbatim=True) + "?" * name.startswith("is-")
    return name


def operators(values: Values, functions: Sequence[SafeFunction], spelled: Sequence[str]) -> Iterator[str]:
    """An operator is a function too, where it means just one."""
    meanings: dict[str | None, list[str]] = defaultdict(list)
    for function, name in zip(functions, spelled, strict=True):
        meanings[function.operator].append(name)
    for symbol in _OPERATORS:
        if len(meanings[symbol]) != 1:
            continue
        (name,), unary = meanings[symbol], meanings[_UNARY.get(symbol, "")]
        x, y, more = map(Symbols((name, *unary)).claim, ("x", "y", "more"))
        arities = [f"([{x}] ({unary[0]} {x}))"] if len(unary) == 1 else []
        arities.append(f"([{x} {y}] ({name} {x} {y}))")
        doc = f"The same as `{name}`"
        if symbol in _FOLDING:
            arities.append(f"([{x} {y} & {more}] ({values.core('reduce')} {name} ({name} {x} {y}) {more}))")
            doc += ", from left to right"
        yield definition(f"defn {symbol}", docstring(f"{doc}."), *arities)
