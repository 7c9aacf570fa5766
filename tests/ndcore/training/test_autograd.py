"""The tape: what is recorded, what is collected, and what writes in place do to it."""

import gc
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ndcore.gradients import check_gradient


def leaf(xp, values):
    x = xp.asarray(values, dtype=xp.float64)
    x.attach_grad()
    return x


def test_gradients_accumulate_until_they_are_zeroed(xp):
    x = leaf(xp, [1, 2, 3])
    assert x.grad.tolist() == [0, 0, 0]
    for total in ([2, 4, 6], [4, 8, 12]):
        with xp.autograd.record():
            y = x * x
        y.backward()
        assert x.grad.tolist() == total
    x.zero_grad()
    assert x.grad.tolist() == [0, 0, 0]


def test_the_seed_weights_the_outputs(xp):
    x = leaf(xp, [1, 2])
    with xp.autograd.record():
        y = x * x
    y.backward(xp.asarray([10.0, 0.5]))
    assert x.grad.tolist() == [20, 2]


def test_no_gradient_flows_through_a_detached_or_paused_value(xp):
    x = leaf(xp, [3])
    with xp.autograd.record():
        with xp.autograd.pause():
            constant = x * x
        y = x * x.detach() + constant
    y.backward()
    assert x.grad.tolist() == [3]
    assert not constant.is_tracked


def test_backward_needs_a_recording(xp):
    with pytest.raises(xp.StateError, match="attach_grad"):
        (leaf(xp, [1]) * 2).backward()


def test_a_second_backward_needs_the_graph_retained(xp):
    x = leaf(xp, [2])
    with xp.autograd.record():
        y = x * x
    y.backward(retain_graph=True)
    y.backward()
    with pytest.raises(xp.StateError, match="retain_graph"):
        y.backward()
    assert x.grad.tolist() == [8]


def test_a_write_that_spoils_a_saved_value_is_an_error_and_changes_no_gradient(xp):
    x, other = leaf(xp, [1, 2]), leaf(xp, [5])
    with xp.autograd.record():
        y = xp.exp(x)
        total = xp.sum(y) + other
    y[1:][0] = 0.0
    with pytest.raises(xp.StateError, match=r"float64\[2\] that Exp saved .* changed in place"):
        total.backward()
    assert (x.grad.tolist(), other.grad.tolist()) == ([0, 0], [0])


def test_a_leaf_cannot_be_changed_while_recording(xp):
    x = leaf(xp, [1, 2])
    with xp.autograd.record(), pytest.raises(xp.StateError, match="collects a gradient"):
        x[:1] += 1
    x -= 1
    assert x.tolist() == [0, 1]


def test_complex_numbers_are_refused_and_not_ignored(xp):
    x = leaf(xp, [1, 2])
    with xp.autograd.record():
        y = xp.abs(xp.fft.rfft(x))
    with pytest.raises(TypeError, match="complex"):
        y.backward()


def test_closing_handles_leaves_the_tape_whole(xp):
    x = leaf(xp, [1, 2])
    with xp.autograd.record():
        factor = xp.asarray([3.0, 4.0])
        product = x * factor
        y = product * product
    factor.close()
    product.close()
    y.backward()
    assert x.grad.tolist() == [18, 64]


def test_a_long_tape_runs_and_is_freed(xp):
    gc.collect()
    before = xp.memory_in_use()
    y = x = leaf(xp, [1])
    with xp.autograd.record():
        for _ in range(100_000):
            y = y + x
    y.backward()
    assert x.grad.tolist() == [100_001]
    del x, y
    assert xp.memory_in_use() == before


def test_each_thread_records_for_itself(xp):
    x, seen = leaf(xp, [1]), []
    with xp.autograd.record():
        thread = threading.Thread(target=lambda: seen.append((x * 2).is_tracked))
        thread.start()
        thread.join()
        seen.append((x * 2).is_tracked)
    assert seen == [False, True]


VIEWS = [
    lambda a: a,
    lambda a: a[1],
    lambda a: a[:, ::-1],
    lambda a: a.T[1:],
    lambda a: a.reshape(-1)[2:7:2],
    lambda a: a[..., None, 0],
]
WRITES = st.tuples(
    st.sampled_from(VIEWS), st.sampled_from(["set", "add", "multiply"]), st.sampled_from(VIEWS)
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(WRITES, min_size=1, max_size=4), st.booleans())
def test_writes_through_views_reach_every_other_view(xp, writes, starts_tracked):
    def program(x, factor):
        base = x * 1.0 if starts_tracked else xp.ones((3, 3), dtype=x.dtype)
        early = [each(base) for each in VIEWS] + [xp.broadcast_to(base[0], (2, 3))]
        for target, how, source in writes:
            part, value = target(base), factor * xp.mean(source(base)) + target(x)
            if how == "set":
                part[...] = value
            elif how == "add":
                part += value
            else:
                part *= value
        return xp.stack([xp.sum(xp.sin(each * 1.0)) for each in early])

    check_gradient(xp, program, np.linspace(-0.5, 0.6, 9).reshape(3, 3), np.array(0.3))
