"""A contract's expressions, as C in an op's glue."""

from bindgen.compiler.script.library.declare import Unsupported
from bindgen.lower.shim import declaration
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model.header import Compiled, Header, Instance

_CHECKED = {"+": "+", "-": "-", "*": "*", "/": "/", "%": "%", "<<": "<", ">>": ">"}

PLAIN_C = "call it from a C function of your own that takes and gives numbers, strings and buffers"


def local(name: str, role: str = "c") -> str:
    """`c` is the value that C sees, `m` the memory that it points to, and `held` a reference to release."""
    return f"{role}_{name.replace('-', '__')}"


def is_address(ctype: c.CType | None) -> bool:
    return ctype is not None and isinstance(c.resolved(ctype), c.Pointer | c.Array | c.RecordType)


class Expressions:
    def __init__(self, header: Header) -> None:
        self.header = header

    def declared(self, ctype: c.CType, name: str) -> str:
        return declaration(ctype, name, self.header)

    def callee(self, name: str) -> str:
        linkage = self.header.functions[name].linkage
        return (
            linkage.callee
            if isinstance(linkage, Compiled)
            else linkage.of
            if isinstance(linkage, Instance)
            else name
        )

    def as_type(self, expr: e.Expr, ctype: c.CType) -> str:
        """As a C cast would convert it."""
        if is_address(ctype):
            return f"(void *)(uintptr_t){self.value(expr)}"
        return f"({self.declared(ctype, '')}){self.value(expr)}"

    def whole(self, expr: e.Expr) -> str:
        return f"(py_wide){'(uintptr_t)' * is_address(e.type_of(expr))}{self.value(expr)}"

    def value(self, expr: e.Expr) -> str:
        """In its own C type, if it comes straight from C."""
        match expr:
            case e.Number(value):
                return (
                    f"({value!r})"
                    if isinstance(value, float)
                    else f"({'-' * (value < 0)}(py_wide){abs(value)}ULL)"
                )
            case e.Raw(e.DATA_FOLDER):
                raise Unsupported("it is given a folder of data files", PLAIN_C)
            case e.Raw(name):
                return local(name)
            case e.Length(name):
                return f"py_lent_length({local(name, 'held')})"
            case e.Dimension(name, axis):
                return f"PY_SHAPE({local(name, 'held')})[{axis}]"
            case e.Load(address, ctype):
                return f"(*(__typeof__({self.declared(ctype, '')}) *)(uintptr_t){self.value(address)})"
            case e.Member(base, record, field):
                pointer = f"(({self.header.records[record].spelling} *)(uintptr_t){self.value(base)})"
                within = "&" * isinstance(c.resolved(field.type), c.RecordType)
                return f"({pointer} != NULL ? {within}{pointer}->{field.name} : 0)"
            case e.Call(function, arguments):
                parameters = self.header.functions[function].type.params
                given = (self.as_type(each, p.type) for each, p in zip(arguments, parameters, strict=True))
                return f"{self.callee(function)}({', '.join(given)})"
            case e.Unary(operator, operand):
                return f"({operator}{self.whole(operand)})"
            case e.Binary(operator, left, right) if operator in _CHECKED:
                return f"py_wide_apply(cx, '{_CHECKED[operator]}', {self.whole(left)}, {self.whole(right)})"
            case e.Binary(operator, left, right):
                return f"({self.whole(left)} {operator} {self.whole(right)})"
            case e.Conditional(condition, then, otherwise):
                return f"({self.whole(condition)} ? {self.whole(then)} : {self.whole(otherwise)})"
        raise Unsupported("it depends on a handle", PLAIN_C)
