"""A safe call as steps, in the order that every language takes them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from bindgen.model import shapes
from bindgen.model.api import SafeFunction
from bindgen.model.expr import DATA_FOLDER, Dimension, Length, Raw, joined, walk
from bindgen.model.slots import Arguments, Computed, Input, Output, Registration, Requirement, Reserved

# Each defines the C value of its name, but for a requirement, which checks, and a registration, which
# defines those of its user data, its destroy function and its callbacks.
Step: TypeAlias = Input | Computed | Requirement | Reserved | Registration


@dataclass(frozen=True, slots=True)
class CallSteps:
    """One safe call:

    1. `prepare`, in order: pin handles, marshal, compute, check, reserve, register.
    2. Call `function.function`, repeatedly for `function.query`, and evaluate `function.outcome.status`.
    3. Advance cursors and copy writable buffers back. Close the inputs in `consumed`, and on success keep
       those in `retained` and the registrations that outlive the call.
    4. On failure read the error, release `release_on_error`, and raise it; a callback's exception wins.
    5. Wrap `function.outputs`. Should a callback have thrown, release `owned` and raise that instead.
    6. However it ends, unpin, and free what the steps took.

    `scratch` is false where the call needs no native memory. `creates` is true where it gives owned handles.
    """

    function: SafeFunction
    prepare: tuple[Step, ...]
    consumed: tuple[Input, ...]
    retained: tuple[Input, ...]
    owned: tuple[Output, ...]
    release_on_error: tuple[Output, ...]
    scratch: bool
    creates: bool


def ordered(arguments: Arguments) -> tuple[Step, ...]:
    """The steps towards C. Checks run as soon as they can, and callbacks are registered last."""
    inputs = [each for each in arguments.inputs if not isinstance(each.shape, shapes.Callback)]
    steps: list[Step] = [*sorted(inputs, key=lambda each: not isinstance(each.shape, shapes.Handle))]
    known = {DATA_FOLDER, *(each.name for each in inputs)}
    pending: list[Requirement | Computed | Reserved] = [
        *arguments.requirements,
        *arguments.computed,
        *arguments.reserved,
    ]
    while pending:
        step = next(each for each in pending if _reads(each) <= known)
        pending.remove(step)
        steps.append(step)
        if not isinstance(step, Requirement):
            known.add(step.name)
    return (*steps, *arguments.registrations)


def _reads(step: Requirement | Computed | Reserved) -> set[str]:
    match step:
        case Requirement(condition, _, values):
            expr = joined("&&", [condition, *values])
        case Computed(value=expr):
            pass
        case Reserved(count=count) if count is not None:
            expr = count
        case _:
            return set()
    return {part.name for part in walk(expr) if isinstance(part, Raw | Length | Dimension)}
