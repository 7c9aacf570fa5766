"""How C's types and names are spelled in `sys`."""

from bindgen.backends.rust.names import Namespace, string
from bindgen.lower import abi
from bindgen.model import ctype as c
from bindgen.model.header import Declaration, Header

FFI_INTEGERS = {
    "char": "c_char",
    "signed char": "c_schar",
    "unsigned char": "c_uchar",
    "short": "c_short",
    "unsigned short": "c_ushort",
    "int": "c_int",
    "unsigned int": "c_uint",
    "long": "c_long",
    "unsigned long": "c_ulong",
    "long long": "c_longlong",
    "unsigned long long": "c_ulonglong",
}
_POINTER_SIZED = {"size_t", "uintptr_t", "ssize_t", "intptr_t", "ptrdiff_t"}
_EXACT = {f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_RESERVED = (
    *FFI_INTEGERS.values(),
    *(f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, 128, "size")),
    *("bool", "char", "str", "f32", "f64", "c_void", "CStr", "Option", "Default", "std", "support"),
    *("types", "constants", "functions", "variables", "loader"),
)


def primitive(ctype: c.CType) -> str | None:
    """The primitive behind a number or `bool`, where Rust has one."""
    match c.resolved(ctype):
        case c.Bool():
            return "bool"
        case c.Float(name, size) if name in ("float", "double", "long double") and size <= 8:
            return f"f{8 * size}"
    if integer := c.integer_of(ctype):
        sized = _POINTER_SIZED.intersection((integer.name, *c.alias_names(ctype)))
        return ("i" if integer.signed else "u") + ("size" if sized else str(8 * integer.size))
    return None


def deprecation(declaration: Declaration | str | None) -> list[str]:
    note = declaration.deprecated if isinstance(declaration, Declaration) else declaration
    if note is None:
        return []
    return [f"#[deprecated(note = {string(note)})]" if note else "#[deprecated]"]


class Types:
    """The names that `sys` gives to a header's declarations."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.namespace = Namespace(_RESERVED)
        self.typedefs: dict[str, str] = {}
        for name, typedef in header.typedefs.items():
            alias, plain = c.Alias(name, typedef.type), c.resolved(typedef.type)
            names_its_tag = isinstance(plain, c.RecordType | c.EnumType) and plain.name == name
            if not names_its_tag and not self._standard(alias):
                self.typedefs[name] = self.namespace.claim(name)
        self.tags = {name: self.namespace.claim(name) for name in (*header.records, *header.enums)}
        values = Namespace()
        self.functions = {name: values.claim(name) for name in header.functions}
        self.variables = {name: values.claim(name) for name in header.variables}
        self.constants = {name: values.claim(name) for name in header.constants}

    @staticmethod
    def _standard(alias: c.Alias) -> str | None:
        return primitive(alias) if alias.name in _POINTER_SIZED or alias.name in _EXACT else None

    def spell(self, ctype: c.CType, prefix: str = "", *, exact: bool = False) -> str:
        """The Rust type, with `prefix` before names of `sys`. `exact` leaves out every alias."""
        if exact and (number := primitive(ctype)):
            return number
        match ctype:
            case c.Alias(name, target):
                if name in self.typedefs and not exact and not self.header.is_borrowed(ctype):
                    return prefix + self.typedefs[name]
                return self._standard(ctype) or self.spell(target, prefix, exact=exact)
            case c.Void():
                return "c_void"
            case c.Int(name) if name in FFI_INTEGERS and not self.header.is_borrowed(ctype):
                return FFI_INTEGERS[name]
            case c.RecordType(name) | c.EnumType(name) if name in self.tags:
                return prefix + self.tags[name]
            case c.Pointer(pointee, const):
                if isinstance(c.resolved(pointee), c.FunctionType):
                    return self.spell(pointee, prefix, exact=exact)
                return f"*{'const' if const else 'mut'} {self.spell(pointee, prefix, exact=exact)}"
            case c.Array(element, count):
                return f"[{self.spell(element, prefix, exact=exact)}; {count or 0}]"
            case c.FunctionType():
                if not self.callable(ctype):
                    return "*mut c_void"
                return f"Option<{self.pointer_to(ctype, prefix, exact=exact)}>"
            case c.Complex(part):
                return f"{prefix}support::Complex<{self.spell(part, prefix)}>"
        if number := primitive(ctype):
            return number
        align = self.align_of(ctype)
        unit = f"u{8 * align}" if align <= 16 else f"{prefix}support::Align{align}"
        return f"{prefix}support::Opaque<{unit}, {self.header.size_of(ctype)}>"

    def align_of(self, ctype: c.CType) -> int:
        """The alignment of the Rust type, which an alias cannot change as a typedef can."""
        plain = c.resolved(ctype)
        return self.align_of(plain.element) if isinstance(plain, c.Array) else self.header.align_of(plain)

    def pointer_to(self, signature: c.FunctionType, prefix: str = "", *, exact: bool = False) -> str:
        params = [self.spell(abi.as_parameter(each.type), prefix, exact=exact) for each in signature.params]
        listed = ", ".join(params + ["..."] * signature.variadic)
        return f'unsafe extern "C" fn({listed}){self.returns(signature.result, prefix, exact=exact)}'

    def returns(self, result: c.CType, prefix: str = "", *, exact: bool = False) -> str:
        void = isinstance(c.resolved(result), c.Void)
        return "" if void else f" -> {self.spell(result, prefix, exact=exact)}"

    def callable(self, signature: c.FunctionType) -> bool:
        """Whether rustc makes this call as C does. A pointer to any other function is only an address."""
        passed = [signature.result, *(abi.as_parameter(each.type) for each in signature.params)]
        return signature.convention == "c" and all(map(self._passes, passed))

    def _passes(self, ctype: c.CType) -> bool:
        plain = c.resolved(ctype)
        if isinstance(plain, c.Array):
            return self._passes(plain.element)
        if isinstance(plain, c.RecordType) and (record := self.header.records[plain.name]).union:
            fields = record.layout.fields if record.layout else ()
            natural = max((self.align_of(each.type) for each in fields), default=0)
            return natural == self.header.align_of(plain) and all(
                each.bit_width is None and self._passes(each.type) for each in fields
            )
        return isinstance(plain, c.Void) or abi.is_scalar(plain) or abi.is_plain_struct(plain, self.header)

    def is_function(self, ctype: c.CType) -> bool:
        """Whether the type is spelled as an `Option` of a function."""
        signature = c.callee_of(ctype)
        return signature is not None and self.callable(signature)
