"""Telling which of the kernels' activations an expression is, however it is spelled."""

from collections.abc import Callable

import numpy as np

from bindgen.compiler.ir.evaluate import evaluate
from bindgen.compiler.ir.expr import Expr, apply, clamp, maximum, parts, select
from bindgen.compiler.ir.kernels import Activation
from bindgen.compiler.ir.types import FLOAT32
from bindgen.compiler.operators.elementwise import gelu, sigmoid

_SMOOTH: dict[str, Callable[[Expr], Expr]] = {
    "SIGMOID": sigmoid,
    "SILU": lambda x: x * sigmoid(x),
    "TANH": lambda x: apply("tanh", x),
    "GELU": gelu,
    "GELU_TANH": lambda x: gelu(x, "tanh"),
}
_ANALYTIC = {"const", "symbol", "add", "sub", "mul", "div", "neg", "exp", "tanh", "erf"}
_SIZES = np.concatenate([np.linspace(0, 12, 193), np.geomspace(1e-3, 1e12, 61)])
_SAMPLES = np.concatenate([_SIZES, -_SIZES]).astype(np.float32)


def activation(value: Expr, x: Expr) -> Activation | None:
    """`value` depends on the symbol `x` alone."""
    if value.type is not FLOAT32:
        return None
    if all(part.op in _ANALYTIC for part in parts(value)):
        # Two short analytic formulas that agree at all these points are the same function.
        found = evaluate(value, {x: _SAMPLES})
        for name, function in _SMOOTH.items():
            if np.allclose(found, evaluate(function(x), {x: _SAMPLES}), rtol=1e-6, atol=5e-7):
                return Activation(name)
        return None
    if value in (maximum(x, 0), maximum(0, x), clamp(x, 0, np.inf)):
        return Activation("RELU")
    gates = (clamp(x * (1 / 6) + 0.5, 0, 1), clamp(x + 3, 0, 6) / 6)
    if value in (*(x * gate for gate in gates), *(gate * x for gate in gates), x * clamp(x + 3, 0, 6) / 6):
        return Activation("HARD_SWISH")
    numbers = [part.data for part in parts(value) if part.known and not np.isnan(part.data)][:4]
    for alpha in numbers:
        if value is select(x < 0, x * alpha, x):
            return Activation("LEAKY_RELU", alpha)
        for beta in numbers:
            if value is clamp(x, alpha, beta):
                return Activation("CLIP", alpha, beta)
            if value is clamp(x * alpha + beta, 0, 1):
                return Activation("HARD_SIGMOID", alpha, beta)
    return None
