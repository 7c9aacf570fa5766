import copy
import warnings

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bindgen.build.output import write_tree
from bindgen.compiler.script.program import compile_script
from bindgen.compiler.script.sources import runtime_files
from tests.script.arrays import cases
from tests.support.process import run

COMMON, RARER = cases.parsed(cases.COMMON), cases.parsed(cases.RARER)
LAYOUTS = (
    np.copy,
    np.copy,
    lambda array: np.array(array, order="F"),
    lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    lambda array: array[::-1].copy()[::-1],
)


@pytest.fixture(scope="module")
def common():
    return cases.built(COMMON)


@pytest.fixture(scope="module")
def rarer():
    return cases.built(RARER)


def outcome(function, arguments, layout):
    given = [layout(each) if isinstance(each, np.ndarray) else copy.deepcopy(each) for each in arguments]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return function(*given), given
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            return error, given


def assert_same(found, expected, exact):
    if isinstance(expected, Exception):
        assert isinstance(expected, type(found)), f"{found!r}, not {expected!r}"
    elif isinstance(expected, tuple | list):
        assert (type(found), len(found)) == (type(expected), len(expected)), repr(found)
        for pair in zip(found, expected, strict=True):
            assert_same(*pair, exact)
    else:
        # A scalar leaves compiled code as Python's number.
        wanted = expected.item() if isinstance(expected, np.generic) else expected
        assert type(found) is type(wanted), f"{found!r}, not {expected!r}"
        if exact or np.asarray(wanted).dtype.kind != "f":
            np.testing.assert_array_equal(found, wanted, strict=True)
        else:
            rtol = 200 * np.finfo(np.asarray(expected).dtype).eps
            scale = np.abs(np.nan_to_num(expected, posinf=0, neginf=0)).max(initial=1)
            np.testing.assert_allclose(found, wanted, rtol=rtol, atol=rtol * scale, strict=True)


def compare(case, function, examples):
    succeeded = []

    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(case.arguments, st.sampled_from(LAYOUTS))
    def check(arguments, layout):
        expected, after = outcome(case.function, arguments, layout)
        found, found_after = outcome(function, arguments, layout)
        assert_same(found, expected, case.exact)
        assert_same(found_after, after, exact=True)
        succeeded.append(not isinstance(expected, Exception))

    check()
    assert any(succeeded), "NumPy raised for every example"


@pytest.mark.parametrize("case", COMMON, ids=lambda case: case.text)
def test_common_code_agrees_with_numpy(case, common):
    compare(case, common[case], 40)


@pytest.mark.full
@pytest.mark.parametrize("case", RARER, ids=lambda case: case.text)
def test_rarer_code_agrees_with_numpy(case, rarer):
    compare(case, rarer[case], 100)


@pytest.mark.full
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_c_is_clean(compiler, tmp_path):
    program = compile_script([case.request(f"f{n}") for n, case in enumerate(COMMON + RARER)])
    write_tree(tmp_path, files := {"main.c": program.source, **runtime_files(program.headers)})
    sources = [name for name in files if name.startswith(("main", "array")) and name.endswith(".c")]
    run(compiler, "-std=gnu99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *sources, cwd=tmp_path)
