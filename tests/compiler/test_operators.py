"""Single operators beside ONNX Runtime, and the errors that bad indexes and sizes give at run time."""

import numpy as np
import pytest

from tests.compiler.graphs import Batch, assert_same, expected, parsed
from tests.compiler.random_nodes import MAKERS, model_of
from tests.compiler.running import RunError

HUGE = 2**63 - 1


@pytest.mark.parametrize(
    "seeds", [range(4), pytest.param(range(4, 30), marks=pytest.mark.full)], ids=["few", "many"]
)
@pytest.mark.parametrize("family", MAKERS)
def test_random_nodes(family, seeds):
    cases = {}
    for seed in seeds:
        random = np.random.default_rng(seed)
        cases[f"seed{seed}"] = model_of(*MAKERS[family](random), random)
    batch = Batch({name: model for name, (model, _) in cases.items()})
    for name, (model, inputs) in cases.items():
        try:
            exact = {"tolerance": 0} if family == "quantized" else {}
            assert_same(batch.run(name, *inputs), expected(model, *inputs), **exact)
        except AssertionError as error:
            error.add_note(f"{name}: {model.graph.node[0]}")
            raise


# The inputs after x, the node, and each bad value of `i` with what the message says.
BAD = {
    "gather_elements": ("int64[1, 1]", "GatherElements(x, i)", {3: "index 3 is out", -4: "index -4 is out"}),
    "gather_nd": ("int64[1, 2]", "GatherND(x, i)", {3: "index 3 is out", -HUGE: "out of range"}),
    "scatter_elements": ("int64[3, 4]", "ScatterElements(x, i, x)", {HUGE: "out of range"}),
    "scatter_nd": ("int64[3, 1]", "ScatterND(x, i, x)", {3: "index 3 is out"}),
    "pad": ("int64[4]", "Pad(x, i)", {-2: "would be -1", HUGE: "too large", 2**29: r"more than 2\^40"}),
    "reflect": ("int64[4]", 'Pad<mode = "reflect">(x, i)', {-HUGE: "too large"}),
    "resize": ("int64[2]", 'Resize<mode = "linear">(x, , , i)', {-1: "would be -1", HUGE: "would be"}),
    "scales": (
        "float[2]",
        "Resize(x, , i)",
        {0: "not above zero", np.nan: "not above zero", np.inf: "would be"},
    ),
    "top_k": ("int64[1]", "TopK(x, i)", {5: "k is 5, and the axis has size 4", -1: "would be -1"}),
    "cumulative": ("int64", "CumSum(x, i)", {2: "no axis 2", -HUGE: "no axis"}),
    "one_hot": ("int64", "OneHot(x, i, pair)", {-1: "would be -1"}),
    "reverse": ("int64[4]", "ReverseSequence(x, i)", {4: "length is 4", -1: "length is -1"}),
    "lstm": ("int32[4]", "LSTM<hidden_size = 1>(steps, w, w, , i)", {4: "length is 4", -1: "length is -1"}),
    "unpool": ("int64[3, 4, 1]", "MaxUnpool<kernel_shape = [2]>(steps, i)", {24: "index 24", -1: "index -1"}),
    "regions": ("int64[1]", "RoiAlign(image, box, i)", {3: "no image 3", -1: "no image -1"}),
    "vast_region": ("float[1, 4]", "RoiAlign(image, vast, first)", {1e30: "samples a side"}),
    "cache": ("int64[3]", "TensorScatter<axis = 1>(x, x, i)", {1: "cannot start at 1", -1: "cannot start"}),
    "einsum": ("float[5]", 'Einsum<equation = "ab,b">(x, i)', {0: "4 and 5"}),
}


@pytest.fixture(scope="module")
def guarded():
    def model(kind, node):
        outputs = "y, unused" if node.startswith("TopK") else "y"
        text = f"""g (float[n, m] x, {kind} i) => (y) {{
            steps = Unsqueeze(x, two)  image = Unsqueeze(steps, two)
            real = Cast<to = 1>(i)  vast = Mul(real, box)  {outputs} = {node} }}"""
        return parsed(text, 24, two=[2], first=[0], pair=(2,), w=(1, 4, 1), box=np.float32([[0, 0, 1, 1]]))

    return Batch({name: model(kind, node) for name, (kind, node, _) in BAD.items()})


@pytest.mark.parametrize("name", BAD)
def test_a_bad_index_or_size_is_an_error_that_names_the_node(guarded, name):
    kind, node, messages = BAD[name]
    shape = [size.dim_value for size in guarded.models[name].graph.input[1].type.tensor_type.shape.dim]
    dtype = kind.partition("[")[0].replace("float", "float32")
    for value, message in messages.items():
        with pytest.raises(RunError, match=rf"node 'y' \({node[:3]}\w*\): .*{message}"):
            guarded.run(name, np.ones((3, 4), np.float32), np.full(shape, value, dtype))
