"""The Python API: one function for each command. Bad input and missing tools raise `BindgenError`."""

from bindgen.api.commands import generate, inspect, package
from bindgen.api.results import Declaration, Inspection, Result
from bindgen.api.toolchains import Toolchain, doctor
from bindgen.model.problems import BindgenError

__all__ = [
    "BindgenError",
    "Declaration",
    "Inspection",
    "Result",
    "Toolchain",
    "doctor",
    "generate",
    "inspect",
    "package",
]
