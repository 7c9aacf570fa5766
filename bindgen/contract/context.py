"""What is known while rules are being applied."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from bindgen.contract.enums import Enums
from bindgen.contract.expressions import Scope
from bindgen.contract.handles import Handles
from bindgen.contract.matching import Slot, find
from bindgen.contract.naming import TypeNames
from bindgen.contract.rule import Rule, nearest
from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import HandleType, StructDef
from bindgen.model.header import Header


@dataclass
class Context:
    """Structs and callbacks hold values, and values hold them, so the binder supplies those two resolvers.

    `invalidators` has, for each function that ends borrows, the lenders' types and the rules that said so.
    """

    root: Rule
    header: Header
    names: TypeNames
    enums: Enums
    handles: Handles
    struct: Callable[[Site, c.CType, Rule], shapes.Shape | None] = field(init=False)
    callback: Callable[[Site, Slot, int], shapes.Callback] = field(init=False)
    structs: Mapping[str, StructDef] = field(init=False)
    invalidators: dict[str, dict[str, Rule]] = field(default_factory=lambda: defaultdict(dict))

    def shown(self, shape: shapes.Shape) -> shapes.Shape:
        """The shape that shows through pointers to one value, and through slices."""
        if isinstance(shape, shapes.Boxed):
            return self.shown(shape.inner)
        if isinstance(shape, shapes.Struct) and (struct := self.structs[shape.struct]).transparent:
            return self.shown(struct.fields[0].shape)
        return shape


@dataclass(frozen=True)
class Site:
    """Where a value stands, and which way it travels.

    `key` is the rule that would describe it, and `slots` are its neighbours. From C, `memory` and
    `ownership` hold where its rule says nothing.
    """

    context: Context
    scope: Scope
    owner: str
    key: str = ""
    slots: Sequence[Slot] = ()
    from_c: bool = False
    memory: shapes.Memory | None = None
    ownership: shapes.Ownership | None = None

    @property
    def what(self) -> str:
        return f"`{self.key}` of `{self.owner}`"

    def handle_arguments(self) -> dict[str, HandleType]:
        """The handles that the caller gives."""
        given = (slot for slot in self.slots if not slot.rule.given("out", "fixed"))
        return {slot.name: found for slot in given if (found := self.context.handles.of_type(slot.ctype))}

    def neighbour(self, rule: Rule, key: str, reference: object = None) -> Slot:
        reference = rule[key] if reference is None else reference
        if found := find(self.slots, reference):
            return found
        names = [slot.name for slot in self.slots]
        fix = nearest(str(reference), names, f"it has {', '.join(names) or 'none to name here'}")
        raise rule.misfit(key, f"`{self.owner}` has no `{reference}`", fix)

    def handle_argument(self, rule: Rule, key: str, reference: object = None) -> tuple[str, HandleType]:
        """The handle argument that a rule names, by name, position or C type."""
        reference = rule[key] if reference is None else reference
        given = self.handle_arguments()
        typed = [name for name, handle in given.items() if handle.c_name == reference]
        name = typed[0] if len(typed) == 1 else self.neighbour(rule, key, reference).name
        if name not in given:
            raise rule.misfit(key, f"`{name}` of `{self.owner}` is not a handle argument", "name one that is")
        return name, given[name]
