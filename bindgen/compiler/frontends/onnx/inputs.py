"""A model's inputs and their symbolic dimensions, with those that the user fixes."""

from collections.abc import Mapping, Sequence

import onnx

from bindgen.compiler.frontends.onnx.graphs import Misbuilt, quoted, reads, text
from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.expr import Expr, const, leaf
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import INT64, MAX_DIMENSION, Refused
from bindgen.compiler.operators.node import element_type
from bindgen.model.problems import BindgenError, Problem

_Sizes = list[int | str]


def declare_inputs(
    b: Builder, graph: onnx.GraphProto, shapes: Mapping[str, int | Sequence[int | str]]
) -> tuple[dict[str, Tensor], dict[str, Expr], list[Misbuilt]]:
    """`shapes` gives a dimension's size, or an input's shape. An input with an initializer is a constant.

    The faults of inputs that nothing reads come last, since a node's own would say more.
    """
    constants = {each.name for each in graph.initializer}
    values = {text(each.name): each for each in graph.input if each.name not in constants}
    declared = {name: _declared(name, value) for name, value in values.items()}
    sizes = _with_given(declared, shapes)
    inputs, dimensions, unread = {}, {}, []
    for name, value in values.items():
        b.place = f"input {quoted(name)}"
        try:
            if (kind := value.type.WhichOneof("value")) != "tensor_type":
                raise Refused(
                    f"only tensors are supported, and this is of {(kind or 'no type').replace('_', ' ')}"
                )
            if (shape := sizes[name]) is None:
                raise Refused(f"its rank is not given; give its shape, as in --shape {name}=batch,3,224,224")
            for size in shape:
                if isinstance(size, str) and size not in dimensions:
                    dimensions[size] = leaf("symbol", INT64, None, (0, MAX_DIMENSION))
            found = b.shape([dimensions[size] if isinstance(size, str) else const(size) for size in shape])
            inputs[name] = Tensor(element_type(value.type.tensor_type.elem_type), found)
        except Refused as refusal:
            users = (node for node in graph.node if name in reads(node) and node.output)
            user = next((f" of node {quoted(n.name or n.output[0])} ({n.op_type})" for n in users), "")
            problem = Misbuilt(f"{b.place}{user}: {refusal}")
            if user or any(text(each.name) == name for each in graph.output):
                raise problem from None
            unread.append(problem)
    return inputs, dimensions, unread


def _declared(name: str, value: onnx.ValueInfoProto) -> _Sizes | None:
    if not value.type.tensor_type.HasField("shape"):
        return None
    sizes: _Sizes = []
    for axis, size in enumerate(value.type.tensor_type.shape.dim):
        named = (
            text(size.dim_param) if size.dim_param not in ("", "?", "None", "-1") else f"{name}_size_{axis}"
        )
        sizes.append(size.dim_value if size.HasField("dim_value") and size.dim_value >= 0 else named)
    return sizes


def _with_given(
    declared: dict[str, _Sizes | None], shapes: Mapping[str, int | Sequence[int | str]]
) -> dict[str, _Sizes | None]:
    names = [size for shape in declared.values() for size in shape or () if isinstance(size, str)]
    fix = f"choose from {', '.join(dict.fromkeys([*declared, *names]))}"
    declared, renamed = dict(declared), dict[int | str, int | str]()
    for name, given in shapes.items():
        sizes: _Sizes = [given] if isinstance(given, int) else list(given)
        if any(isinstance(size, int) and not 0 <= size <= MAX_DIMENSION for size in sizes):
            raise BindgenError(
                Problem(f"--shape gives {name} a size that is out of range", f"give 0 to {MAX_DIMENSION}")
            )
        if name not in declared and name not in names:
            raise BindgenError(
                Problem(f"--shape names {name}, which is no input or dimension of the model", fix)
            )
        own = [name] if name in names and (len(sizes) == 1 or name not in declared) else declared[name]
        if own is None:
            declared[name] = sizes
            continue
        if len(own) != len(sizes):
            raise BindgenError(
                Problem(f"--shape gives {name} {len(sizes)} sizes, and it has {len(own)}", fix)
            )
        for old, new in zip(own, sizes, strict=True):
            if (renamed.setdefault(old, new) if isinstance(old, str) else old) != new:
                cause = f"--shape gives {name} the size {new} where it already has {renamed.get(old, old)}"
                raise BindgenError(Problem(cause, "give each dimension one size"))
    return {name: shape and [renamed.get(size, size) for size in shape] for name, shape in declared.items()}
