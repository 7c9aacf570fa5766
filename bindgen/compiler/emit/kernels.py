"""Calls of the kernels."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import astuple

from bindgen.compiler.emit.printer import Printer
from bindgen.compiler.emit.scalars import literal
from bindgen.compiler.ir import kernels as k
from bindgen.compiler.ir.expr import Expr, const, product
from bindgen.compiler.ir.statements import Kernel
from bindgen.compiler.ir.tensor import Tensor, indexes_of, ravel
from bindgen.compiler.ir.types import FLOAT32

_GEMM_SCRATCH = 131072


def header(call: Kernel) -> str:
    """The file in `c_api/kernels` that declares it, without the suffix."""
    match call:
        case k.Convolution():
            return call.method
        case k.AlongAxis():
            return "pool" if call.function == "global_average" else "softmax"
    return {k.Pool: "pool", k.LayerNorm: "layer_norm", k.Attention: "attention"}.get(type(call), "gemm")


def scratch_bound(call: Kernel) -> Expr:
    """The most floats of scratch that its header allows it on one thread."""
    match call:
        case k.Product():
            return const(_GEMM_SCRATCH)
        case k.Attention():
            return (call.keys + 16) * (call.key_size + call.target.shape[3] + 64)
        case k.Convolution(method="winograd"):
            return (call.x.shape[3] + call.target.shape[3] + 32) * ((call.tile + 2) ** 2 * 64)
        case k.Convolution(method="conv"):
            w, channels = call.window, call.x.shape[3]
            padded = [(w[2 + a] - 1) * w[6 + a] + (w[4 + a] - 1) * w[8 + a] + 1 for a in (0, 1)]
            return abs(product([call.x.shape[0], *padded, channels])) + w[4] * w[5] * channels * 2 + 32
    return const(0)


class Calls:
    """`scratch` writes what gives a kernel its scratch, from C for the count of floats, and names it."""

    def __init__(self, out: Printer, scratch: Callable[[str], str]) -> None:
        self._out, self._scratch = out, scratch

    def write(self, call: Kernel) -> None:
        y = call.target
        with self._out.block(f"if ({self._out.value(y.size > 0)})" if y.size.low == 0 else ""):
            match call:
                case k.Dense():
                    depth, columns = call.x.shape[-1], y.shape[-1]
                    rows, ending = product(y.shape[:-1]), self._epilogue(call)
                    self._call(
                        "gemm_packed",
                        rows,
                        columns,
                        depth,
                        "1",
                        call.x,
                        depth,
                        call.weights,
                        y,
                        columns,
                        ending,
                    )
                case k.Convolution():
                    self._convolution(call)
                case k.Product():
                    self._product(call)
                case k.Pool():
                    window, padding = self._listed(*call.window), self._listed(*call.padding)
                    self._shape("pool", y.shape[0], y.shape[3], f"{{{window}}}", padding)
                    self._call(f"{call.function}_pool_nhwc", "&shape", call.x, y)
                case k.AlongAxis():
                    self._call(call.function, *call.sizes, call.x, y)
                case k.LayerNorm():
                    inputs = (call.x, None, call.gamma, call.beta, literal(call.epsilon, FLOAT32))
                    self._call("layer_norm", product(y.shape[:-1]), y.shape[-1], *inputs, y, None, None)
                case k.Attention():
                    self._attention(call)

    def _listed(self, *arguments: Expr | Tensor | str | None) -> str:
        given = [each.root.memory if isinstance(each, Tensor) else each for each in arguments]
        return ", ".join(self._out.value(e) if isinstance(e, Expr) else e or "NULL" for e in given)

    def _call(self, function: str, *arguments: Expr | Tensor | str | None) -> None:
        self._out.line(f"ndk_{function}(run->context, {self._listed(*arguments)});")

    def _shape(self, kind: str, *fields: Expr | str) -> None:
        self._out.line(f"const ndk_{kind}_shape shape = {{{self._listed(*fields)}}};")

    def _room(self, function: str, *arguments: Expr | str) -> str:
        return self._scratch(f"ndk_{function}_scratch(run->context, {self._listed(*arguments)})")

    def _at(self, x: Tensor | None, offset: Expr) -> str:
        return self._listed(x) + ("" if offset == 0 else f" + {self._out.operand(offset)}")

    def _epilogue(self, call: k.Weighted) -> str:
        function, alpha, beta = astuple(call.activation)
        activation = f"{{NDK_{function}, {literal(alpha, FLOAT32)}, {literal(beta, FLOAT32)}}}"
        self._out.line(
            f"const ndk_epilogue ending = {{{self._listed(call.bias, call.residual, activation)}}};"
        )
        return "&ending"

    def _convolution(self, call: k.Convolution) -> None:
        y, window = call.target, f"{{{self._listed(*call.window)}}}"
        self._shape("conv", y.shape[0], call.x.shape[3], y.shape[3], const(call.groups), window)
        shape = ["&shape", *([str(call.tile)] if call.tile else [])]
        scratch = [] if call.method == "depthwise" else [self._room(call.method, *shape)]
        self._call(call.method, *shape, call.x, call.weights, y, self._epilogue(call), *scratch)

    def _product(self, call: k.Product) -> None:
        y = call.target
        sizes, batch = (*y.shape[-2:], call.depth), indexes_of(y.shape[:-2])
        scratch = self._room("gemm", *sizes)
        with ExitStack() as stack:
            for each in batch:
                if not each.known:
                    stack.enter_context(self._out.loop(each, self._out.operand(each.data)))
            operands: list[Expr | str] = []
            for x, (offset, *strides, leading) in ((call.a, call.a_layout), (call.b, call.b_layout)):
                offset = sum((each * stride for each, stride in zip(batch, strides, strict=True)), offset)
                operands += [self._at(x, offset), leading]
            flags = (const(call.a_transposed), const(call.b_transposed))
            result = self._at(y, ravel((*batch, 0, 0), y.shape))
            self._call("gemm", *flags, *sizes, "1", *operands, result, y.shape[-1], None, scratch)

    def _attention(self, call: k.Attention) -> None:
        batch, queries, heads, size = call.target.shape
        inputs = (
            (call.q, call.q_layout),
            (call.k, call.k_layout),
            (call.v, call.v_layout),
            (call.mask, call.mask_layout),
        )
        layouts = [*(layout[1:] for _, layout in inputs), (queries * heads * size, size, heads * size)]
        strides = [f"{{{self._listed(*each)}}}" for each in layouts]
        self._shape("attention", batch, heads, queries, call.keys, call.key_size, size, *strides, "0", "0")
        pointers = [self._at(x, layout[0]) for x, layout in inputs]
        self._call(
            "attention", "&shape", call.scale, *pointers, call.target, self._room("attention", "&shape")
        )
