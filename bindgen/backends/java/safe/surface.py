"""The names and types of the safe layer's public API, for this backend and for those that wrap it.

* A handle class extends `Handle`. A function with no owner is a static method of `library_class`.
* An enum is a final class with a constant a member, `long value()`, `isKnown()` and `of(long)`. A flag set
  has `value()`, `of(long)`, `of(flags...)`, `none()`, `or`, `and`, `without`, `contains` and `isEmpty()`.
* A struct is a record of `fields`. Options have `defaults()`, and a `wither` for each field.
* A variant is a sealed interface, with a nested record for each of `cases`, whose data is `value()`.
* A callback is an interface with one method, `call`. Several results are its nested record `Result`.
* `exception` is unchecked and has `long code()`. Each of `errors` extends it.
"""

from collections import defaultdict
from dataclasses import dataclass

from bindgen.backends.java.safe import names
from bindgen.backends.java.safe.names import ClassNames, Namespace, identifier, member_name
from bindgen.backends.java.safe.types import BOOLEAN, VOID, JavaType, Types, buffer_of, jdk
from bindgen.lower import Plan
from bindgen.lower.steps import CallSteps
from bindgen.model import words
from bindgen.model.api import CallbackDef, EnumDef, SafeFunction, StructDef, VariantDef
from bindgen.model.shapes import Shape
from bindgen.model.slots import Input


@dataclass(frozen=True, slots=True)
class Parameter:
    """`buffer` replaces `type` in a second overload, in which every array that has one is a buffer."""

    input: Input
    name: str
    type: JavaType
    buffer: JavaType | None


@dataclass(frozen=True, slots=True)
class Component:
    """A record's component, or a callback's parameter."""

    name: str
    type: JavaType
    shape: Shape
    doc: str = ""
    wither: str = ""


@dataclass(frozen=True, slots=True)
class Method:
    """`owner.name(parameters)`, which leave out the receiver. Each overload takes at least `required`.

    `factory` is its name as a method of `Manager`, if it is one. `components` are those of its result record.
    """

    steps: CallSteps
    owner: str
    name: str
    static: bool
    parameters: tuple[Parameter, ...]
    required: int
    result: JavaType
    components: tuple[Component, ...]
    factory: str | None

    @property
    def function(self) -> SafeFunction:
        return self.steps.function


@dataclass(frozen=True, slots=True)
class Signature:
    """A callback's `call`. `components` are those of its `Result`, if it returns several values."""

    parameters: tuple[Component, ...]
    result: JavaType
    components: tuple[Component, ...]


class Surface:
    """Every public name of one package. `errors` gives the class of each `ErrorDef`'s name."""

    def __init__(self, plan: Plan) -> None:
        api = self.api = plan.api
        self.package = api.library.names.java_package
        title = identifier(words.pascal(api.library.name))
        space = ClassNames(title)
        self.exception = space.claim(f"{title}Exception")
        declared = [*api.handles, *api.enums, *api.variants, *api.callbacks]
        declared += [name for name, each in api.structs.items() if not each.transparent]
        declared += [call.function.record for call in plan.calls if call.function.record]
        # Names that are free go first, so that a renamed type never displaces one.
        ranked = sorted(dict.fromkeys(declared), key=lambda name: not space.is_free(name))
        self.types = Types(api, self.package, {name: space.claim(name) for name in ranked})
        self.library_class = space.claim(title if space.is_free(title) else f"{title}Library")
        kinds = dict.fromkeys(each.name for each in api.errors)
        self.errors = {name: space.claim(f"{name}Exception") for name in kinds}
        self._members: dict[str | None, Namespace] = defaultdict(lambda: Namespace(names.HANDLE_METHODS))
        self._members[None] = Namespace(names.OBJECT_METHODS)
        self._factories = Namespace(names.MANAGER_METHODS)
        self.methods = tuple(map(self._method, plan.calls))

    def fields(self, struct: StructDef) -> tuple[Component, ...]:
        space = Namespace(names.OBJECT_METHODS | {"defaults"})
        claimed = [space.claim(member_name(field.label)) for field in struct.fields]
        return tuple(
            Component(
                name,
                self.types.value(field.shape),
                field.shape,
                field.doc,
                space.claim(f"with{words.pascal(field.label)}") if is_options(struct) else "",
            )
            for name, field in zip(claimed, struct.fields, strict=True)
        )

    def constants(self, enum: EnumDef) -> tuple[str, ...]:
        """The name of each member."""
        space = Namespace()
        return tuple(space.claim(identifier(member.label.upper())) for member in enum.members)

    def cases(self, variant: VariantDef) -> tuple[str, ...]:
        """The name of each case's record, which hides no type that a case holds."""
        held = [self.types.value(case.shape) for case in variant.cases if case.shape]
        hidden = {self.types.classes[variant.name], "Arrays", "Object", "Objects", "Override", "String"}
        while held:
            hidden.add(held[-1].name)
            held += held.pop().arguments
        space = Namespace(hidden)
        plain = [identifier(words.pascal(case.name)) for case in variant.cases]
        return tuple(space.claim(f"{name}Value" if name in hidden else name) for name in plain)

    def signature(self, callback: CallbackDef) -> Signature:
        space = Namespace()
        parameters = tuple(
            Component(
                space.claim(member_name(each.label)), self.types.value(each.shape), each.shape, each.doc
            )
            for each in callback.arguments
        )
        if len(callback.returns) < 2:
            result = self.types.value(callback.returns[0].shape) if callback.returns else VOID
            return Signature(parameters, result, ())
        space = Namespace(names.OBJECT_METHODS)
        components = tuple(
            Component(
                space.claim(member_name(each.label)), self.types.value(each.shape), each.shape, each.doc
            )
            for each in callback.returns
        )
        record = JavaType(f"{self.types.classes[callback.name]}.Result", self.package)
        return Signature(parameters, record, components)

    def _method(self, steps: CallSteps) -> Method:
        function = steps.function
        spell = identifier if function.verbatim else member_name
        space = Namespace()
        parameters = tuple(
            Parameter(
                each,
                space.claim(member_name(each.label)),
                self.types.value(each.shape),
                buffer_of(self.types.shown(each.shape)[0]),
            )
            for each in function.arguments.inputs
            if each.name != function.receiver
        )
        required = len(parameters)
        while required and parameters[required - 1].input.default:
            required -= 1
        space = Namespace(names.OBJECT_METHODS)
        components = tuple(
            Component(
                space.claim(member_name(each.label)), self.types.result(each.shape), each.shape, each.doc
            )
            for each in function.outputs
            if function.record
        )
        static = function.receiver is None
        return Method(
            steps=steps,
            owner=self.types.classes[function.owner] if function.owner else self.library_class,
            name=self._claim(
                self._members[function.owner], spell(function.member or function.name), function
            ),
            static=static,
            parameters=parameters,
            required=required,
            result=self._result(function),
            components=components,
            factory=self._claim(self._factories, spell(function.name), function)
            if static and steps.creates
            else None,
        )

    @staticmethod
    def _claim(space: Namespace, name: str, function: SafeFunction) -> str:
        """A constructor that C calls `new` becomes `create`. Any other name that is taken gains `_`."""
        return space.claim("create" if name == "new" and function.receiver is None else name)

    def given(self, function: SafeFunction) -> JavaType:
        """What one successful call gives."""
        if function.record:
            return self.types.named(function.record)
        return self.types.result(function.outputs[0].shape) if function.outputs else VOID

    def _result(self, function: SafeFunction) -> JavaType:
        given = self.given(function)
        if function.iterates:
            return jdk("Iterable", given)
        if function.outcome and function.outcome.absent:
            return BOOLEAN if given == VOID else jdk("Optional", given)
        return given


def is_options(struct: StructDef) -> bool:
    return struct.init is not None or struct.defaults is not None
