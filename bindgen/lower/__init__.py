"""Each call as language-neutral steps, decided once for every backend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bindgen.lower.calls import lower_call
from bindgen.lower.native import NativeLayer, lower_native
from bindgen.lower.report import Row, report_rows
from bindgen.lower.shim import shared_source
from bindgen.lower.steps import CallSteps
from bindgen.model.api import Api, NumberKind

__all__ = ["Plan", "Row", "lower", "lower_targets"]


@dataclass(frozen=True)
class Plan:
    """All that a backend reads, for the package's first target. `others` are the plans of the rest."""

    api: Api
    native: NativeLayer
    calls: tuple[CallSteps, ...]
    rows: tuple[Row, ...]
    others: tuple["Plan", ...] = ()

    @property
    def each(self) -> tuple["Plan", ...]:
        """The plan of each target by itself."""
        return (replace(self, others=()), *self.others)

    def conversions(self, handle: str) -> dict[NumberKind, CallSteps]:
        """The calls that make a handle of this type from each kind of number."""
        kinds = {each.function: each.kind for each in self.api.handles[handle].conversions}
        calls = {each.function.c_name: each for each in self.calls if each.function.c_name in kinds}
        return {kind: calls[name] for name, kind in kinds.items()}


def lower(api: Api) -> Plan:
    return _plan(api, lower_native(api.library, api.header))


def lower_targets(apis: Sequence[Api]) -> Plan:
    """All the targets get one source of the shim, and skip what any of them must."""
    natives = [lower_native(api.library, api.header) for api in apis]
    skipped = {name: reason for each in reversed(natives) for name, reason in each.skipped.items()}
    shim = shared_source(
        {api.header.target: each.shim_source for api, each in zip(apis, natives, strict=True)}
    )
    plans = []
    for api, native in zip(apis, natives, strict=True):
        functions = {name: each for name, each in native.functions.items() if name not in skipped}
        plans.append(_plan(api, replace(native, functions=functions, skipped=skipped, shim_source=shim)))
    return replace(plans[0], others=tuple(plans[1:]))


def _plan(api: Api, native: NativeLayer) -> Plan:
    calls = tuple(lower_call(api, each) for each in api.functions if each.c_name not in native.skipped)
    return Plan(api, native, calls, report_rows(api, native))
