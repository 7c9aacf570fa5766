"""The names and types of the safe layer's public API, for this backend and for those that wrap it.

* A handle class extends `Handle`. A function with no owner is a static method of `library_class`,
  or of its class among `modules`. `manager` names the manager's class.
* An enum is a final class with a constant a member, `long value()`, `isKnown()` and `of(long)`. A flag set
  has `value()`, `of(long)`, `of(flags...)`, `none()`, `or`, `and`, `without`, `contains` and `isEmpty()`.
* A struct is a record of `fields`. Options have `defaults()`, and a `wither` for each field.
* A tuple is the generic record in `types.tuples`, with `item1()` and so on. An entry is a `Map.Entry`.
* A variant is a sealed interface, with a nested record for each of `cases`, whose data is `value()`.
* A callback is an interface with one method, `call`. Several results are its nested record `Result`.
* A tensor's class is in `types.tensors`. It has `of`, `allocate`, `shape()`, `buffer()` and `toArray()`.
* `exception` is unchecked and has `long code()`. Each of `errors` extends it, or another of them.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from bindgen.backends.java.safe import names
from bindgen.backends.java.safe.names import ClassNames, Namespace, identifier, member_name
from bindgen.backends.java.safe.types import (
    BOOLEAN,
    COLLECTIONS,
    VOID,
    JavaType,
    Types,
    buffer_of,
    has_collections,
    jdk,
    tensor_name,
)
from bindgen.lower import Plan
from bindgen.lower.steps import CallSteps
from bindgen.model import shapes, words
from bindgen.model.api import CallbackDef, EnumDef, SafeFunction, StructDef, VariantDef
from bindgen.model.shapes import Shape
from bindgen.model.slots import Input


@dataclass(frozen=True, slots=True)
class Parameter:
    """`buffer` replaces `type` in a second overload, in which every array that has one is a buffer.

    Further overloads take a `single` primitive, the list's `item` with `...`, or one of `numbers`. The
    overload that has every `type` always exists, and so does the one that has every `buffer`.
    """

    input: Input
    name: str
    type: JavaType
    buffer: JavaType | None
    single: JavaType | None = None
    item: JavaType | None = None
    numbers: tuple[JavaType, ...] = ()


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

    `factory` is its name as a method of the manager, if it is one. `components` are those of its result
    record. `aliases` are more names in `owner`, for Java's own users.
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
    aliases: tuple[str, ...] = ()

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
        title = names.library_title(api.library)
        self.collections = COLLECTIONS if has_collections(api) else ()
        space = ClassNames(title, self.collections)
        self.manager = names.manager_name(api.library, space)
        self.exception = space.claim(f"{title}Exception")
        declared = [*api.handles, *api.enums, *api.variants, *api.callbacks]
        declared += [name for name, each in api.structs.items() if each.named]
        declared += [call.function.record for call in plan.calls if call.function.record]
        # Names that are free go first, so that a renamed type never displaces one.
        ranked = sorted(dict.fromkeys(declared), key=lambda name: not space.is_free(name))
        classes = {name: space.claim(name) for name in ranked}
        self.library_class = space.claim(title if space.is_free(title) else f"{title}Library")
        self.errors = {
            each.name: space.claim(each.name + "Exception" * (not each.verbatim)) for each in api.errors
        }
        self.modules = {name: space.claim(identifier(words.pascal(name))) for name in api.modules}
        tensors = ["Tensor", *sorted({tensor_name(each) for each in api.tensors})] if api.tensors else []
        lengths = sorted({len(each.fields) for each in api.structs.values() if each.form == "tuple"})
        tuples = {length: space.claim(f"Tuple{length}") for length in lengths}
        self.types = Types(api, self.package, classes, {name: space.claim(name) for name in tensors}, tuples)
        self._members: dict[str, Namespace] = defaultdict(lambda: Namespace(names.HANDLE_METHODS))
        for name in (self.library_class, *self.modules.values()):
            self._members[name] = Namespace(names.OBJECT_METHODS)
        self._factories = Namespace(names.MANAGER_METHODS)
        self._numbers = {name: self._number_kinds(plan, name) for name in api.handles}
        # Aliases go last, so that one never displaces a function's own name.
        self.methods = tuple(map(self._with_aliases, [self._method(each) for each in plan.calls]))

    def conversions(self, handle: str) -> dict[JavaType, Method]:
        """The method that makes a handle from each primitive. A complex one takes 0 as its second part."""
        return {
            java: next(each for each in self.methods if each.steps is steps)
            for java, steps in self._numbers[handle].items()
        }

    def _number_kinds(self, plan: Plan, handle: str) -> dict[JavaType, CallSteps]:
        kinds: dict[JavaType, CallSteps] = {}
        for kind, steps in plan.conversions(handle).items():
            if kind in ("float", "complex"):
                kinds.setdefault(JavaType("double"), steps)
            elif kind != "uint":
                kinds[self.types.value(steps.function.arguments.inputs[0].shape)] = steps
        return kinds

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

    def accessors(self, struct: StructDef) -> tuple[str, ...]:
        """The method that gives each field."""
        if struct.form == "tuple":
            return tuple(f"item{number}" for number in range(1, len(struct.fields) + 1))
        return (
            ("getKey", "getValue")
            if struct.form == "entry"
            else tuple(each.name for each in self.fields(struct))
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
            self._parameter(each, space.claim(member_name(each.label)))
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
        owner = self.types.classes[function.owner] if function.owner else self.library_class
        owner = self.modules[function.module] if function.module else owner
        name = "create" if function.constructor else spell(function.member or function.name)
        return Method(
            steps=steps,
            owner=owner,
            name=self._claim(self._members[owner], name, function),
            static=static,
            parameters=parameters,
            required=required,
            result=self._result(function),
            components=components,
            factory=self._factory(function) if static and steps.creates else None,
        )

    def _parameter(self, given: Input, name: str) -> Parameter:
        java, (shown, nullable) = self.types.value(given.shape), self.types.shown(given.shape)
        plain = Parameter(given, name, java, None)
        if isinstance(shown, shapes.Handle) and given.convert:
            return replace(plain, numbers=tuple(self._numbers[shown.handle]))
        if isinstance(shown, shapes.Scalar) and nullable and given.default:
            # Java boxes an int as nothing but an Integer.
            number = self.types.value(shown)
            return plain if number.name in ("boolean", "int") else replace(plain, single=number)
        if not isinstance(shown, shapes.Items):
            return plain
        item = JavaType(java.name.removesuffix("[]")) if java.is_array else java.arguments[0]
        if given.one_or_many or given.varargs or (given.default and given.default.value is not None):
            # Such a list is short, and a buffer beside it would make `null` ambiguous.
            single = item if given.one_or_many and java.is_array else None
            return replace(plain, single=single, item=item if given.varargs else None)
        return replace(plain, buffer=buffer_of(shown))

    def _factory(self, function: SafeFunction) -> str | None:
        """A module's function is the manager's too only where it may have no argument to take one from."""
        if not function.module:
            name = identifier(function.name) if function.verbatim else member_name(function.name)
        elif any(_has_handles(each) and not each.default for each in function.arguments.inputs):
            return None
        else:
            name = member_name(f"{function.module}_{function.name}")
        return self._claim(self._factories, name, function)

    def _with_aliases(self, method: Method) -> Method:
        function = method.function
        wanted = [identifier(each) for each in function.aliases_in("java")]
        label = function.member or function.name
        if function.is_property and not label.startswith(("is_", "get_")):
            wanted.insert(0, member_name(f"get_{label}"))
        space = self._members[method.owner]
        fresh = [each for each in dict.fromkeys(wanted) if each != method.name]
        return replace(method, aliases=tuple(map(space.claim, fresh)))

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


def _has_handles(given: Input) -> bool:
    return not given.convert and any(isinstance(each, shapes.Handle) for each in shapes.layers(given.shape))


def is_options(struct: StructDef) -> bool:
    return struct.init is not None or struct.defaults is not None
