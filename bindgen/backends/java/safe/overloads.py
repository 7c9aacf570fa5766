"""Which overloads a function has. Their number grows with its parameters, and not with their combinations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

from bindgen.backends.java.safe.names import Namespace
from bindgen.backends.java.safe.surface import Method, Parameter
from bindgen.backends.java.safe.types import BOOLEAN, JavaType

# With more parameters that convert, an overload takes numbers for all of them or for none.
_MOST_MIXED = 2
_BOXES = ("Byte", "Short", "Integer", "Long", "Float", "Double")


class Form(Enum):
    """How an overload takes one parameter."""

    PLAIN = auto()
    BUFFER = auto()
    SINGLE = auto()  # a primitive, for a list or a box
    SPREAD = auto()  # with `...`
    SEVERAL = auto()  # one primitive, and more with `...`
    NUMBER = auto()  # a primitive, for a handle


@dataclass(frozen=True, slots=True)
class Taken:
    parameter: Parameter
    form: Form
    type: JavaType
    more: str = ""

    @property
    def declared(self) -> str:
        if self.form is Form.SEVERAL:
            return f"{self.type} {self.parameter.name}, {self.type}... {self.more}"
        return f"{self.type}{'...' if self.form is Form.SPREAD else ''} {self.parameter.name}"


@dataclass(frozen=True, slots=True)
class Overload:
    """The method's first parameters, each in some form."""

    method: Method
    taken: tuple[Taken, ...]

    @property
    def omitted(self) -> Sequence[Parameter]:
        return self.method.parameters[len(self.taken) :]

    @property
    def is_full(self) -> bool:
        """Whether it has the signature that the body needs."""
        return not self.omitted and all(
            each.form is (Form.BUFFER if each.parameter.buffer else Form.PLAIN)
            or (each.form is Form.SPREAD and each.parameter.type.is_array)
            for each in self.taken
        )

    def has(self, form: Form) -> bool:
        return any(each.form is form for each in self.taken)

    def declared(self, *first: str) -> str:
        return ", ".join([*first, *(each.declared for each in self.taken)])


def full(method: Method) -> Overload:
    return Overload(method, tuple(map(_buffered, method.parameters)))


def overloads(method: Method) -> Iterator[Overload]:
    for count in range(len(method.parameters), method.required - 1, -1):
        parameters = method.parameters[:count]
        found: dict[tuple[str, ...], Overload] = {}
        for numbers, others in product(_numbers(parameters), _others(method, parameters)):
            taken = tuple(numbers.get(each.parameter.name, each) for each in others)
            found.setdefault(tuple(each.declared for each in taken), Overload(method, taken))
        yield from found.values()


def _plain(parameter: Parameter) -> Taken:
    return Taken(parameter, Form.PLAIN, parameter.type)


def _buffered(parameter: Parameter) -> Taken:
    return Taken(parameter, Form.BUFFER, parameter.buffer) if parameter.buffer else _plain(parameter)


def _others(method: Method, parameters: Sequence[Parameter]) -> Iterator[list[Taken]]:
    """Every parameter plain; then buffers for all arrays; then single numbers wherever those will do."""
    for form in (_plain, _buffered, lambda each: _single(method, each, len(parameters))):
        taken = [form(each) for each in parameters]
        if not (taken and (item := parameters[-1].item)):
            yield _several(method, taken)
            continue
        # `long...` is the array's own overload, and takes a single number too.
        if not parameters[-1].type.is_array:
            yield taken
        yield [*taken[:-1], Taken(parameters[-1], Form.SPREAD, item)]


def _single(method: Method, parameter: Parameter, count: int) -> Taken:
    index = method.parameters.index(parameter)
    following = [each.type for each in method.parameters[index + 1 : count]]
    if parameter.type.is_array and following[:1] == [BOOLEAN.boxed]:
        return _plain(parameter)  # JPype could not tell `reshape(2, 3)` from `reshape(long, Boolean)`.
    if parameter.item and method.required <= index + 1 and _takes_number(method, index + 1):
        return _plain(parameter)
    return Taken(parameter, Form.SINGLE, parameter.single) if parameter.single else _plain(parameter)


def _several(method: Method, taken: list[Taken]) -> list[Taken]:
    """A list that is last, and the only one, takes any count of single numbers: `zeros(2, 3)`."""
    lists = [each for each in taken if each.form is Form.SINGLE and each.parameter.type.is_array]
    if not lists or lists[0] is not taken[-1] or _takes_number(method, len(taken)):
        return taken
    more = Namespace(each.name for each in method.parameters).fresh("more")
    return [*taken[:-1], Taken(lists[0].parameter, Form.SEVERAL, lists[0].type, more)]


def _takes_number(method: Method, index: int) -> bool:
    """If so, `...` before it would mislead: for `f(2, 3)`, Java prefers `f(long, double)` to `f(long...)`."""
    return any(
        each.numbers or each.single or each.type.boxed.name in _BOXES
        for each in method.parameters[index : index + 1]
    )


def _numbers(parameters: Sequence[Parameter]) -> Iterator[dict[str, Taken]]:
    """The parameters that are numbers of one kind, by name: none, all that convert, or one of them."""
    yield {}
    converting = [each for each in parameters if each.numbers]
    kinds = list(dict.fromkeys(kind for each in converting for kind in each.numbers))
    # Beside `long`, `boolean` would make every integer ambiguous for a caller from Python, through JPype.
    for kind in [each for each in kinds if each != BOOLEAN] or kinds:
        taken = {each.name: Taken(each, Form.NUMBER, kind) for each in converting if kind in each.numbers}
        yield taken
        if len(converting) <= _MOST_MIXED:
            yield from ({name: each} for name, each in taken.items())
