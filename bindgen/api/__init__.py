"""The Python API: one function for each command. Bad input and missing tools raise `BindgenError`."""

from bindgen.api.commands import generate, inspect, package, verify
from bindgen.api.compiling import compile
from bindgen.api.results import Declaration, Inspection, Result, Verification
from bindgen.api.toolchains import Toolchain, doctor
from bindgen.checks.checklist import Difference
from bindgen.model.problems import BindgenError

__all__ = [
    "BindgenError",
    "Declaration",
    "Difference",
    "Inspection",
    "Result",
    "Toolchain",
    "Verification",
    "compile",
    "doctor",
    "generate",
    "inspect",
    "package",
    "verify",
]
