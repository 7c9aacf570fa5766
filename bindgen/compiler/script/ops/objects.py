"""The object that stands for an op, in compiled code and in plain Python."""

import linecache
from collections.abc import Callable, Mapping
from functools import cached_property
from inspect import Signature
from typing import Any

from bindgen.compiler.script.boundary.ops import Packed
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.host.functions import load_functions
from bindgen.compiler.script.host.program import TRACERS
from bindgen.compiler.script.operations import ops
from bindgen.compiler.script.registry import intrinsic
from bindgen.compiler.script.types import FLOAT, INT, Array, List, Type, members, union


class Op:
    """A model or a C function. Call it as a function, from plain, compiled or traced Python.

    Each has a class of its own, so that its type says which it is wherever it is kept.
    """

    __bindgen_op__: "Op"

    def __new__(cls, *_: object) -> "Op":
        own: Any = type(cls.__name__, (cls,), {"__module__": cls.__module__})
        self: Op = super().__new__(own)
        own.__bindgen_op__ = self
        return self

    def __init__(
        self,
        name: str,
        signature: Signature,
        types: Mapping[str, Type],
        result: Type,
        packed: Callable[[str], Packed],
    ) -> None:
        self.__name__, self.__signature__, self.types, self.result, self.packed = (
            name,
            signature,
            types,
            result,
            packed,
        )

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if TRACERS:
            return TRACERS[0](self, *arguments, **keywords)
        return self.__bindgen_run__(*arguments, **keywords)

    def __bindgen_run__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._compiled.__bindgen_run__(*arguments, **keywords)

    @cached_property
    def _compiled(self) -> Any:
        """A compiled function that calls it."""
        text = f"def call{self.__signature__}:\n    return _op({', '.join(self.types)})\n"
        file, names = f"<op {self.__name__} at {id(self):x}>", {"_op": self, "inf": float("inf")}
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        exec(compile(text, file, "exec"), names)
        function: Any = names["call"]
        function.__qualname__ = self.__name__
        types = {name: union(type_, *map(_listed, members(type_))) for name, type_ in self.types.items()}
        return load_functions([Request("call", function, types=types)])[0]

    def __bytes__(self) -> bytes:
        """Its saved state. What it needs is among the bundle's files."""
        return b""

    def __deepcopy__(self, _: object) -> "Op":
        return self

    def __repr__(self) -> str:
        parameters = ", ".join(f"{name}: {type_}" for name, type_ in self.types.items())
        return f"<op {self.__name__}({parameters}) -> {self.result}>"


# For one that is not a constant, such as an attribute.
intrinsic(Op.__call__)(ops.call)


def _listed(type_: Type) -> Type:
    """A list of numbers may stand for an array of one axis."""
    if isinstance(type_, Array) and type_.rank == 1 and type_.dtype != "bool":
        return List(FLOAT if str(type_.dtype).startswith("float") else INT)
    return type_
