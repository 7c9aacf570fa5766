"""Conversions, operators, modules, tensors and data files, on the algebra fixture."""

import gc
import importlib
import inspect
import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.python import lint


@pytest.fixture(autouse=True)
def nothing_leaks(algebra):
    before = algebra.live()
    yield
    gc.collect()
    assert algebra.live() == before


@pytest.fixture(params=["unmanaged", "managed"])
def vector(request, algebra):
    """Makes vectors whose calls take the quick way, or the general one."""
    with algebra.Workspace() as workspace:
        manager = workspace if request.param == "managed" else None
        yield lambda *values: algebra.Vector(values, manager=manager)


def test_the_package_is_clean(algebra_folder, mypy_cache):
    lint(algebra_folder / "python", mypy_cache)


BINARY = [
    getattr(operator, each)
    for each in ["add", "sub", "mul", "floordiv", "pow", "lt", "le", "gt", "ge", "eq", "ne"]
]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.sampled_from(BINARY), st.integers(1, 9), st.integers(1, 9) | st.floats(0.5, 4), st.booleans())
def test_operators_take_numbers_on_either_side(algebra, apply, a, b, managed):
    with algebra.Workspace() as workspace:
        x, y = (algebra.Vector([each], manager=workspace if managed else None) for each in (a, b))
        for result in (apply(x, y), apply(x, b), apply(a, y)):
            assert result.values == (pytest.approx(float(apply(a, b))),)
            assert result.manager is (workspace if managed else None)


def test_unary_and_in_place_operators(vector):
    x = same = vector(1, -2)
    assert [each.values for each in (-x, +x, abs(x))] == [(-1, 2), (1, -2), (1, 2)]
    x += 1
    x *= vector(2, 3)
    assert x is same and x.values == (4, -3)
    assert (x @ x, x[-1]) == (25, -3)


def test_a_foreign_operand_is_left_to_its_own_class(algebra, vector):
    class Foreign:
        def __radd__(self, _):
            return "mine"

    x = vector(1)
    assert x + Foreign() == "mine"
    assert (x == "text") is False
    for refused in (lambda: x + "text", lambda: None * x, lambda: x @ 2):
        with pytest.raises(TypeError, match="unsupported operand"):
            refused()
    with pytest.raises(TypeError, match="x2 must be a Vector or a number, not str"):
        x.add("text")
    with pytest.raises(TypeError, match="x2 must be a Vector, not Model"):
        x.dot(algebra.Model())


@pytest.mark.parametrize(
    ("number", "values"),
    [
        (True, (1,)),
        (2**63, (2.0**63,)),
        (np.float32(0.5), (0.5,)),
        (Fraction(1, 4), (0.25,)),
        (1 + 2j, (1, 2)),
    ],
)
def test_every_kind_of_number_converts(algebra, vector, number, values):
    assert vector(0).add(number).values == algebra.add(number, 0).values == values


def test_a_converted_number_ends_with_the_call(algebra, vector):
    x = vector(1)
    with algebra.Workspace() as workspace, workspace.scope() as scope:
        before = algebra.live()
        result = 2 * x + 1
        assert (result.manager, algebra.live()) == (scope, before + 2)
    with pytest.raises(algebra.ValueError_):
        x + math.nan
    with pytest.raises(OverflowError):
        x + 2**64


def test_defaults_and_looser_forms(algebra, vector):
    x = vector(1, 2, 3, 4)
    assert x.scale().values == x.scale(None).values == (2, 4, 6, 8)
    assert algebra.clip(x, max=3).values == (1, 2, 3, 3)
    assert x.clip(min=2, max=None).values == (2, 2, 3, 4)
    assert [x.sum(), x.sum(1), x.sum((0, 3)), x.sum([], 0.5), x.sum(np.array([2]))] == [10, 2, 5, 0.5, 3]
    assert [x.take().values, x.take(None).values, x.take(np.int64(0)).values] == [(3, 4), (3, 4), (1,)]
    assert [x.end(), x.end("right"), x.end(None, None), x.end(algebra.Side.RIGHT, 0)] == [2, 3, 1, 4]
    with pytest.raises(ValueError, match="'up' is not a Side; use one of 'left', 'right'"):
        x.end("up")
    with pytest.raises(algebra.IndexError):
        x.take(4)


def test_items_come_one_by_one_or_together(algebra, vector):
    x, y = vector(1), vector(2, 3)
    assert algebra.concat(x, y).values == algebra.concat([y, x], reverse=True).values == (1, 2, 3)
    assert [algebra.of(*each).values for each in ([], [7], [7, 8], [(7, 8)])] == [(), (7,), (7, 8), (7, 8)]


def test_properties_aliases_and_modules(algebra, vector):
    x = vector(-1, 4)
    assert (x.size, x.N, x.is_empty, x.origin, algebra.from_uint(1).origin) == (2, 2, False, "list", "uint")
    assert importlib.import_module("algebra.stats") is algebra.stats
    assert (algebra.stats.mean(x), algebra.stats.sum(x), algebra.sum(x)) == (1.5, 5, 3)
    assert algebra.stats.bounds(x)._asdict() == {"low": -1, "High": 4}
    assert not hasattr(x, "mean") and not hasattr(algebra, "Manager")
    assert list(inspect.signature(algebra.add).parameters) == ["x1", "x2", "manager"]


def test_a_model_reads_its_data_and_runs_on_tensors(algebra, algebra_folder):
    weights = np.loadtxt(algebra_folder / "site/algebra/data/weights.txt").ravel()
    x = np.array([[1, -2, 3], [4, 5, -6]], np.float32)
    with algebra.Model() as model:
        for layout in (x, np.asfortranarray(x)):
            scores, found = outputs = model.run(x=layout, mask=np.array([True, False]))
            np.testing.assert_allclose(scores, [x[0] @ weights, 0])
            np.testing.assert_array_equal(found, np.argwhere(x < 0), strict=True)
            assert outputs._fields == ("scores", "found") and scores.dtype == np.float32
        assert [each.shape for each in model.run(x[:0], np.array([], bool))] == [(0,), (0, 2)]
        total = model.total().total
        assert (total.shape, total) == ((), weights.sum())


@pytest.mark.parametrize(
    ("x", "kind", "message"),
    [
        (np.zeros((2, 3)), TypeError, "x must hold float32, not float64"),
        (np.zeros((2, 3), ">f4"), TypeError, "x must hold float32, not >f4"),
        ([[0.0] * 3] * 2, TypeError, "x must be a NumPy array, not list"),
        (np.zeros(3, np.float32), ValueError, r"x must have 2 dimensions, but its shape is \(3,\)"),
        (np.zeros((2, 4), np.float32), ValueError, r"(?=.*\bx\b)(?=.*4)(?=.*3)"),
        (np.zeros((5, 3), np.float32), ValueError, r"(?=.*mask)(?=.*5)(?=.*2)"),
    ],
)
def test_a_wrong_tensor_is_refused(algebra, x, kind, message):
    with pytest.raises(kind, match=message):
        algebra.Model().run(x, np.ones(2, bool))


def test_tensors_of_each_kind(algebra):
    tensor, a = algebra.tensor, np.arange(6.0).reshape(2, 3)
    np.testing.assert_array_equal(tensor.matmul(A=a, B=a.T), a @ a.T, strict=True)
    np.testing.assert_array_equal(tensor.eye(2), np.eye(2, dtype=np.uint8), strict=True)
    assert tensor.signs(np.array([-0.0, 1], np.float16)).tolist() == [True, False]
    assert tensor.narrow(np.array([1], np.float32), np.float32(2)).tolist() == [0x4000]
    with pytest.raises(ValueError):
        tensor.eye(-1)


def test_c_writes_to_the_caller_s_tensor(algebra):
    sums, pairs = np.ones(4, np.int32), np.arange(4, dtype=np.int32)
    algebra.tensor.accumulate(sums[:2], pairs)
    algebra.tensor.accumulate(sums[::-2], pairs)
    assert sums.tolist() == [2, 11, 1, 2]
    sums.flags.writeable = False
    with pytest.raises(TypeError, match="sums must be writable"):
        algebra.tensor.accumulate(sums[:2], pairs)
