"""What the compiler does itself, for the builtins that the library cannot express."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from bindgen.compiler.script.values import Value

Rule = TypeVar("Rule", bound="Callable[..., Value | None]")

INTRINSICS: "dict[Hashable, list[Callable[..., Value | None]]]" = defaultdict(list)
FORMS: "dict[Hashable, Callable[..., Value | None]]" = {}

# The key for calling an op, which is then the first argument. Its live object is that value's `constant`.
OP = "op"


def intrinsic(*originals: Hashable) -> Callable[[Rule], Rule]:
    """It compiles a call of these, which are named as for `implements`, from the frame and the arguments.

    It may give None, to leave the call to the next rule and then to the library.
    """

    def register(rule: Rule) -> Rule:
        for original in originals:
            INTRINSICS[original].append(rule)
        return rule

    return register


def form(*originals: Hashable) -> Callable[[Rule], Rule]:
    """Likewise, from the frame, the live function and the call's syntax."""

    def register(rule: Rule) -> Rule:
        FORMS.update(dict.fromkeys(originals, rule))
        return rule

    return register
