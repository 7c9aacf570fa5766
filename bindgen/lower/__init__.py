"""Each call as language-neutral steps, decided once for every backend."""

from dataclasses import dataclass

from bindgen.lower.calls import lower_call
from bindgen.lower.native import NativeLayer, lower_native
from bindgen.lower.report import Row, report_rows
from bindgen.lower.steps import CallSteps
from bindgen.model.api import Api, NumberKind

__all__ = ["Plan", "Row", "lower"]


@dataclass(frozen=True)
class Plan:
    """All that a backend reads."""

    api: Api
    native: NativeLayer
    calls: tuple[CallSteps, ...]
    rows: tuple[Row, ...]

    def conversions(self, handle: str) -> dict[NumberKind, CallSteps]:
        """The calls that make a handle of this type from each kind of number."""
        kinds = {each.function: each.kind for each in self.api.handles[handle].conversions}
        calls = {each.function.c_name: each for each in self.calls if each.function.c_name in kinds}
        return {kind: calls[name] for name, kind in kinds.items()}


def lower(api: Api) -> Plan:
    native = lower_native(api.library, api.header)
    calls = tuple(lower_call(api, each) for each in api.functions if each.c_name not in native.skipped)
    return Plan(api, native, calls, report_rows(api, native))
