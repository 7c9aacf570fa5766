"""Each call as language-neutral steps, decided once for every backend."""

from dataclasses import dataclass

from bindgen.lower.calls import lower_call
from bindgen.lower.native import NativeLayer, lower_native
from bindgen.lower.report import Row, report_rows
from bindgen.lower.steps import CallSteps
from bindgen.model.api import Api

__all__ = ["Plan", "Row", "lower"]


@dataclass(frozen=True)
class Plan:
    """All that a backend reads."""

    api: Api
    native: NativeLayer
    calls: tuple[CallSteps, ...]
    rows: tuple[Row, ...]


def lower(api: Api) -> Plan:
    native = lower_native(api.library, api.header)
    calls = tuple(lower_call(api, each) for each in api.functions if each.c_name not in native.skipped)
    return Plan(api, native, calls, report_rows(api, native))
