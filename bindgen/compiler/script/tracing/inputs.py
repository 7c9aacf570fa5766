"""The annotations of a graph's inputs."""

import sys
from collections import deque
from collections.abc import Iterable
from functools import reduce
from operator import or_
from types import GenericAlias
from typing import Any

from bindgen.compiler.script import types as t
from bindgen.compiler.script.annotations import original, type_of_annotation
from bindgen.compiler.script.host.functions import is_open
from bindgen.compiler.script.library.declare import Unsupported

_DEEPEST = 8


def static_type(annotation: object) -> t.Type | None:
    """None unless it names one type."""
    try:
        type_ = type_of_annotation(annotation)
    except Unsupported:
        return None
    return None if is_open(type_) else type_


def annotation_of(example: Any, depth: int = 0) -> Any:
    """Raises `Unsupported` if the example does not show its type."""

    def common(items: Iterable[object]) -> Any:
        filled = [item for item in items if not (isinstance(item, list | dict | set) and not item)]
        if not filled:
            raise Unsupported(f"an empty {cls.__name__} does not show what it holds", "give a fuller example")
        found = list(dict.fromkeys(annotation_of(item, depth + 1) for item in filled))
        return Any if len([each for each in found if each is not type(None)]) > 1 else reduce(or_, found)

    cls, numpy = original(type(example)), sys.modules.get("numpy")
    if example is None and not depth:
        raise Unsupported("None does not show what else it may be", "give another example")
    if depth > _DEEPEST:
        return Any
    if numpy and isinstance(example, numpy.ndarray):
        return numpy.ndarray[GenericAlias(tuple, (int,) * example.ndim), numpy.dtype[example.dtype.type]]
    if cls is tuple:
        return GenericAlias(tuple, tuple(annotation_of(item, depth + 1) for item in example))
    if cls in (list, set, frozenset, deque):
        return GenericAlias(cls, common(example))
    return GenericAlias(dict, (common(example), common(example.values()))) if cls is dict else cls
