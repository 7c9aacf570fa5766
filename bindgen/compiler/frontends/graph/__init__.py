"""Graphs that ndcore has saved. Each becomes an ONNX model of what it computes when it is not training."""

from importlib import import_module
from pathlib import Path

import onnx

from bindgen.compiler.frontends.graph.file import Saved, is_safetensors, load
from bindgen.compiler.frontends.graph.writer import OPSET, TRANSLATIONS, Step, Value, Writer
from bindgen.compiler.frontends.onnx import Shapes, translate
from bindgen.compiler.ir.statements import Program
from bindgen.compiler.ir.types import Refused
from bindgen.model.problems import BindgenError, Location, Problem

__all__ = ["is_safetensors", "read"]

for _family in ("arranging", "elementwise", "indexing", "layers", "reductions"):
    import_module(f"{__name__}.{_family}")

_MOST_OUTPUTS = 1 << 16


def read(path: Path, shapes: Shapes) -> Program:
    where = Location(str(path))
    try:
        model = _model(load(path))
    except Refused as refusal:
        fix = "record the block without what is named; docs/compile.md lists what is supported"
        raise BindgenError(Problem(str(refusal), fix, where)) from None
    # The description is JSON of any form, and these are how a wrong form shows.
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"the graph is damaged ({type(error).__name__}: {str(error)[:200]})"
        raise BindgenError(Problem(cause, "save or copy it again", where)) from None
    return translate(model, path, shapes)


def _names(stem: str, count: int) -> list[str]:
    return [stem] if count == 1 else [f"{stem}{k}" for k in range(count)]


def _model(saved: Saved) -> onnx.ModelProto:
    model = onnx.helper.make_model(onnx.GraphProto(), opset_imports=[onnx.helper.make_opsetid("", OPSET)])
    w, graph = Writer(model.graph), saved.graph
    values: list[Value | None] = [
        w.input(name, each["dtype"], each["shape"], each["batched"])
        for name, each in zip(_names("input", len(graph["inputs"])), graph["inputs"], strict=True)
    ]
    for each in graph["constants"]:
        data = saved.tensors[each["tensor"]]
        weak = each["scalar"] and not data.ndim and (data.itemsize == 8 or data.dtype == bool)
        values.append(w.constant(data)._replace(weak=weak))

    def value(number: int) -> Value:
        if not 0 <= number < len(values):
            raise ValueError(f"value {number} is used before it is defined")
        if (found := values[number]) is None:
            raise Refused(f"value {number} exists only for training")
        return found

    # A few bytes can claim many outputs, so those beyond each node's first share one limit.
    most = _MOST_OUTPUTS
    for number, node in enumerate(graph["nodes"]):
        op, count = node["op"], node["outputs"]
        w.place = f"{op[:100]} {number}"
        try:
            if op not in TRANSLATIONS:
                raise Refused("this operation is not supported")
            if not 0 < count <= most:
                raise Refused(f"it has {count} outputs, and the most is {most} at this point of the graph")
            most -= count - 1
            inputs = [None if each == -1 else value(each) for each in node["inputs"]]
            made = TRANSLATIONS[op](w, Step(w, op, inputs, count, node["attributes"], node["per_batch"]))
        except Refused as refusal:
            raise Refused(f"node {number} ({op[:100]}): {refusal}") from None
        outputs = [made] if isinstance(made, Value) else made
        values += [*(each._replace(weak=op == "Scalar") for each in outputs), *[None] * count][:count]
    for name, number in zip(_names("output", len(graph["outputs"])), graph["outputs"], strict=True):
        w.output(name, value(number))
    return model
