import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore import strategies as s
from tests.ndcore.gradients import check_gradient
from tests.ndcore.strategies import assert_same, share

NORMS = st.sampled_from(["backward", "ortho", "forward"])
SHAPES = s.shapes(min_dims=1, max_dims=3, min_side=2, max_side=7)


def assert_transform(xp, name, a, **options):
    expected = getattr(np.fft, name)(a, **options)
    atol = 200 * np.finfo(expected.dtype).eps * np.max(abs(expected), initial=1)
    assert_same(getattr(xp.fft, name)(share(xp, a), **options), expected, atol=atol)


def inputs(name, shape=SHAPES):
    return s.arrays((*s.FLOATING, "int32") if name in ("rfft", "ihfft", "rfftn") else s.INEXACT, shape)


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
@s.examples()
@given(st.none() | st.integers(1, 12), NORMS, st.data())
def test_one_axis(xp, name, n, norm, data):
    a = data.draw(inputs(name))
    assert_transform(xp, name, a, n=n, norm=norm, axis=data.draw(st.integers(-a.ndim, a.ndim - 1)))


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn"])
@s.examples()
@given(NORMS, st.data())
def test_several_axes(xp, name, norm, data):
    a = data.draw(inputs(name))
    axes = data.draw(st.permutations(range(a.ndim)))[: data.draw(st.integers(1, a.ndim))]
    lengths = [data.draw(st.sampled_from([-1, 1, 4, 9])) for _ in axes]
    for options in ({}, {"axes": axes}, {"axes": axes, "s": lengths}):
        assert_transform(xp, name, a, norm=norm, **options)


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
@pytest.mark.parametrize("shape", [(700, 101), (0, 4), (10007,)])
@s.examples(3)
@given(st.data())
def test_large_prime_and_empty_shapes(xp, name, shape, data):
    assert_transform(xp, name, data.draw(inputs(name, shape)))


@pytest.mark.parametrize("n", [1, 2, 7, 8])
def test_frequencies(xp, n):
    assert_same(xp.fft.fftfreq(n, d=0.3), np.fft.fftfreq(n, 0.3))
    assert_same(xp.fft.rfftfreq(n, dtype=xp.float32), np.fft.rfftfreq(n).astype("float32"))


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
@pytest.mark.parametrize("axes", [None, 0, (-1, 1)])
def test_shifts(xp, name, axes):
    a = np.arange(30.0).reshape(3, 2, 5)
    assert_same(getattr(xp.fft, name)(share(xp, a), axes=axes), getattr(np.fft, name)(a, axes))
    check_gradient(xp, lambda x: getattr(xp.fft, name)(x, axes=axes), a)


def test_failures(xp):
    with pytest.raises(ValueError, match=r"fft_fft\(float64\[0\]\): .* at least one point"):
        xp.fft.fft(xp.ones(0))
    with pytest.raises(ValueError, match="do not match the axes"):
        xp.fft.fftn(xp.ones((2, 2)), s=(2,), axes=(0, 1))
    with pytest.raises(TypeError, match=r"fft_rfft\(complex128\[2\]\)"):
        xp.fft.rfft(xp.ones(2, dtype=xp.complex128))
