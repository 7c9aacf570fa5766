"""The runtime's C, all of which some bundle includes."""

import pytest

from bindgen.build.output import write_tree
from bindgen.compiler.script.sources import RUNTIME, runtime_files
from tests.support.process import run


@pytest.mark.full
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_it_compiles_with_no_warning(compiler, tmp_path):
    write_tree(tmp_path, runtime_files(header.name for header in RUNTIME.glob("*.h")))
    sources = sorted(tmp_path.glob("*.c"))
    assert {each.name for each in sources} >= {each.name for each in RUNTIME.glob("*.c")}
    run(compiler, "-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-c", *sources, cwd=tmp_path)
