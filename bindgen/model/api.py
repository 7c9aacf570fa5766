"""The API model: what the contract explains, as the safe layer of every language shows it.

Names of types are in Pascal case and unique among all types. Other names are in snake case, for a backend
to restyle. A backend still avoids its own keywords and the names that its runtime takes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias

from bindgen.model import ctype as c
from bindgen.model.expr import Call, Expr, names_in
from bindgen.model.header import Function, Header, Record
from bindgen.model.library import Library
from bindgen.model.shapes import Shape, Tensor, layers
from bindgen.model.slots import Arguments, Input, Outcome, Output, Requirement, SizeQuery, answer_name

NumberKind: TypeAlias = Literal["bool", "int", "uint", "float", "complex"]

UNARY_OPERATORS = ("neg", "pos", "abs", "~")
BINARY_OPERATORS = ("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "@", "**", "//")
COMPARING_OPERATORS = ("<", "<=", ">", ">=", "==", "!=")
IN_PLACE_OPERATORS = tuple(f"{each}=" for each in BINARY_OPERATORS)


@dataclass(frozen=True, slots=True)
class Conversion:
    """The safe function, by its C name, that makes an owned handle from a number of this `kind`.

    Its inputs are that number alone (for `complex`, its two parts), and its one output is the handle.
    `uint` takes an unsigned integer, and exists only beside `int`, for the integers too large for that.
    """

    kind: NumberKind
    function: str


@dataclass(frozen=True, slots=True)
class HandleType:
    """A class of handles. `free` and `retain` take the address as `SELF`.

    `outcome` tests what `free` returned, as `RESULT`. A type with no `free` is only ever borrowed, unless it
    is `allocated`: its memory, a struct, is reserved by the call that makes it, and freed after `free`.
    `conversions` has at most one of each kind, in the order of `NumberKind`.
    """

    name: str
    c_name: str
    ctype: c.CType
    doc: str
    threads: Literal["confined", "send", "shared"]
    free: Call | None = None
    outcome: Outcome | None = None
    retain: Call | None = None
    depends_on: tuple[str, ...] = ()
    allocated: c.RecordType | None = None
    conversions: tuple[Conversion, ...] = ()


@dataclass(frozen=True, slots=True)
class EnumMember:
    """One that is `absent` on this target has a value that no other member has, or as a flag 0."""

    label: str
    c_name: str
    value: int
    doc: str = ""
    absent: bool = False


@dataclass(frozen=True, slots=True)
class EnumDef:
    """Named values, or a set of `flags`. Members may share a value. Unknown values survive."""

    name: str
    doc: str
    integer: c.Int
    members: tuple[EnumMember, ...]
    flags: bool = False


@dataclass(frozen=True, slots=True)
class StructField:
    """A field that the safe layer shows. `name` is its C name."""

    name: str
    label: str
    shape: Shape
    doc: str = ""


@dataclass(frozen=True, slots=True)
class StructDef:
    """A struct as a value, copied each way. In its expressions, `Raw` names a field of the same struct.

    `write` fills zeroed memory, and is None where the struct cannot go towards C. `read` has one output for
    each of `fields`, and is None where it cannot come from C.

    Options have `init`, which is called on the memory first, as `SELF`. Their pointer fields are all
    nullable, and one that is absent keeps what `init` stored, as do its length and user data. `defaults`
    reads those of their fields that can be read after `init`: any other is absent, or is nested options
    with defaults of their own. Options nested in options may have `defaults` but no `init`.

    A `transparent` struct (a slice) has one field, and no type of its own: it shows as that field.
    Nor has one whose `form` is a tuple, or an entry, which is a key and a value.
    """

    name: str
    record: Record
    fields: tuple[StructField, ...]
    write: Arguments | None
    read: tuple[Output, ...] | None
    init: Call | None = None
    defaults: tuple[Output, ...] | None = None
    transparent: bool = False
    form: Literal["record", "tuple", "entry"] = "record"

    @property
    def named(self) -> bool:
        """Whether it has a type of its own."""
        return self.form == "record" and not self.transparent


@dataclass(frozen=True, slots=True)
class VariantCase:
    """One case of a tagged union. `shape` lies at the union's start, and is None for a case with no data."""

    name: str
    tag: int
    shape: Shape | None


@dataclass(frozen=True, slots=True)
class VariantDef:
    name: str
    doc: str
    cases: tuple[VariantCase, ...]


@dataclass(frozen=True, slots=True)
class CallbackDef:
    """A function that C calls. Each parameter of `type` has a name, by which `Raw` reads it.

    The host function takes `arguments` and returns `returns`: nothing, one value, or several. Each of those
    is named `RESULT`, or after the pointer parameter that it is stored through, and needs no memory of its
    own. `user_data` finds the registration; None means that there is none (see `Registration`). `slots` are
    the positions that it takes in registrations, each of which needs its own C entry point.

    When it throws, or an earlier exception is still pending, C is given `on_error`. `report` is called
    first, with the exception's text as `MESSAGE`.

    `requirements` are tested before C is given anything, and a broken one is the callback's exception. They
    read the parameters, and the C value of each of `returns` that is a number under its `answer_name`.

    `during` names the C functions within which it can be called. With none, that is any of them.
    """

    name: str
    doc: str
    type: c.FunctionType
    arguments: tuple[Output, ...]
    returns: tuple[Input, ...]
    user_data: Expr | None
    slots: tuple[int, ...] = (0,)
    on_error: int | float = 0
    report: Call | None = None
    any_thread: bool = False
    requirements: tuple[Requirement, ...] = ()
    during: frozenset[str] = frozenset()

    def is_limited(self, returned: Input) -> bool:
        return any(answer_name(returned) in names_in(each.condition) for each in self.requirements)


@dataclass(frozen=True, slots=True)
class ErrorDef:
    """A kind of the package's error, for some codes of the outcomes of one `family`.

    `name` has no suffix, and gains none if it is `verbatim`. It is a sort of `parent`, which comes before it.
    """

    name: str
    family: str
    codes: tuple[int, ...]
    parent: str | None = None
    verbatim: bool = False


@dataclass(frozen=True, slots=True)
class SafeFunction:
    """One function of the safe layer, or with no `function` the getter of a handle's field.

    `name` is unique in its `module`, a sub-namespace whose functions have no owner, or else in the package.
    With an `owner`, it belongs to that handle class as `member`: a method on the input `receiver`, or a
    static function where there is none. Names that are `verbatim` are to be spelled as they are: the
    contract says so, or they would clash once restyled and are the C names.

    `parameters` names the C value for each of `function`'s parameters. The call gives nothing, one output,
    or, where `record` names one, a record of one output or more. Where `outcome.absent` is set, that is
    optional (a boolean, with no outputs). With `iterates`, the function instead gives an iterator that calls
    until it is absent.

    `operator` is `[]` or in one of the lists above, and its left operand is the receiver, so it can be
    reflected if that converts. An in-place one has no outputs; any other has one.

    * `also_function`: it has an owner, and is a plain function of the package too, as `name`, with its inputs
      in their own order.
    * `aliases`: pairs of a language and another name for the member (with no owner, for the function), to be
      spelled as it is.
    * `is_property`: a method with no other input, and some output.
    * `constructor`: a static function whose one output is an owned handle of its owner, which has no other.
    * `short_form`: some inputs have defaults, and a language with neither those nor overloads gives `name`
      without these inputs, and `name_with` with all.
    """

    name: str
    c_name: str
    doc: str
    function: Function | None
    parameters: tuple[str, ...]
    arguments: Arguments
    outputs: tuple[Output, ...]
    outcome: Outcome | None = None
    query: SizeQuery | None = None
    owner: str | None = None
    member: str = ""
    receiver: str | None = None
    verbatim: bool = False
    record: str | None = None
    iterates: bool = False
    operator: str | None = None
    deprecated: str | None = None
    module: str | None = None
    also_function: bool = False
    aliases: tuple[tuple[str, str], ...] = ()
    is_property: bool = False
    constructor: bool = False
    short_form: bool = False

    def aliases_in(self, language: str) -> tuple[str, ...]:
        return tuple(alias for each, alias in self.aliases if each == language)


@dataclass(frozen=True, slots=True)
class Verdict:
    """Why a function has no safe form (empty where it has), and the rules that applied to it."""

    reason: str
    rules: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class VersionCheck:
    """The library's version is at least `least`, comparing number by number. `symbol` tells it as:

    * `result`: a function without parameters, which returns an integer of `size` bytes;
    * `variable`: such an integer;
    * `outputs`: a function that stores one `int` for each number of `least` through its parameters;
    * `text`: a function without parameters, which returns a string. Its first numbers are the version.
    """

    symbol: str
    kind: Literal["result", "variable", "outputs", "text"]
    size: int
    least: tuple[int, ...]


@dataclass(frozen=True)
class Api:
    """`header` includes the functions that the contract declares. `verdicts` has every function's name.

    `covered` names the records, enums, typedefs and constants that have a safe form.
    """

    library: Library
    header: Header
    handles: Mapping[str, HandleType]
    enums: Mapping[str, EnumDef]
    structs: Mapping[str, StructDef]
    variants: Mapping[str, VariantDef]
    callbacks: Mapping[str, CallbackDef]
    errors: tuple[ErrorDef, ...]
    functions: tuple[SafeFunction, ...]
    verdicts: Mapping[str, Verdict]
    covered: frozenset[str]
    overlay: Path | None = None
    version_check: VersionCheck | None = None

    @property
    def modules(self) -> tuple[str, ...]:
        """The sub-namespaces, in snake case."""
        return tuple(sorted({each.module for each in self.functions if each.module}))

    @property
    def tensors(self) -> tuple[Tensor, ...]:
        """Every tensor that a function takes or gives."""
        return tuple(shape for shape in self.shapes if isinstance(shape, Tensor))

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """Those of every argument, output, field and case, and all that lie within them."""
        values: list[Input | Output | StructField | VariantCase] = []
        for function in self.functions:
            values += [*function.arguments.inputs, *function.outputs]
        for callback in self.callbacks.values():
            values += [*callback.arguments, *callback.returns]
        values += [field for struct in self.structs.values() for field in struct.fields]
        values += [case for variant in self.variants.values() for case in variant.cases]
        return tuple(layer for value in values if value.shape for layer in layers(value.shape))
