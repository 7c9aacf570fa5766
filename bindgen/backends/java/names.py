"""Java's identifiers and literals, and what the raw layer calls each C name.

A C name is kept unless Java or the raw layer needs it, and then it gains an underscore. So does a name
that differs from such a word only by trailing underscores, which keeps distinct names distinct.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bindgen.model import ctype as c
from bindgen.model.header import Header

KEYWORDS = frozenset(
    """abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new
    null package private protected public return short static strictfp super switch synchronized this throw
    throws transient true try void volatile while""".split()  # noqa: SIM905
)
OBJECT_METHODS = frozenset(
    ("clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait")
)
RESTRICTED_TYPE_NAMES = frozenset(("permits", "record", "sealed", "var", "yield"))

# The classes that generated raw code names. A class or variable called the same would hide one.
_USED_CLASSES = frozenset(
    """Allocator BigInteger Bits C Callback Deprecated Double Float FunctionalInterface Link Long Math Memory
    MethodHandle MethodHandles Object Objects StandardCharsets String Struct SuppressWarnings Throwable Upcall
    AutoCloseable Byte Class IllegalArgumentException IllegalStateException NullPointerException
    OutOfMemoryError Override Runnable Short""".split()  # noqa: SIM905
)
_VARIABLES = KEYWORDS | _USED_CLASSES
_METHODS = KEYWORDS | OBJECT_METHODS | {"yield"}
_ACCESSORS = _METHODS | {"address", "allocate", "allocateArray", "element"}
_CLASSES = _VARIABLES | RESTRICTED_TYPE_NAMES | {"java"}

_NOT_ASCII_WORD = re.compile(r"[^A-Za-z0-9_]")
_NOT_PLAIN_TEXT = re.compile(r'[^ -~]|["\\]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def _unicode_escape(character: str) -> str:
    units = character.encode("utf-16-be", "surrogatepass").hex()
    return "".join(f"\\u{units[start : start + 4]}" for start in range(0, len(units), 4))


def identifier(name: str, reserved: frozenset[str] = KEYWORDS) -> str:
    """The name as a Java identifier that is none of `reserved`."""
    stem = name.rstrip("_")
    if not stem or stem in reserved:
        return f"{name}_"
    return _NOT_ASCII_WORD.sub(lambda found: found[0] if found[0].isalpha() else f"${ord(found[0]):x}", name)


def string_literal(text: str) -> str:
    """The text in quotes, in ASCII."""
    return '"' + _NOT_PLAIN_TEXT.sub(lambda m: _ESCAPES.get(m[0]) or _unicode_escape(m[0]), text) + '"'


def raw_function(name: str) -> str:
    """The method of `C` that calls a function or reads a global."""
    return identifier(name, _METHODS)


def raw_constant(name: str) -> str:
    """The field of `C`. Parameters are named the same way."""
    return identifier(name, _VARIABLES)


def raw_field(name: str) -> str:
    """The accessor of a struct's member in its view class."""
    return identifier(name, _ACCESSORS)


def raw_offset(name: str) -> str:
    """The constant of a view class that holds a member's offset in bytes."""
    return identifier(f"OFFSET_{name}")


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, each with as many underscores added as it takes to be new."""
    seen, result = set(taken), []
    for name in names:
        while name in seen:
            name += "_"
        seen.add(name)
        result.append(name)
    return result


@dataclass(frozen=True, slots=True)
class PointerClass:
    """A function-pointer type. `origin` says, in C's terms, what has this type."""

    name: str
    signature: c.FunctionType
    origin: str
    doc: str = ""


class RawClasses:
    """The classes of the raw package, named so that their files differ on any file system.

    `records` has the view class of each defined struct and union, and `aliases` the subclass for each
    typedef that gives one another name. A function-pointer type is named by its typedef, and without one
    as `function_parameter`, `function_result` or `struct_member`.
    """

    def __init__(self, header: Header) -> None:
        self._taken = {name.casefold() for name in ("Allocator", "C", "Memory", "Struct")}
        self.records = {name: self._claim(name) for name, each in header.records.items() if each.layout}
        self.aliases: dict[str, str] = {}
        self.pointers: list[PointerClass] = []
        for name, typedef in header.typedefs.items():
            target = c.resolved(typedef.type)
            if isinstance(target, c.RecordType) and target.name in self.records and target.name != name:
                self.aliases[name] = self._claim(name)
            elif signature := target if isinstance(target, c.FunctionType) else c.callee_of(target):
                self.pointers.append(PointerClass(self._claim(name), signature, name, typedef.doc))
        for pointer in list(self.pointers):
            self._add_signature(pointer.origin, pointer.signature)
        for name, function in header.functions.items():
            self._add_signature(name, function.type)
        for name, variable in header.variables.items():
            self._add_unnamed(name, name, variable.type)
        for name, record in header.records.items():
            for member in header.members(record):
                self._add_unnamed(f"{name}_{member.name}", f"{name}.{member.name}", member.type)

    def _claim(self, wanted: str) -> str:
        name = identifier(wanted, _CLASSES)
        # C1, C2 and so on hold what does not fit in C.
        while name.casefold() in self._taken or re.fullmatch(r"[Cc]\d+", name):
            name += "_"
        self._taken.add(name.casefold())
        return name

    def _add_signature(self, owner: str, signature: c.FunctionType) -> None:
        self._add_unnamed(f"{owner}_result", f"the result of {owner}", signature.result)
        for index, param in enumerate(signature.params):
            name = param.name or f"arg{index}"
            self._add_unnamed(f"{owner}_{name}", f"{name} of {owner}", param.type)

    def _add_unnamed(self, name: str, origin: str, ctype: c.CType) -> None:
        while isinstance(ctype, c.Pointer | c.Array):
            ctype = ctype.pointee if isinstance(ctype, c.Pointer) else ctype.element
        if isinstance(ctype, c.FunctionType):
            self.pointers.append(PointerClass(self._claim(name), ctype, origin))
            self._add_signature(name, ctype)
