"""One module a language. Adding a module adds the language; it defines:

- `VARIANTS`: the ways in which a program is run, such as `("jna", "ffm")`, or `("native",)`.
- `build(library, folder)`: generates the package of `FIXTURES / library / "bindgen.toml"` and builds that
  library's program in the empty `folder`. `library` is `kit` or `constructs`. It runs once a test run.
- `run(library, folder, variant)`: runs the program, which must exit with 0, and returns what it printed.

Where the table says `REJECTED`, `run` adds the line `name=rejected` once it has seen the compiler refuse
those steps for the right reason.
"""

import pkgutil
from importlib import import_module

from tests.support import ROOT

FIXTURES = ROOT / "tests/fixtures"
PROGRAMS = ROOT / "tests/scenarios/programs"


def discover():
    return {each.name: import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)}
