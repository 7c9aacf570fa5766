"""What every part of the safe layer needs to know."""

from itertools import count

from bindgen.backends.rust.names import Namespace
from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from bindgen.backends.rust.safe.traits import Traits
from bindgen.lower import Plan
from bindgen.model import ctype as c
from bindgen.model.api import Api
from bindgen.model.words import pascal, snake

# A type called so would hide one of Rust's or of the runtime's, here and after `use library::*`.
_RESERVED = frozenset(
    """Arc AsMut AsRef Box Clone Copy Default Dependent Drop Eq Err Error ErrorKind Fn FnMut FnOnce From
    Into Iterator Leased Managed Manager None Ok Option Ord Path PathBuf PhantomData Ref RefMut Rejected
    Remote Result Self Send Sized Some String Sync ToOwned Vec""".split()  # noqa: SIM905
)
# The crate's own modules, and what they reach by a bare name.
_MODULES = (
    *("callbacks", "convert", "functions", "handles", "lib", "main", "operators", "overlay", "prelude"),
    *("rt", "sys", "types", "bitflags", "core", "half", "std"),
)


def _extras(api: Api) -> dict[str, tuple[str, ...]]:
    """The optional modules of the runtime that the library needs, with the names that each exports."""
    inputs = [each for function in api.functions for each in function.arguments.inputs]
    modules = {
        ("data", ()): api.library.data,
        ("lists", ("MaybeOneOrMany", "OneOrMany")): any(each.one_or_many for each in inputs),
        ("operand", ("MaybeOperand", "Operand")): any(each.conversions for each in api.handles.values()),
        ("shape", ("Dimension", "Fits", "Fixed", "Shape")): api.tensors,
        ("tensor", ("AsTensor", "Tensor", "TensorView", "TensorViewMut")): api.tensors,
    }
    return {name: exports for (name, exports), needed in modules.items() if needed}


class Context:
    """`names` has the Rust name of each type of the API, and `modules` that of each of its modules.

    `entries` numbers callbacks with no user data.
    """

    def __init__(self, plan: Plan, types: Types, records: Records, *, lazy: bool) -> None:
        self.plan, self.api, self.header = plan, plan.api, plan.api.header
        self.types, self.records, self.lazy = types, records, lazy
        self.traits = Traits(plan.api)
        self.entries = count()
        api, namespace = plan.api, Namespace()
        results = [each.record for each in api.functions if each.record]
        everything = dict.fromkeys(
            (*api.handles, *api.enums, *api.structs, *api.variants, *api.callbacks, *results)
        )
        self.extras = _extras(api)
        reserved = _RESERVED.union(*self.extras.values())
        manager = api.library.manager
        self.manager = namespace.claim(
            pascal(api.library.name) * (manager in reserved - {"Manager"}) + manager
        )
        modules = Namespace(_MODULES)
        self.modules = {name: modules.claim(name) for name in api.modules}
        self.names = {name: namespace.claim(name) for name in everything if name not in reserved}
        self.names |= {
            name: namespace.claim(pascal(api.library.name) + name) for name in everything if name in reserved
        }
        stems = Namespace(raw=False)
        self.stems = {
            name: stems.fresh(snake(self.names[name]).encode("ascii", "ignore").decode())
            for name in everything
        }

    def converts(self, handle: str) -> bool:
        """Whether a number can stand for a handle of this type. One with a lifetime borrows from more."""
        return bool(self.api.handles[handle].conversions) and handle not in self.traits.bounded

    def spell(self, ctype: c.CType) -> str:
        return self.types.spell(ctype, "sys::")

    def exact(self, ctype: c.CType) -> str:
        return self.types.spell(ctype, "sys::", exact=True)

    def function(self, name: str) -> str:
        return f"sys::{self.types.functions[name]}"
