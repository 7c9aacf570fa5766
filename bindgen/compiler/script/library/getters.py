"""`operator.itemgetter` and `attrgetter`. Each becomes a function that has its keys as constants."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from bindgen.compiler.script.library.declare import UNKNOWN, Call, Unsupported, folds, implements, snapshot

Getter = Callable[[Any], Any]


def _item(key: Any) -> Getter:
    def item(owner: Any) -> Any:
        return owner[key]

    return item


def _attribute(path: str) -> Getter:
    before, _, name = path.rpartition(".")
    holder = _attribute(before) if before else itself

    def attribute(owner: Any) -> Any:
        return getattr(holder(owner), name)

    return attribute


def itself(value: Any) -> Any:
    return value


def _all(getters: list[Getter]) -> Getter:
    last, before = getters[-1], _all(getters[:-1]) if getters[1:] else _none

    def several(owner: Any) -> Any:
        return (*before(owner), last(owner))

    return several


def _none(_: Any) -> Any:
    return ()


@cache
def _getter(make: Callable[[Any], Getter], *keys: Any) -> Getter:
    return make(keys[0]) if len(keys) == 1 else _all(list(map(make, keys)))


@snapshot(operator.itemgetter, operator.attrgetter)
def _saved(live: Any) -> Getter:
    return _getter(_item if isinstance(live, operator.itemgetter) else _attribute, *live.__reduce__()[1])


@folds(operator.itemgetter)
def _known_items(first: object, /, *more: object) -> Call | None:
    return None if UNKNOWN in (first, *more) else Call(itself, _getter(_item, first, *more))


@folds(operator.attrgetter)
def _known_attributes(*names: object) -> Call:
    if not names or not all(isinstance(name, str) for name in names):
        raise Unsupported("attrgetter is given a name that is not a constant", "use a lambda")
    return Call(itself, _getter(_attribute, *names))


@implements(operator.itemgetter)
def item_getter(key: Any, /) -> Any:
    return lambda owner: owner[key]


@implements(operator.itemgetter)
def items_getter(first: Any, second: Any, /, *more: Any) -> Any:
    return lambda owner: tuple([owner[key] for key in (first, second, *more)])


@cache
def _caller(name: str, *arguments: Any) -> Getter:
    return lambda owner: getattr(owner, name)(*arguments)


@snapshot(operator.methodcaller)
def _saved_caller(live: Any) -> Getter:
    make, arguments = live.__reduce__()
    if make is not operator.methodcaller:
        raise Unsupported("methodcaller is given keywords", "use a lambda")
    try:
        return _caller(*arguments)
    except TypeError:
        raise Unsupported("methodcaller is given a container", "use a lambda") from None


@folds(operator.methodcaller)
def _known_caller(name: Any, /, *arguments: object) -> Call:
    if UNKNOWN in (name, *arguments):
        raise Unsupported("methodcaller is given what is not a constant", "use a lambda")
    return Call(itself, operator.methodcaller(name, *arguments))
