"""Branches, loops and functions, with shapes that change as they run."""

import numpy as np
import pytest

from bindgen import BindgenError
from tests.compiler.graphs import Batch, parsed
from tests.compiler.running import RunError, compiled

MODELS = {
    "branch": parsed(
        """g (float[n] x, bool test, int64 k) => (float[?] y) {
        y = If(test) <then_branch = t () => (float[?] a) { a = Concat<axis = 0>(x, x) },
                      else_branch = e () => (float[?] b) { one = Gather(x, k)
                      b = Unsqueeze(one, axes) }> }""",
        axes=[0],
    ),
    "growing": parsed(
        """g (float[n] x, int64 most, float limit) => (float[?] y, float[?] sums) {
        y, sums = Loop(most, yes, x) <body = b (int64 i, bool c, float[?] v)
        => (bool go, float[?] w, float s) {
            s = ReduceSum<keepdims = 0>(v)  last = Unsqueeze(s, axes)  w = Concat<axis = 0>(v, last)
            go = Less(s, limit) }> }""",
        axes=[0],
        yes=True,
    ),
    "swapping": parsed(
        """g (float[n, 40] x, int64 most) => (float[n, 40] p, float[n, 40] q, float[?, n, 40] all) {
        start = Neg(x)
        p, q, all = Loop(most, yes, x, start) <body = b (int64 i, bool c, float[n, 40] u, float[n, 40] v)
            => (bool go, float[n, 40] first, float[n, 40] second, float[n, 40] seen) {
            go = Identity(c)  first = Identity(v)  m = MatMul(u, w)  t = Tanh(m)  second = Add(t, start)
            seen = Identity(u) }> }""",
        w=(40, 40),
        yes=True,
    ),
    "nested": parsed(
        """g (float[t, n, 3] x, float[3] first) => (float[3] last, float[3, t] all) {
        last, all = Scan(first, x) <num_scan_inputs = 1, scan_input_directions = [1], scan_output_axes = [1],
            body = outer (float[3] s, float[n, 3] rows) => (float[3] next, float[3] seen) {
                next = Scan(s, rows)
                <num_scan_inputs = 1, body = inner (float[3] a, float[3] row) => (float[3] b) {
                    h = Mul(a, half)  b = Add(h, row) }>
                seen = Sub(next, first) }> }""",
        half=0.5,
    ),
    "functions": parsed(
        """g (float[n] x) => (float[n] y) { a = local.Twice<slope = 0.25>(x)  y = local.Leak(a) }
        <domain: "local", opset_import: ["": 18]>
        Leak <rate: float = 0.5> (v) => (w) { w = LeakyRelu<alpha: float = @rate>(v) }
        <domain: "local", opset_import: ["": 18, "local": 1]>
        Twice <slope> (v) => (w) { u = local.Leak<rate: float = @slope>(v)
        w = local.Leak<rate: float = @slope>(u) }"""
    ),
}
X = np.array([1, -2, 3.5], np.float32)


@pytest.fixture(scope="module")
def batch():
    return Batch(MODELS)


@pytest.mark.parametrize("test", [True, False])
def test_branches_of_different_shapes(batch, test):
    batch.check("branch", X, np.array(test), np.array(-1))


def test_a_check_fails_only_in_the_branch_that_is_taken(batch):
    batch.check("branch", X, np.array(True), np.array(3))
    with pytest.raises(
        RunError, match=r"node 'one' \(Gather\): the index 3 is out of range for an axis of size 3"
    ):
        batch.run("branch", X, np.array(False), np.array(3))


@pytest.mark.parametrize(("most", "limit"), [(0, 9), (1, 9), (2**62, 1000), (100, np.inf)])
def test_a_state_that_grows(batch, most, limit):
    batch.check("growing", X, np.array(most), np.array(limit, np.float32))


def test_states_that_swap(batch):
    batch.check("swapping", np.linspace(-1, 1, 120, dtype=np.float32).reshape(3, 40), np.array(5))


def test_nested_scans(batch):
    batch.check("nested", np.arange(60, dtype=np.float32).reshape(4, 5, 3), X)


def test_functions_pass_on_their_attributes(batch):
    np.testing.assert_array_equal(batch.run("functions", X)[0], [1, -2 * 0.25 * 0.25 * 0.5, 3.5])


def test_a_function_that_calls_itself_is_refused():
    text = """g (float[1] x) => (float[1] y) { y = local.F(x) }
        <domain: "local", opset_import: ["local": 1]> F (v) => (w) { w = local.F(v) }"""
    with pytest.raises(BindgenError, match="nest more than 24 deep"):
        compiled(parsed(text))


def test_branches_of_different_ranks_are_refused():
    text = """g (float[2] x, bool test) => (float[?] y) { y = If(test) <
        then_branch = t () => (float[2] a) { a = Neg(x) },
        else_branch = e () => (float b) { b = ReduceSum<keepdims = 0>(x) }> }"""
    with pytest.raises(
        BindgenError, match=r"node 'y' \(If\): its branches give float32\[2\] and float32\[\]"
    ):
        compiled(parsed(text))
