"""What an op, which is a model or a C function of the user's, adds to a bundle.

Each of `Compiled.ops` is an `Op`, and is also the value of a constant, whose type is an `Opaque` with the
descriptor `py_op_type` of `op.h`. Whoever loads the state then calls each op's `opener` on that constant.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol, cast

from bindgen.compiler.script.compiled import Compiled


@dataclass(frozen=True)
class Packed:
    """`glue` is one C file, which may include the runtime's headers and `files`. It defines the `py_opener`
    that is called `opener`. In a bundle, its names that start with `py_` gain a prefix as the runtime's do.

    `files` are written as they are, by their paths in the bundle. Of them, `sources` are compiled, as C or as
    C++ by their suffix, and `data` lie in the folder that the opener is given. `link` names libraries.
    """

    glue: str
    opener: str
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    data: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    link: tuple[str, ...] = ()


class Op(Protocol):
    def packed(self, name: str) -> Packed:
        """The symbols and paths that it makes up start with `name`. Two ops may give the very same file."""
        ...


def packed_ops(compiled: Compiled, name: str) -> Iterator[tuple[int, Packed]]:
    """Each op's slot among the globals, and its files."""
    slots = {id(constant.value): slot for slot, constant in enumerate(compiled.constants)}
    for number, op in enumerate(compiled.ops):
        yield slots[id(op)], cast("Op", op).packed(f"{name}_op{number}")
