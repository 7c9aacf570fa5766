import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from tests.ndcore import strategies as s
from tests.ndcore.strategies import assert_same, to_numpy


def philox(seed):
    return np.random.Generator(np.random.Philox(key=seed))


@pytest.mark.parametrize("seed", [0, 42, 2**64 - 1])
@pytest.mark.parametrize("dtype", s.FLOATING)
def test_uniform_numbers_are_those_of_numpys_philox(xp, seed, dtype):
    generator, oracle = xp.Generator(seed), philox(seed)
    for shape in ((8,), (0,), (3, 8), (50_001,)):
        drawn = xp.random.uniform(shape, dtype=getattr(xp, dtype), generator=generator)
        assert_same(drawn, oracle.random(shape, dtype))


def test_wide_integers_are_those_of_numpys_philox(xp):
    xp.random.seed(5)
    assert_same(xp.random.integers((20_000,), -7, 2**40), philox(5).integers(-7, 2**40, 20_000))


@pytest.mark.parametrize("dtype", s.FLOATING)
def test_normal_numbers(xp, dtype):
    drawn = to_numpy(
        xp.random.normal((50_001,), mean=3, std=2, dtype=getattr(xp, dtype), generator=xp.Generator(1))
    )
    assert drawn.dtype == dtype
    assert stats.kstest(drawn, "norm", (3, 2)).pvalue > 0.01
    assert abs(np.corrcoef(drawn[1:], drawn[:-1])[0, 1]) < 0.02


def test_integers_are_unbiased_where_a_quarter_of_the_words_are_rejected(xp):
    drawn = to_numpy(xp.random.integers((30_000,), -(2**63), 2**62, generator=xp.Generator(2)))
    assert drawn.max() < 2**62
    assert stats.chisquare(np.bincount(drawn % 3)).pvalue > 0.01


@pytest.mark.parametrize("dtype", ["int8", "uint8"])
def test_integers_fill_their_type(xp, dtype):
    info, options = np.iinfo(dtype), {"dtype": getattr(xp, dtype), "generator": xp.Generator(3)}
    drawn = to_numpy(xp.random.integers((5000,), info.min, info.max + 1, **options))
    assert (drawn.dtype, len(set(drawn))) == (dtype, 256)
    with pytest.raises(OverflowError, match=f"do not fit {dtype}"):
        xp.random.integers((1,), info.min, info.max + 2, **options)


def test_each_permutation_is_as_likely(xp):
    xp.random.seed(4)
    seen = Counter(tuple(to_numpy(xp.random.permutation(4))) for _ in range(2400))
    assert set(seen) == set(itertools.permutations(range(4)))
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


def test_rounding_never_reaches_high(xp):
    drawn = xp.random.uniform((1000,), low=2**24 - 2, high=2**24, dtype=xp.float32, generator=xp.Generator(0))
    assert set(to_numpy(drawn)) == {2**24 - 2, 2**24 - 1}


def test_a_failure_leaves_the_stream_where_it_was(xp):
    xp.random.seed(6)
    for call in (
        lambda: xp.random.uniform((4,), low=1, high=0),
        lambda: xp.random.uniform((4,), high=np.inf),
        lambda: xp.random.normal((4,), std=-1),
        lambda: xp.random.integers((4,), 2, 2),
        lambda: xp.random.permutation(-1),
    ):
        with pytest.raises(ValueError, match="random_"):
            call()
    assert_same(xp.random.uniform((4,)), philox(6).random(4))
