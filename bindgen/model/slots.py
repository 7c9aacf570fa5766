"""What stands behind each C parameter or field in a safe layer, and what a call gives back."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from bindgen.model import ctype as c
from bindgen.model.expr import Call, Expr
from bindgen.model.shapes import Shape, Tensor

When: TypeAlias = Literal["always", "success"]

# As a holder: the one owned handle among the call's outputs.
NEW_HANDLE = "c-new-handle"


@dataclass(frozen=True, slots=True)
class Default:
    """The value of an argument that is left out. None is the absent value; a `Choice` has its integer.

    A `Boxed` value has that of what it points to, a list of numbers has a tuple, and a handle that converts
    may have a number, whose Python type picks the conversion.
    """

    value: bool | int | float | str | tuple[int | float, ...] | None


@dataclass(frozen=True, slots=True)
class Input:
    """A value that the caller gives. `name` is its C name, and `label` the one to show, in snake case.

    For a handle: an `exclusive` call admits no other use, even from a callback on its own thread; one that
    `invalidates` (and so is exclusive) ends its brief borrows; `any_thread` skips its thread guard; a
    `consumed` handle (exclusive too) is closed without its destructor.

    With `retained_by`, C keeps the pointer once the call has succeeded: that handle (an input's name, or
    `NEW_HANDLE`) comes to depend on this one, or keeps a native copy of this text, buffer or plain struct
    until it is freed. On a consumed handle it names the new owner, which takes over what it kept alive.

    A handle with `convert` may be given as a number instead: one of its type's `conversions` makes a handle
    for the call, which joins no manager and is freed after it. A list of numbers that is `one_or_many` may be
    given as one number. The items of a `varargs` list, of which a function has at most one, may be given one
    by one, and its default, if it has one, is empty. `python_name` replaces `label` there, spelled as it is.
    """

    name: str
    label: str
    shape: Shape
    default: Default | None = None
    exclusive: bool = False
    invalidates: bool = False
    any_thread: bool = False
    consumed: When | None = None
    retained_by: str | None = None
    doc: str = ""
    convert: bool = False
    one_or_many: bool = False
    varargs: bool = False
    python_name: str | None = None


def answer_name(returned: Input) -> str:
    """What an expression calls a value that a callback returned."""
    return f"c-answer-{returned.name}"


@dataclass(frozen=True, slots=True)
class Computed:
    """A hidden scalar or pointer, such as a length. A value that does not fit an integer `ctype` is refused.

    With `boxed`, C is given a pointer to a copy of it.
    """

    name: str
    ctype: c.CType
    value: Expr
    boxed: bool = False


@dataclass(frozen=True, slots=True)
class Reserved:
    """Zeroed memory that C writes to: one `ctype`, or `count` of them with one more for a terminator.

    `init` is called on it first, as `SELF`. Memory that is `kept` becomes a caller-allocated handle, so it
    comes from the heap, and is freed after that handle's destructor, or at once if no handle results.

    With `tensor`, it is instead the elements of a new tensor of those dimensions, none of which is negative.
    That has no terminator, need not be zeroed, and is the output whose source is this name.
    """

    name: str
    ctype: c.CType
    count: Expr | None = None
    init: Call | None = None
    kept: bool = False
    tensor: Tensor | None = None


@dataclass(frozen=True, slots=True)
class Registration:
    """Callbacks that share one user data value and one lifetime. `callbacks` name inputs, in slot order.

    `user_data` is the parameter or field that carries it. Without one, a `call` registration is found
    through a thread-local, and a `forever` one through a global of its own parameter.

    * `call`: released when the call returns.
    * `once`: released after its first use.
    * `destroy`: released when C calls the function passed as `destroy`, whose one argument is the user data.
    * `handle`: released after the destructor of `holder`, an input's name or `NEW_HANDLE`.
    * `forever`: never released.

    With `replaces`, a later successful call of this function (on the same `holder`) releases it. A `destroy`
    registration may have a `holder` too, which is what keeps it reachable. A call that fails releases it,
    unless C does so itself (`destroy_on_error`). Where every callback is absent, nothing is registered, and
    the user data and `destroy` are null.
    """

    callbacks: tuple[str, ...]
    user_data: str | None
    lifetime: Literal["call", "once", "destroy", "handle", "forever"]
    destroy: str | None = None
    destroy_on_error: bool = False
    holder: str | None = None
    replaces: bool = False


@dataclass(frozen=True, slots=True)
class Requirement:
    """A condition on the arguments. Where it is false the call is refused with `message`.

    Where there are `values`, the message has one `{}` for each, which stands for it in decimal.
    """

    condition: Expr
    message: str
    values: tuple[Expr, ...] = ()

    @property
    def pieces(self) -> tuple[str | Expr, ...]:
        """The message as texts and values to join."""
        texts = self.message.split("{}", len(self.values))
        mixed = (piece for pair in zip(texts, self.values, strict=False) for piece in pair)
        return tuple(piece for piece in (*mixed, texts[-1]) if piece != "")


@dataclass(frozen=True, slots=True)
class Arguments:
    """Everything that goes towards C in one call, or into one struct."""

    inputs: tuple[Input, ...] = ()
    computed: tuple[Computed, ...] = ()
    reserved: tuple[Reserved, ...] = ()
    registrations: tuple[Registration, ...] = ()
    requirements: tuple[Requirement, ...] = ()


@dataclass(frozen=True, slots=True)
class Output:
    """A value that comes from C: `shape`, read from the C value `source`.

    One that is `valid_on_error` must be released when the call fails, after the message has been read.
    `python_name` replaces `label` there, spelled as it is.
    """

    label: str
    shape: Shape
    source: Expr
    valid_on_error: bool = False
    doc: str = ""
    python_name: str | None = None


@dataclass(frozen=True, slots=True)
class Details:
    """What an error tells besides its message. The texts are as that is, and a `line` of 0 is none."""

    type_name: Expr
    file: Expr
    line: Expr


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a call tells of failure. `failed`, `absent`, `code` and `message` may read `STATUS`.

    The error is the member of `Api.errors` that lists its `code`, else the package's own error type. Its
    text is at `message` (zero-terminated UTF-8, or null), which is then given to `free_message` unless null.
    Last, `free` is called on a status object that is not null. Where `absent` holds, the call did not fail,
    but gives no outputs and counts as no success.
    """

    status: Expr
    failed: Expr
    code: Expr
    message: Expr | None = None
    free_message: Call | None = None
    free: Call | None = None
    absent: Expr | None = None
    family: str = ""
    details: Details | None = None

    @property
    def expressions(self) -> tuple[Expr, ...]:
        more = (self.details.type_name, self.details.file, self.details.line) if self.details else ()
        return tuple(filter(None, (self.status, self.failed, self.code, self.message, self.absent, *more)))


@dataclass(frozen=True, slots=True)
class SizeQuery:
    """The call is first made with `buffer` null and `capacity` 0, after which `needed` counts its elements.

    It is then repeated with `buffer` reserved as that many `ctype` and a terminator, and with `capacity`
    (a parameter, `boxed` or not, in units of 1/`scale` elements) saying so, until `needed` is at most what
    was reserved. For text, the capacity includes the terminator. `too_small` is a status that is no failure
    while the buffer is too small.
    """

    buffer: str
    ctype: c.CType
    needed: Expr
    capacity: Computed | None
    scale: int = 1
    text: bool = False
    too_small: Expr | None = None
