"""What every part of the safe layer needs to know."""

from itertools import count

from bindgen.backends.rust.names import Namespace
from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from bindgen.backends.rust.safe.traits import Traits
from bindgen.lower import Plan
from bindgen.model import ctype as c
from bindgen.model.words import pascal, snake

# A type called so would hide one of Rust's or of the runtime's, here and after `use library::*`.
_RESERVED = frozenset(
    """Arc AsMut AsRef Box Clone Copy Default Dependent Drop Eq Err Error ErrorKind Fn FnMut FnOnce From
    Into Iterator Leased Managed Manager None Ok Option Ord Path PathBuf PhantomData Ref RefMut Rejected
    Remote Result Self Send Sized Some String Sync ToOwned Vec""".split()  # noqa: SIM905
)


class Context:
    """`names` has the Rust name of each type of the API. `entries` numbers callbacks with no user data."""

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
        self.names = {name: namespace.claim(name) for name in everything if name not in _RESERVED}
        self.names |= {
            name: namespace.claim(pascal(api.library.name) + name) for name in everything if name in _RESERVED
        }
        stems = Namespace(raw=False)
        self.stems = {
            name: stems.fresh(snake(self.names[name]).encode("ascii", "ignore").decode())
            for name in everything
        }

    def spell(self, ctype: c.CType) -> str:
        return self.types.spell(ctype, "sys::")

    def exact(self, ctype: c.CType) -> str:
        return self.types.spell(ctype, "sys::", exact=True)

    def function(self, name: str) -> str:
        return f"sys::{self.types.functions[name]}"
