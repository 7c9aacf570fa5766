"""Code to compare with NumPy. A case's parameters are those of its names that are in `VARIABLES`."""

import ast
import linecache

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from bindgen.compiler.script import types as t
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.host.functions import load_functions

REALS = st.one_of(st.integers(-40, 40).map(lambda n: n / 4), st.floats(-1000, 1000, width=16))
SPECIAL = st.one_of(REALS, st.sampled_from([np.nan, np.inf, -np.inf, -0.0]))
SMALL = st.integers(-4, 4)
# Sizes agree often enough to broadcast and to multiply.
SIDES = st.one_of(
    st.shared(st.integers(0, 5), key="side"), st.shared(st.integers(2, 4), key="other"), st.just(1)
)


def array(dtype, rank, elements=None):
    shapes = st.tuples(*[SIDES] * rank)
    return t.Array(dtype, rank), hnp.arrays(dtype, shapes, elements=elements, fill=st.nothing())


VARIABLES = {
    "a": array("float32", 2, REALS),
    "b": array("float32", 2, REALS),
    "c": array("float32", 3, REALS),
    "v": array("float64", 1, REALS),
    "w": array("float64", 1, SPECIAL),
    "s": array("float32", 2, SPECIAL),
    "h": array("float16", 1, REALS),
    "i": array("int64", 1, SMALL),
    "j": array("int64", 2, SMALL),
    "u": array("uint8", 3),
    "q": array("int8", 1),
    "r": array("int32", 1),
    "m": array("bool", 1),
    "mm": array("bool", 2),
    "k": (t.INT, SMALL),
    "n": (t.INT, SMALL),
    "big": (t.INT, st.integers(-300, 300)),
    "x": (t.FLOAT, REALS),
    "ints": (t.List(t.INT), st.lists(SMALL, min_size=1, max_size=4)),
    "rows": (
        t.List(t.List(t.FLOAT)),
        st.lists(st.lists(REALS, min_size=1, max_size=2), min_size=1, max_size=3),
    ),
    "data": (t.BYTES, st.binary(max_size=9)),
}

# A case that starts with `~` may differ by rounding. The last of its statements is its result.
COMMON = """
~(c * j[:, :, None]).sum(axis=1) / np.maximum(j.sum(axis=1, keepdims=True), 1)
~a / np.linalg.norm(a, axis=1, keepdims=True)
z = np.zeros((3, 4), dtype=np.int64); z[k, : len(ints)] = ints; z
a[i] = b; a
a[k] = b[n]; a
u[i][:, i].astype(np.float32).transpose(2, 0, 1) / 255
~np.exp(v - v.max()) / np.exp(v - v.max()).sum()
np.argsort(-w, kind="stable")[:5].tolist()
a[k, n]
c[k:n, ..., None, ::-2]
c[k, :, i]
a[mm]
a[a > x] = 0; a
a[1:] += a[:-1]; a
u + big
a + b, a * x, 1 - a
np.array(rows), np.asarray(ints, dtype="float32")
a.reshape(k, -1)
np.concatenate([a, b], axis=k)
np.stack([row * 2 for row in a] + [a[0]])
a.sum(axis=k), a.mean(), s.max(axis=0), s.argmin(axis=n)
~a @ b.T
np.where(mm, a, x), np.clip(a, -1, x)
a.shape, a.ndim, a.size, len(a), a.dtype == np.float32, a.dtype == "float32"
"""

RARER = """
a[k], a[:, n], a[..., k], a[None], a[()]
a[k::n]
a[i, i]
c[:, i, i], c[i, :, i], c[i, ..., i]
c[j, k]
c[:, mm], c[m], c[..., m]
a[ints], a[[0, -1]], a[[]]
a[:, i] = x; a
a[m] = v; a
a[k, n] = big; a[k, n] *= 0.1; a
u[k, n, 0] = big; u
u[0] = x; u
a[:] = rows; a
a[::-1] = a; a
a[i] += 1; a
z = a.T; z[k] = 7; a
z = a.reshape(-1); z[k] = 7; a
z = c[:, ::2].reshape(len(c), -1); z[0] = 7; c
z = a.T.ravel(); z[k] = 7; y = a.flatten(); y[n] = 8; a, z, y
a.fill(x); b.sort(axis=k); a, b
q + q, q - r, q * q, -q, abs(q), ~q
q // r, q % r, r // k, r % k, q / q
q << i, q >> i, u >> 1, q & r, q | 3, q ^ q
i ** i
q ** 2, u * 0.5, 2 ** abs(i)
w // w, w % w, w / w, w ** 2, w ** 0.5, (w * np.inf) ** (0 * k + 0.5)
w == w, w != x, w < v, w <= x, x > w, w >= 0
u == big, u < big, q >= r, r.astype(np.uint64) > i
m & m, m | mm, ~m, m ^ m, m + m, m * m, m + 1, m * 2.5
np.logical_and(v, i), np.logical_or(m, mm), np.logical_not(v), np.logical_xor(m, m)
np.isnan(w), np.isinf(w), np.isfinite(w), np.sign(w), np.sign(q), np.abs(w)
np.floor(w), np.ceil(w), np.trunc(s), np.rint(s), np.round(s), np.sqrt(s), np.square(q)
np.round(v, k), a.round(2), np.round(r // 2, k)
np.maximum(w, 0.5), np.minimum(s, 1), np.maximum(q, r)
~np.log(s), np.tanh(s), np.log1p(w), np.log2(w), np.log10(w), np.exp(q), np.expm1(w), w ** x
~np.sin(v), np.cos(a), np.arctan(v), np.arctan2(v, x), np.hypot(a, x), np.sqrt(x), np.exp(k)
np.clip(u, big, 200), a.clip(min=0), np.clip(w, None, 1), np.clip(k, 0, 2.5)
np.add(a, b, out=a); a *= 3; a /= 7; q -= q; a, q
h + h, h * x, h.astype(np.float32), v.astype(np.float16), h.max(), h[0] * h[0]
v.astype(np.int32), q.astype(np.uint8), w.astype(bool), m.astype(float), r.astype("float32")
a[0, 0] * a[k, n] + 0.1, q[0] * q[k], q[0] + big, u[0, 0, 0] / 3, -q[0], r[0] > x
np.float32(x) / 3, np.uint8(big), np.int32(x), np.bool_(k), int(v[0]), float(q[0]), v[0].item()
str(a[0, 0] / 7), repr(a[0, 0] * 1e5), str(h[0]), f"{a[0, 0] / 7} {v[0]:.2f}", repr(q[0]), repr(m[0])
[10, 20, 30][i[0]], "ab" * i[0], list(range(i[0])), round(v[0]), round(a[0, 0] / 7, 2), max(v), sum(q)
c.sum(), c.sum(axis=(0, 2)), c.sum(axis=(k, n), keepdims=True)
q.sum(), m.sum(), u.sum(axis=0), i.prod(), q.sum(dtype=np.int8), np.sum(ints)
s.min(), q.max(), c.min(axis=k, keepdims=True), m.max()
s.argmax(), c.argmax(axis=k, keepdims=True), q.argmin(), np.argmax(ints), m.argmax()
mm.any(), mm.all(axis=k), np.any(w), np.count_nonzero(j), np.count_nonzero(j, axis=0)
~u.mean(axis=(0, 1)), a.std(), c.var(axis=k, ddof=1, keepdims=True), np.std(q), h.mean()
a.cumsum(), q.cumsum(), np.cumsum(c, axis=k), i.cumprod()
~np.linalg.norm(v), np.linalg.norm(j), np.linalg.norm(a, 1, axis=0), np.linalg.norm(v, np.inf)
~v @ v, a @ v, v @ a
~c @ a, a @ c, c @ c
j @ j, np.dot(i, i), mm @ m, np.dot(i, 2), np.outer(i, v)
np.sort(w) + 0, np.sort(j, axis=k), np.argsort(q, stable=True), np.sort(u, axis=None), np.unique(w) + 0
np.searchsorted(np.sort(w), v), np.searchsorted(np.sort(i), k, side="right"), np.bincount(abs(i), minlength=2)
np.sort(v[np.argpartition(v, 1)[:2]]) + 0
np.zeros(k), np.ones((2, n), np.uint8), np.full([2, 2], x), np.full(2, big, dtype=np.int8), np.empty((k, 0))
np.zeros_like(j), np.ones_like(a, dtype=int), np.full_like(q, 3), np.zeros(a.shape, a.dtype), np.eye(k)
np.arange(k), np.arange(k, big, 7), np.arange(big, k, n), np.arange(3, dtype=np.float32)
np.arange(k, n, 0.3), np.arange(0.1, x, 7.7, dtype=np.float32)
~np.linspace(k, x, n), np.linspace(0, 1, 5, endpoint=False), np.linspace(0, big, 3, dtype=int)
np.array([[k, x], [n, 1]]), np.array((k, True)), np.array([v, v]), np.array(x), np.array([]), np.array([q[0]])
np.array([big, k], dtype=np.uint8)
np.frombuffer(data, np.uint8), np.frombuffer(data, dtype="<i2", count=k, offset=1), q.tobytes()
c.transpose(), np.transpose(c, (k, n, 0)), c.swapaxes(k, n), np.moveaxis(c, k, n)
c.squeeze(k), np.expand_dims(a, n), np.expand_dims(v, (0, 2))
np.flip(c), np.flip(c, k), np.broadcast_to(v, (2, 3)), np.ascontiguousarray(c.T)
np.concatenate((v, i, ints)), np.stack([a, b], axis=k)
np.vstack([v, a]), np.hstack([v, x]), np.hstack([a, b])
np.pad(a, 1), np.pad(i, (k, n), constant_values=9), np.pad(u, ((0, 1), (2, 0), (0, 0)))
np.pad(a, 7, "reflect"), np.pad(i, (1, 6), mode="edge"), np.pad(i, 5, "wrap"), np.pad(i, 5, "symmetric")
np.repeat(j, k), j.repeat(2, axis=n), np.tile(i, 2), np.tile(i, (2, 1)), np.roll(j, big, axis=0)
np.take(a, i), a.take(j, axis=n), np.diff(j), np.take_along_axis(a, np.argsort(a, stable=True), axis=1)
np.roll(j, k), np.nonzero(j), np.where(m), np.argwhere(mm), np.flatnonzero(v)
np.isclose(w, v), np.allclose(v, v + 1e-9), np.array_equal(i, q)
c.tolist(), mm.tolist(), list(v), [e for e in reversed(q)], k in j, a.nbytes
bool(v[:k])
j[:1, :k].item()
p, o = a[0]; p / 3 + o
~np.median(w), np.median(j, axis=k), np.percentile(a, 30), np.quantile(j, 0.8, axis=1), np.ptp(q)
~np.average(a, axis=1, weights=np.arange(1, a.shape[1] + 1)), np.average(v), np.nansum(w), np.nanmean(s, 0)
np.nan_to_num(s), np.nan_to_num(w, nan=1, posinf=2), np.nan_to_num(q), np.fmax(w, 0.5), np.fmin(s, 1)
~np.interp(w, [-1, 0.5, 3], [4, 0, 2]), np.interp(x, [0, 1], [2, 3]), np.logaddexp(w, x), np.deg2rad(a)
np.convolve(i, j[0]), np.convolve(i, ints, "same"), np.convolve(ints, i, mode="valid")
np.array_split(a, k), np.split(a, ints, axis=1)
np.split(j, abs(k), axis=1)
np.append(v, x), np.append(a, a, axis=k), np.delete(i, n), np.delete(j, [0], axis=1)
np.atleast_1d(x), np.atleast_2d(v), np.fliplr(a), np.column_stack([v, v]), np.column_stack((j, j[:, 0]))
np.meshgrid(v, i), np.meshgrid(v, i, indexing="ij"), np.tril(j, k), np.triu(c), np.diag(j), np.diag(i)
a[np.ix_(i, m)]
np.isin(j, ints), np.unique(j, return_counts=True), np.unravel_index(c.argmax(), c.shape)
np.array(range(k, 5)), np.fromiter((e * 2 for e in ints), np.float32), np.float32("inf")
np.issubdtype(a.dtype, np.floating), np.issubdtype(u.dtype, np.signedinteger)
np.finfo(np.float32).eps, np.iinfo(q.dtype).max, np.pi, a.dtype.name, "%s %r" % (a.dtype, q.dtype)
z = c.squeeze(); z, z.shape, (z * 2).sum(), z.tolist()
z = c.squeeze() * 3; z - np.max(z), z / (z.sum() + 1)
z = c[:, :1].squeeze(); z.shape[0], np.stack([z] * 2, axis=-1)
np.zeros(ints), np.ones((1, *ints[:2]), bool)
c.reshape([len(c), *ints[:1]] + [-1])
c.transpose([*ints[:1], 0, 1][:3])
z = slice(k, n); a[z], a[z, z], a[0, slice(k)]
a.flatten(order="F"), a.ravel("C"), a.T.flat[k], np.array(v, ndmin=3), np.eye(2, 3, k), np.identity(2, int)
np.stack(a, axis=k), np.concatenate(rows), np.dstack([a, b]), np.atleast_3d(v), np.rot90(c, k)
np.r_[k, i, 2:5], np.r_[x, a[0]], np.c_[i, i], np.c_[a, a[:, 0]], np.mgrid[:2, k:5], np.mgrid[0:4:2]
np.hsplit(j, 2), np.vsplit(j, ints), np.hsplit(i, [1])
np.repeat(i, i), np.repeat(j, [2], axis=k)
np.insert(v, k, x), np.insert(i, 0, ints), np.diff(j, prepend=k), np.diff(j, axis=0, append=j)
np.put_along_axis(j, np.argsort(j, stable=True)[:, :1], k, 1); np.fill_diagonal(a, x); a, j
np.lib.stride_tricks.sliding_window_view(v, k), np.lib.stride_tricks.sliding_window_view(c, 2, axis=n)
np.triu_indices(3, k), np.tril_indices(2), np.select([i > 0, i < -1], [i, 2 * i], 9), np.isscalar(x)
np.unique(j, True, True, True), np.unique(w, return_inverse=True)[1], np.isin(i, ints, invert=True)
np.union1d(i, q), np.intersect1d(i, j), np.setdiff1d(j, ints), np.lexsort((i, i % 2))
np.partition(j, k)[:, k], np.digitize(v, [-1, 0.5, 3]), np.digitize(x, [3, 0], right=True)
np.digitize(i, ints), np.bincount(abs(i), weights=i / 2) * 1.0
~np.histogram(i, k), np.histogram(v, [-3, 0, 1, 9]), np.histogram(i, 4, range=(-2, 2))
np.subtract.outer(i, j), np.maximum.accumulate(j, axis=k), np.add.accumulate(q), np.logical_or.reduce(mm)
~np.logaddexp.reduce(v[:1].repeat(3)), np.add.reduce(a, axis=k), np.multiply(q, 2, dtype=np.float32)
np.add.at(v, i, x); np.maximum.at(j, (i, i), i); v, j
np.divide(a, b, out=np.zeros_like(a), where=b != 0), j.max(initial=k), s.min(axis=0, initial=0)
~np.nanmin(s, k), np.nanmax(w), np.nanmax(q), np.nanstd(s, 0), np.nanmedian(w), np.nanmedian(s, axis=1)
np.nanargmax(w), np.nanargmin(s, axis=k)
~np.percentile(v, [25, 75]), np.quantile(j, (0.5,), axis=k), np.median(a, axis=n, keepdims=True)
~np.einsum("bsh,bs->bh", c, a), np.einsum("ij,jk", j, j), np.einsum("i,i->", q, q), np.einsum("ij->ji", a)
~np.inner(a, b), np.trace(j), np.cross([k, n, 1], [1, 2, 3])
~np.linalg.inv(j + 30 * np.eye(len(j))[::-1])
~np.hanning(big), np.hamming(k), np.blackman(7), np.fft.rfftfreq(9, 0.5)
~np.abs(np.fft.rfft(a, abs(big))), np.fft.rfft(c, axis=k % 3).real, abs(np.fft.rfft(v)[1:].T)
~np.fft.rfft(i).imag
"""


class Case:
    def __init__(self, text):
        self.text, self.exact = text.removeprefix("~"), not text.startswith("~")
        tree = ast.parse(self.text)
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self.names = [name for name in VARIABLES if name in used]
        *steps, last = map(ast.unparse, tree.body)
        self.function = defined(
            f"def case({', '.join(self.names)}): {'; '.join([*steps, f'return {last}'])}\n"
        )
        self.arguments = st.tuples(*(VARIABLES[name][1] for name in self.names))

    def request(self, name):
        return Request(name, self.function, types={each: VARIABLES[each][0] for each in self.names})


def defined(source):
    file, names = f"<{source.strip()}>", {"np": np}
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names)
    return names["case"]


def parsed(text):
    return [Case(line) for line in text.strip().splitlines()]


def built(cases):
    return dict(
        zip(cases, load_functions([case.request(f"f{n}") for n, case in enumerate(cases)]), strict=True)
    )
