"""A compiled graph gives what ndcore's own replay gives, in the same types, at other batch sizes too."""

import itertools

import numpy as np
import pytest

from bindgen import BindgenError
from tests.compiler.running import Model, RunError, compiled_graph, library

UNARY = """abs negative positive square reciprocal sqrt sign exp expm1 log log2 log10 log1p sin cos tan
asin acos atan sinh cosh tanh asinh acosh atanh ceil floor trunc round isnan isinf isfinite signbit
logical_not"""
BINARY = """add subtract multiply divide floor_divide remainder maximum minimum copysign logaddexp atan2
hypot equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor"""
REDUCTIONS = "sum prod max min mean var std all any count_nonzero"


def elementwise(xp, x, i):
    edges = xp.asarray([0.0, -0.0, np.inf, -2.5], dtype=xp.float32)
    yield from (getattr(xp, name)(x) for name in UNARY.split())
    yield from (getattr(xp, name)(x, y) for name in BINARY.split() for y in (i, edges))
    yield from (abs(x) ** x, xp.clip(x, -0.5, 1), xp.clip(i, max=1.5), xp.clip(i, 1), xp.where(x > 0, i, 0.5))


def promotion(xp, x, i):
    small, octets, flags = xp.astype(i - 2, xp.int8), xp.astype(i * 60, xp.uint8), x > 0
    for one, other in itertools.combinations((x, small, octets, flags, 3, 2.5), 2):
        if not isinstance(one, int):
            yield from (one + other, one * other, one < other, one / other)
    yield from (
        small // 2,
        small % -3,
        7 // small,
        7 % small,
        small**3,
        -octets,
        octets < 300,
        ~flags,
        ~octets,
    )
    yield from (
        octets << 2,
        small >> 1,
        small & octets,
        flags | flags,
        flags + flags,
        small ^ 5,
        xp.exp(small),
    )
    yield from (xp.sum(octets), xp.sum(flags), xp.max(small), xp.mean(small), xp.astype(x * 9, xp.int16))


def reductions(xp, x, i):
    for name, (axis, keep) in itertools.product(
        REDUCTIONS.split(), [(None, False), ((0, -1), True), (1, False)]
    ):
        yield getattr(xp, name)(x, axis=axis, keepdims=keep)
    yield from (
        xp.argmax(x),
        xp.argmin(i, axis=-1),
        xp.argmax(x, keepdims=True),
        xp.var(x, axis=2, correction=1),
    )
    yield from (xp.cumulative_sum(x, axis=1, include_initial=True), xp.cumulative_prod(i, axis=0))
    yield from (xp.linalg.vector_norm(x, axis=-1, ord=order) for order in (0, 1, 2, 3, np.inf))
    yield from (xp.sort(x, axis=1), xp.argsort(i, descending=True), xp.sort(xp.log(x), descending=True))


def arrangements(xp, x, i):
    n = x.shape[0]
    yield from (xp.reshape(x, (n * 3, 4)), xp.reshape(x, (-1, 2)), xp.permute_dims(x, (2, 0, -2)), x.mT)
    yield from (xp.expand_dims(x, axis=-1), xp.squeeze(x[:, :1], axis=1), xp.flip(x), xp.flip(x, axis=1))
    yield from (
        xp.broadcast_to(x, (2, n, 3, 4)),
        *xp.broadcast_arrays(x[:, :1], i[0]),
        *xp.unstack(x, axis=1),
    )
    yield from (
        xp.concat([x, i], axis=-1),
        xp.stack([x, x], axis=1),
        xp.roll(x, 5),
        xp.roll(x, (n + 1, -1), axis=(2, 1)),
    )
    yield from (
        xp.tile(x, (2,)),
        xp.tile(x[0], (n, 1, 2)),
        xp.repeat(x, 2, axis=1),
        xp.tril(x),
        xp.triu(x, k=1),
    )
    yield from (x / n, x * (n * 0.5 + 1), i < n, xp.arange(n))
    yield from (xp.zeros((n, 2)), xp.ones_like(i), xp.full((2 * n + 1,), 7, dtype=xp.int8), xp.eye(n, 3, k=1))
    yield from (xp.arange(1, 9, 3) + x[..., 1:], xp.arange(0, 1, 0.25) * x, xp.diff(x, axis=1))
    yield from (
        x @ x.mT,
        x @ x[0, 0],
        x[0, 0] @ x[0, 0],
        i @ i.mT,
        xp.tensordot(x, x[0], axes=2),
        xp.vecdot(x, x),
    )


def indexing(xp, x, i):
    rows = i[:, 0, :2] % 3
    yield from (
        x[0],
        x[-1, 1],
        x[..., None, 2],
        x[:, ::-1],
        x[:, -9::-1],
        x[1:, :, 3:0:-2],
        x[None, :, 1:9:2],
    )
    yield from (x[:, rows], x[:, rows, rows], x[0, :, rows], x[:, 1, rows - 4], x[:, rows, None, 0])
    yield from (
        xp.take(x, i[0, 0], axis=2),
        xp.take_along_axis(x, i, axis=2),
        xp.take_along_axis(x[:1], i, axis=-1),
    )
    y = x * 2
    y[:, 1, ::2] = x[:, 0, 1:3]
    y[..., 3] = 5
    yield y


def layers(xp, x, i):
    nn, random = xp.nn, np.random.default_rng(0)

    def weights(*shape):
        return xp.asarray(random.uniform(0.1, 1, shape), dtype=x.dtype)

    image, heads = xp.stack([x, x * x], axis=1), xp.reshape(x, (-1, 2, 3, 2))
    yield from (nn.relu(x), nn.leaky_relu(x, 0.1), nn.sigmoid(x), nn.silu(x), nn.gelu(x), nn.dropout(x, 0.5))
    yield from (
        nn.softmax(x, 1),
        nn.log_softmax(x, -1),
        nn.linear(x, weights(5, 4), weights(5)),
        nn.linear(x, weights(2, 4)),
    )
    yield nn.conv2d(
        image, weights(4, 1, 2, 3), weights(4), stride=(1, 2), padding=(1, 2), dilation=(2, 1), groups=2
    )
    yield from (nn.max_pool(image, (2,), padding=(1,)), nn.avg_pool(image, (3, 2), stride=(1,), padding=(1,)))
    yield from (
        nn.batch_norm(x, weights(3), weights(3)),
        nn.batch_norm(image, *(weights(2) for _ in range(4))),
    )
    yield from (nn.layer_norm(x), nn.layer_norm(x, weights(4), weights(4)), nn.embedding(i, weights(4, 5)))
    for mask, causal in (
        (None, False),
        (None, True),
        (weights(3, 3), True),
        (xp.asarray([True, False, True]), False),
    ):
        yield nn.attention(heads, heads * 2, heads + 1, mask, causal=causal)
    yield from (nn.cross_entropy(x, i[..., 0]), nn.binary_cross_entropy(x, x * x), nn.huber_loss(x, x * x))


def layers_in_float64(xp, x, i):
    return layers(xp, xp.astype(x, xp.float64), i)


def inputs(batch):
    random = np.random.default_rng(batch)
    return random.normal(size=(batch, 3, 4)).astype(np.float32), random.integers(0, 4, (batch, 3, 4))


def saved(xp, function, path):
    def forward(call):
        for each in function(xp, call.input(0), call.input(1)):
            call.add_output(each)
        return 0

    xp.CachedOp(xp.Block.custom(forward), *map(xp.asarray, inputs(2))).save(str(path))
    return path


@pytest.mark.parametrize(
    "function", [elementwise, promotion, reductions, arrangements, indexing, layers, layers_in_float64]
)
def test_it_gives_what_the_replay_gives(xp, tmp_path, function):
    path = saved(xp, function, tmp_path / "model.graph")
    model, replay = Model(library([compiled_graph(path)]), "model"), xp.CachedOp.load(str(path))
    for batch in (1, 2, 5):
        wanted = replay.forward_all(*map(xp.asarray, inputs(batch)))
        for k, (one, other) in enumerate(zip(model.run(*inputs(batch)), wanted, strict=True)):
            np.testing.assert_allclose(
                one, np.from_dlpack(other), 2e-5, 2e-6, strict=True, err_msg=f"output {k}"
            )


def test_an_embedding_checks_its_indexes(xp, tmp_path):
    path = saved(xp, lambda xp, x, i: [xp.nn.embedding(i, xp.eye(4))], tmp_path / "model.graph")
    model, (x, i) = Model(library([compiled_graph(path)]), "model"), inputs(1)
    for bad in (-1, 4):
        with pytest.raises(RunError, match=r"IndexesBelow.*out of range"):
            model.run(x, np.full_like(i, bad))


def test_other_operations_are_refused_by_name(xp, tmp_path):
    path = saved(xp, lambda xp, x, i: [xp.linalg.svdvals(x)], tmp_path / "model.graph")
    with pytest.raises(BindgenError, match=r"node 0 \(SingularValues\): this operation is not supported"):
        compiled_graph(path)
