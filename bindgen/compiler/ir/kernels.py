"""The statements that call the float32 kernels of `c_api/kernels`, whose headers give their meaning."""

from dataclasses import dataclass

from bindgen.compiler.ir.expr import Expr
from bindgen.compiler.ir.statements import Kernel
from bindgen.compiler.ir.tensor import Tensor

PANEL = 16


@dataclass(frozen=True)
class Activation:
    """`function` is an `ndk_function`, without its prefix."""

    function: str = "IDENTITY"
    alpha: float = 0.0
    beta: float = 0.0


@dataclass(eq=False, kw_only=True)
class Weighted(Kernel):
    """A kernel that ends with activation(result + bias + residual). Its last axis is the output channel."""

    bias: Tensor | None = None
    residual: Tensor | None = None
    activation: Activation = Activation()
    packed: bool = False


@dataclass(eq=False)
class Dense(Weighted):
    """The rows of `x` times a constant matrix."""

    x: Tensor
    weights: Tensor


@dataclass(eq=False)
class Convolution(Weighted):
    """On NHWC, with OIHW weights until they are packed. `window` holds the fields of `ndk_window`."""

    x: Tensor
    weights: Tensor
    groups: int
    window: tuple[Expr, ...]
    method: str = "conv"
    tile: int = 0


@dataclass(eq=False)
class Product(Kernel):
    """Matrix products. Each layout is an offset, a stride for each batch axis, and the leading dimension."""

    a: Tensor
    a_layout: tuple[Expr, ...]
    a_transposed: bool
    b: Tensor
    b_layout: tuple[Expr, ...]
    b_transposed: bool
    depth: Expr


@dataclass(eq=False)
class Pool(Kernel):
    """On NHWC. `padding` is `count_padding`, `pad_bottom` and `pad_right`."""

    function: str
    x: Tensor
    window: tuple[Expr, ...]
    padding: tuple[Expr, ...]


@dataclass(eq=False)
class AlongAxis(Kernel):
    """`softmax` or `global_average`. `sizes` are the outer, middle and inner ones."""

    function: str
    x: Tensor
    sizes: tuple[Expr, ...]


@dataclass(eq=False)
class LayerNorm(Kernel):
    """Along the last axis."""

    x: Tensor
    epsilon: float
    gamma: Tensor | None = None
    beta: Tensor | None = None


@dataclass(eq=False)
class Attention(Kernel):
    """The target is [batch][query][head][column]. Each layout is an offset and the three `ndk_strides`."""

    q: Tensor
    q_layout: tuple[Expr, ...]
    k: Tensor
    k_layout: tuple[Expr, ...]
    v: Tensor
    v_layout: tuple[Expr, ...]
    mask: Tensor | None
    mask_layout: tuple[Expr, ...]
    keys: Expr
    key_size: Expr
    scale: Expr
