"""The kernels of the narrower instruction sets, which this processor would not choose by itself."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.ndcore import strategies as s
from tests.ndcore import test_elementwise as elementwise
from tests.ndcore import test_reductions as reductions


def check_kernels(xp):
    for name in elementwise.UNARY:
        elementwise.test_exact_functions_of_one_operand(xp, name)
    for name in elementwise.BINARY:
        elementwise.test_exact_functions_of_rows_and_scalars(xp, name)
    for dtype in s.FLOATING:
        for name in [*elementwise.ANALYTIC.split(), "erf"]:
            elementwise.test_accuracy_whatever_the_neighbours(xp, name, dtype)
        for name in ("pow", "atan2", "hypot"):
            elementwise.test_accuracy_of_two_operands(xp, name, dtype)
        for target in s.INTEGRAL:
            elementwise.test_floats_saturate(xp, dtype, target)
        elementwise.test_logaddexp_and_floored_division(xp, dtype)
        elementwise.test_exact_results_stay_exact(xp, dtype)
        reductions.test_every_place_in_rows_of_every_length(xp, dtype)
    elementwise.test_operands_of_many_tiles(xp)


@pytest.mark.parametrize("most", ["baseline", "avx2"])
def test_a_narrower_set(python_site, most):
    program = f"import ndcore, {__name__} as t; t.check_kernels(ndcore); print(ndcore.instruction_set())"
    path = os.pathsep.join([str(python_site), str(Path(__file__).parents[2])])
    environment = {**os.environ, "NDCORE_ISA": most, "PYTHONPATH": path}
    command = [sys.executable, "-W", "ignore", "-c", program]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() in {"baseline", most}
