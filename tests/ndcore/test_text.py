import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore import strategies as s
from tests.ndcore.strategies import share


def assert_prints(xp, a):
    assert str(share(xp, a)) == str(a)


@pytest.mark.parametrize("dtype", s.ANY)
@s.examples(20)
@given(st.booleans(), st.data())
def test_any_array_prints_as_in_numpy(xp, dtype, special, data):
    assert_prints(xp, data.draw(s.arrays(dtype, s.shapes(max_dims=4, max_side=9), special)))


@pytest.mark.parametrize("width", [32, 64])
@s.examples(200)
@given(st.data())
def test_any_numbers_print_as_in_numpy(xp, width, data):
    short = st.builds(lambda digits, power: digits * 10.0**power, st.integers(-999, 999), st.integers(-9, 17))
    a = np.array(data.draw(st.lists(st.floats(width=width) | short, min_size=2, max_size=2)), f"float{width}")
    pair = a.view(f"complex{2 * width}")
    for each in (a, a[:1], a[0, ...], pair, pair.reshape(())):
        assert_prints(xp, each)


@pytest.mark.parametrize("shape", [(1000,), (1001,), (7, 200), (6, 2, 100), (11, 10, 10), (1,) * 40 + (30,)])
@pytest.mark.parametrize("dtype", ["int16", "float32", "complex128"])
def test_long_lines_wrap_and_large_arrays_are_cut(xp, shape, dtype):
    assert_prints(xp, s.values(np.random.default_rng(0), dtype, shape))


def test_huge_arrays_take_no_time(xp):
    assert_prints(xp, np.broadcast_to(1.5, (2**25, 2**25)))
    with pytest.raises(ValueError, match="print a part"):
        str(xp.broadcast_to(xp.ones(1), (2,) * 50))
