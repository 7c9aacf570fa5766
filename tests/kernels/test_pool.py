import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.kernels.library import Out
from tests.kernels.reference import (
    close,
    coordinates,
    gather,
    generators,
    nhwc,
    normal,
    places,
    scatter,
    sizes,
    window,
    windows,
)

any_windows = st.one_of(windows(12), st.builds(window, st.integers(2, 21), st.just(2), st.just(2)))


@settings(max_examples=50)
@given(generators, st.integers(0, 3), sizes(20), any_windows)
def test_maximum(kernels, random, batch, channels, w):
    shape, out = (
        {"batch": batch, "channels": channels, "window": w},
        (batch, channels, w["out_h"], w["out_w"]),
    )
    values, chances = [-np.inf, -2, -1, 0, 1, np.inf, np.nan], [0.2, 0.2, 0.2, 0.2, 0.14, 0.02, 0.04]
    x, dy = random.choice(values, (batch, channels, w["in_h"], w["in_w"]), p=chances), normal(random, *out)
    taps = gather(w, x, -np.inf)
    y = taps.max(-1).reshape(out)
    np.testing.assert_array_equal(kernels("max_pool_nchw", shape, x, Out(out)), y)
    np.testing.assert_array_equal(kernels("max_pool_nhwc", shape, nhwc(x), Out(nhwc(y).shape)), nhwc(y))

    order = np.arange(taps.shape[-1])
    rank = np.where(np.isnan(taps), 100 + order, np.where(places(w) < 0, -100, np.clip(taps, -9, 9)))
    routed = (rank.argmax(-1)[..., None] == order) * dy.reshape(*taps.shape[:3], 1)
    close(kernels("max_pool_backward", shape, x, dy, Out(x.shape)), scatter(w, routed))


@settings(max_examples=50)
@given(
    generators, st.integers(0, 3), sizes(20), any_windows, st.booleans(), st.integers(0, 2), st.integers(0, 2)
)
def test_average(kernels, random, batch, channels, w, count_padding, bottom, right):
    padding = {"count_padding": count_padding, "pad_bottom": bottom, "pad_right": right}
    shape = {"batch": batch, "channels": channels, "window": w} | padding
    out = (batch, channels, w["out_h"], w["out_w"])
    x, dy = normal(random, batch, channels, w["in_h"], w["in_w"]), normal(random, *out)
    down = (coordinates(w, "h") < w["pad_top"] + w["in_h"] + bottom).sum(1)
    across = (coordinates(w, "w") < w["pad_left"] + w["in_w"] + right).sum(1)
    divisor = np.maximum(1, np.outer(down, across).ravel() if count_padding else (places(w) >= 0).sum(1))
    taps = gather(w, x)
    y = (taps.sum(-1) / divisor).reshape(out)
    close(kernels("average_pool_nchw", shape, x, Out(out)), y)
    close(kernels("average_pool_nhwc", shape, nhwc(x), Out(nhwc(y).shape)), nhwc(y))
    shares = np.broadcast_to((dy.reshape(taps.shape[:3]) / divisor)[..., None], taps.shape)
    close(kernels("average_pool_backward", shape, dy, Out(x.shape)), scatter(w, shares))


@settings(max_examples=30)
@given(generators, st.integers(0, 4), st.integers(1, 1500), st.one_of(st.just(1), sizes(40)))
def test_global_average(kernels, random, outer, count, inner):
    x = normal(random, outer, count, inner)
    close(kernels("global_average", outer, count, inner, x, Out((outer, inner))), x.mean(1), 1e-6)
