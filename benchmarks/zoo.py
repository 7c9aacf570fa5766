"""Real models, for the benchmarks and the `full` tests. Each is fetched or exported once."""

import itertools
import os
import tempfile
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download

from benchmarks.tools import HERE, run

TOOLS = Path(
    os.environ.get("BINDGEN_TOOLS")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bindgen-tools")
)


def minilm(file: str = "onnx/model.onnx") -> Path:
    return Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", file))


def exported(name: str, exporter: str = "script") -> Path:
    """A timm model from one of PyTorch's exporters, `script` or `dynamo`, with a symbolic batch."""
    folder = TOOLS / "models" / f"{name}-{exporter}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        private = Path(tempfile.mkdtemp(dir=folder.parent))
        run(TOOLS / "torch/bin/python", HERE / "export_model.py", name, exporter, private / "model.onnx")
        private.replace(folder)
    return folder / "model.onnx"


def perceptron(sizes: tuple[int, ...]) -> onnx.ModelProto:
    """Dense layers of these widths with ReLU between them, as PyTorch exports them, with seeded weights."""
    random, nodes, weights, last = np.random.default_rng(0), [], [], "features"
    for k, (inputs, outputs) in enumerate(itertools.pairwise(sizes), 1):
        for name, shape in ((f"w{k}", (outputs, inputs)), (f"b{k}", (outputs,))):
            values = random.normal(size=shape) / np.sqrt(inputs)
            weights.append(onnx.numpy_helper.from_array(values.astype(np.float32), name))
        product = "scores" if k == len(sizes) - 1 else f"product{k}"
        nodes.append(onnx.helper.make_node("Gemm", [last, f"w{k}", f"b{k}"], [product], transB=1))
        nodes.append(onnx.helper.make_node("Relu", [product], [last := f"hidden{k}"]))
    ends = (("features", sizes[0]), ("scores", sizes[-1]))
    first, final = (
        onnx.helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, ["batch", size]) for n, size in ends
    )
    graph = onnx.helper.make_graph(nodes[:-1], "perceptron", [first], [final], weights)
    return onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8)
