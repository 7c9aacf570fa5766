"""The Python API: one function for each command. Bad input and missing tools raise `BindgenError`."""

from bindgen.api.commands import generate, inspect, package, verify
from bindgen.api.comparing import Comparison, diff
from bindgen.api.compiling import compile
from bindgen.api.drafting import Draft, init
from bindgen.api.loading import Loaded, load
from bindgen.api.ops import op
from bindgen.api.results import Declaration, Inspection, Result, Verification
from bindgen.api.scripting import Traced, script, trace
from bindgen.api.toolchains import Toolchain, doctor
from bindgen.build.freshness import Outdated
from bindgen.checks.checklist import Difference
from bindgen.checks.diff import Change
from bindgen.model.problems import BindgenError

__all__ = [
    "BindgenError",
    "Change",
    "Comparison",
    "Declaration",
    "Difference",
    "Draft",
    "Inspection",
    "Loaded",
    "Outdated",
    "Result",
    "Toolchain",
    "Traced",
    "Verification",
    "compile",
    "diff",
    "doctor",
    "generate",
    "init",
    "inspect",
    "load",
    "op",
    "package",
    "script",
    "trace",
    "verify",
]
