"""Small models in ONNX's text form, and ONNX Runtime as the oracle."""

import numpy as np
import onnx
import onnxruntime

from tests.compiler.running import Model, compiled, library


def parsed(text, opset=18, **constants):
    """`text` is a graph and any functions. A constant that is a tuple is the shape of seeded values."""
    model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": {opset}, "local": 1]> {text}')
    random = np.random.default_rng(0)
    for name, value in constants.items():
        if isinstance(value, tuple):
            value = (random.normal(size=value) / np.sqrt(np.prod(value) / max(value))).astype(np.float32)
        value = np.float32(value) if isinstance(value, float) else value
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), name))
    return model


def session(model):
    """Of a model or its path, with no rewriting of the graph."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    return onnxruntime.InferenceSession(source, options)


def expected(model, *inputs):
    oracle = session(model)
    return oracle.run(None, {each.name: x for each, x in zip(oracle.get_inputs(), inputs, strict=True)})


def seeded_inputs(model, **sizes):
    random, found = np.random.default_rng(1), []
    for value in model.graph.input:
        kind = value.type.tensor_type
        shape = [sizes[size.dim_param] if size.dim_param else size.dim_value for size in kind.shape.dim]
        dtype = onnx.helper.tensor_dtype_to_np_dtype(kind.elem_type)
        found.append(
            np.asarray(
                random.normal(size=shape) if dtype.kind == "f" else random.integers(0, 2, shape), dtype
            )
        )
    return found


def assert_same(actual, wanted, tolerance=1e-4):
    for one, other in zip(actual, wanted, strict=True):
        np.testing.assert_allclose(one, other, tolerance, tolerance, strict=True)


class Batch:
    """Models by name, built by one run of the C compiler."""

    def __init__(self, models, **options):
        self.models = models
        self.bundles = {name: compiled(model, f"the_{name}") for name, model in models.items()}
        self.path = library(list(self.bundles.values()), **options)

    def run(self, name, *inputs, threads=1):
        model = Model(self.path, f"the_{name}", threads=threads)
        try:
            return model.run(*inputs)
        finally:
            model.close()

    def check(self, name, *inputs, threads=1):
        assert_same(self.run(name, *inputs, threads=threads), expected(self.models[name], *inputs))
