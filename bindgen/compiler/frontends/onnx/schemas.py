"""What ONNX's own schemas say of an operator: whether a node fits, and the function that defines it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import onnx
from onnx.defs import OpSchema

from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import Refused, Type

OLDEST_OPSET = 7


def domain_of(name: str) -> str:
    return "" if name == "ai.onnx" else name


@cache
def schema_of(op: str, domain: str, version: int) -> OpSchema:
    newest = onnx.defs.onnx_opset_version()
    if not domain and not OLDEST_OPSET <= version <= newest:
        raise Refused(f"opset {version} is not supported, only {OLDEST_OPSET} to {newest}")
    try:
        return onnx.defs.get_schema(op, version, domain)
    except (onnx.defs.SchemaError, TypeError):
        raise Refused(f"ONNX has no such operator in opset {version} of {domain or 'ai.onnx'}") from None


def onnx_name(element: Type) -> str:
    return {"float32": "float", "float64": "double"}.get(element.name, element.name)


def check_node(
    schema: OpSchema,
    node: onnx.NodeProto,
    inputs: Sequence[Tensor | None],
    given: Mapping[str, onnx.AttributeProto],
) -> None:
    if not schema.min_input <= len(inputs) <= schema.max_input:
        raise Refused(f"it cannot have {len(inputs)} inputs")
    if not schema.min_output <= len(node.output) <= schema.max_output:
        raise Refused(f"it cannot have {len(node.output)} outputs")
    formals, known = schema.inputs, schema.attributes
    chosen: dict[str, Type] = {}
    for position, x in enumerate(inputs):
        formal = formals[min(position, len(formals) - 1)]
        if x is None:
            if formal.option == OpSchema.FormalParameterOption.Single:
                raise Refused(f"its input {formal.name} is missing")
        elif f"tensor({onnx_name(x.element)})" not in formal.types:
            raise Refused(f"its input {formal.name} cannot be {x.element}")
        elif formal.is_homogeneous and chosen.setdefault(formal.type_str, x.element) is not x.element:
            raise Refused(f"its input {formal.name} is {x.element}, and another is {chosen[formal.type_str]}")
    for name, attribute in given.items():
        if name not in known:
            raise Refused(f"it has no attribute {name}")
        if attribute.type != int(known[name].type):  # type: ignore[call-overload]
            raise Refused(f"its attribute {name} is of the wrong type")
    for name, formal_attribute in known.items():
        if formal_attribute.required and name not in given:
            raise Refused(f"its attribute {name} is missing")


def defaults(schema: OpSchema) -> dict[str, onnx.AttributeProto]:
    return {name: each.default_value for name, each in schema.attributes.items() if each.default_value.type}


def function_of(
    schema: OpSchema, version: int, node: onnx.NodeProto, inputs: Sequence[Tensor | None]
) -> onnx.FunctionProto | None:
    """`node` has its attributes resolved."""
    untyped: Any = schema  # ONNX's stubs lack these members.
    dependent = untyped.context_dependent_function_opset_versions
    versions = sorted([*dependent, *untyped.function_opset_versions])
    if not versions:
        return None
    chosen = max((each for each in versions if each <= version), default=versions[0])
    function = onnx.FunctionProto()
    if chosen in dependent:
        given = node.SerializeToString(), [_type(x).SerializeToString() for x in inputs]
        function.ParseFromString(untyped.get_context_dependent_function_with_opset_version(chosen, *given))
    else:
        function.ParseFromString(untyped.get_function_with_opset_version(chosen))
    if not function.node:
        raise Refused("ONNX does not define it for these inputs and attributes")
    return function


def _type(x: Tensor | None) -> onnx.TypeProto:
    if x is None:
        return onnx.TypeProto()
    number = onnx.TensorProto.DataType.Value(onnx_name(x.element).upper())
    return onnx.helper.make_tensor_type_proto(number, [size.data if size.known else None for size in x.shape])
