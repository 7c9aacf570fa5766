"""C types as the text that the runtime's `ffi` reads."""

from collections.abc import Iterator

from bindgen.backends.python.source import literal
from bindgen.lower import abi
from bindgen.model import ctype as c
from bindgen.model.header import Header

# cffi gives these as text, where their typedefs would give numbers.
CHARACTERS = ("wchar_t", "char16_t", "char32_t")
FLOATS = ("float", "double", "long double")


def record_name(header: Header, name: str) -> str:
    return f"{'union' if header.records[name].union else 'struct'} {name}"


class Speller:
    """Spells types, and remembers the typedefs that it has used. What cffi lacks is an array of bytes."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self._aliases = {name: each.type for name, each in header.typedefs.items() if name not in CHARACTERS}
        self._pending = list(self._aliases)

    def spell(self, ctype: c.CType, inner: str = "") -> str:
        match ctype:
            case c.Alias(target=target) if self.header.is_borrowed(ctype):
                return self.spell(target, inner)
            case c.Pointer(pointee, const):
                plain = c.resolved(pointee)
                if isinstance(plain, c.FunctionType) and abi.obstacle(plain, self.header):
                    return f"void *{inner}"
                text = self.spell(pointee, f"*{inner}")
                return (
                    f"const {text}" if const and not isinstance(pointee, c.Pointer | c.FunctionType) else text
                )
            case c.Array(element, count):
                return self.spell(element, f"{_bound(inner)}[{'' if count is None else count}]")
            case c.FunctionType(result, params, variadic):
                types = [self.spell(abi.as_parameter(param.type)) for param in params] + ["..."] * variadic
                return self.spell(result, f"{_bound(inner)}({', '.join(types) or 'void'})")
        if base := self._base(ctype):
            return f"{base} {inner}" if inner.startswith(("*", "(*")) else base + inner
        return self.spell(c.Array(c.Int("unsigned char", 1, False), self.header.size_of(ctype)), inner)

    def typedefs(self) -> Iterator[tuple[str, str]]:
        """Call this last: spelling anything else can add to them."""
        for name in self._pending:
            target = self._aliases[name]
            plain = c.resolved(target)
            uncallable = isinstance(plain, c.FunctionType) and abi.obstacle(plain, self.header)
            yield name, literal("void" if uncallable else self.spell(target))

    def _base(self, ctype: c.CType) -> str | None:
        match ctype:
            case c.Alias(name, target):
                if name not in self._aliases and name not in CHARACTERS:
                    self._aliases[name] = target
                    self._pending.append(name)
                return name
            case c.Void():
                return "void"
            case c.Bool():
                return "_Bool"
            case c.Int(_, size, signed) if self.header.is_borrowed(ctype):
                return f"{'' if signed else 'u'}int{8 * size}_t"
            case c.Int(name, size) if size <= 8 or name.endswith("__int128"):
                return name
            case c.Float(name) if name in FLOATS:
                return name
            case c.Complex(c.Float(name)) if name in ("float", "double"):
                return f"{name} _Complex"
            case c.EnumType(name, integer):
                return (
                    f"enum {name}" if name in self.header.enums and integer.size <= 8 else self._base(integer)
                )
            case c.RecordType(name):
                return record_name(self.header, name)
        return None


def _bound(inner: str) -> str:
    return f"({inner})" if inner.startswith("*") else inner
