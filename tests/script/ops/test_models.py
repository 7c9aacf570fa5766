import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import numpy_helper
from safetensors.numpy import load_file

import bindgen
from bindgen import op
from tests.compiler.test_saved_graphs import FROZEN, GRAPH
from tests.script.support import compiled
from tests.support import toolchains

Ids = np.ndarray[tuple[int, int], np.dtype[np.int64]]
TEXT = """
<ir_version: 8, opset_import: ["" : 17]>
encoder (int64[batch, length] ids, float[batch, length] mask)
    => (float[batch, length, 64] hidden, int64[2, n] found) {
    rows = Gather(table, ids)
    axes = Constant<value_ints = [2]>()
    column = Unsqueeze(mask, axes)
    hidden = Mul(rows, column)
    found = NonZero(mask)
}
"""


def save(path, seed=0, **options):
    model = onnx.parser.parse_model(TEXT)
    table = np.random.default_rng(seed).normal(size=(5000, 64)).astype(np.float32)
    model.graph.initializer.append(numpy_helper.from_array(table, "table"))
    onnx.save(model, path, **options)
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return save(tmp_path_factory.mktemp("model") / "my encoder.onnx")


@pytest.fixture(scope="module")
def encoder(path):
    return op(path)


def feeds():
    random = np.random.default_rng(1)
    return {"ids": random.integers(0, 5000, (3, 5)), "mask": random.integers(0, 2, (5, 3)).astype("f").T}


def test_plain_python_gets_what_onnx_runtime_gives(path, encoder):
    expected = onnxruntime.InferenceSession(path).run(None, feeds())
    for found in (encoder(**feeds()), encoder(*feeds().values())):
        for pair in zip(found, expected, strict=True):
            np.testing.assert_array_equal(*pair, strict=True)


def test_wrong_arrays_raise(encoder):
    ids, mask = feeds().values()
    with pytest.raises(TypeError, match="'ids' must be an array of int64 with 2 axes, not of int32 with 2"):
        encoder(ids.astype(np.int32), mask)
    with pytest.raises(ValueError, match=r"my_encoder: .*mask"):
        encoder(ids, mask[:2])
    with pytest.raises(ValueError, match="my_encoder"):
        encoder(ids + 5000, mask)


class Pooler:
    def __init__(self, model):
        self.model = model

    def pool(self, ids):
        hidden, _ = self.model(ids, mask=(ids > 500).astype(np.float32))
        return hidden.sum(axis=1)


def test_compiled_code_calls_one_that_is_an_attribute(encoder):
    pooler = Pooler(encoder)

    def pool(ids: Ids):
        return pooler.pool(ids)

    ids = feeds()["ids"]
    np.testing.assert_array_equal(compiled(pool).pool(ids), pool(ids), strict=True)


def test_a_wrong_dtype_or_rank_is_refused_as_it_is_compiled(encoder):
    def dtype(ids: Ids):
        return encoder(ids, ids)

    def rank(ids: Ids):
        return encoder(ids[0], np.ones(ids.shape, np.float32))

    for function, cause in (
        (dtype, r"mask of my_encoder must be ndarray\[float32"),
        (rank, "not ndarray.int64, rank 1"),
    ):
        with pytest.raises(bindgen.BindgenError, match=rf"(?s)test_models.py:\d+.*{cause}"):
            compiled(function)


def test_the_cache_notices_new_external_data(tmp_path):
    def weights(seed):
        (tmp_path / "table.bin").unlink(missing_ok=True)
        path = save(tmp_path / "m.onnx", seed, save_as_external_data=True, location="table.bin")
        packed = op(path).packed("m")
        return packed.files[packed.data[0]]

    assert weights(0) != weights(1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.onnx"], "cannot read the model"),
        ([3], "cannot be an op"),
        (["m.onnx", 1], "only a PyTorch module"),
    ],
)
def test_what_is_no_model_is_explained(arguments, cause):
    with pytest.raises(bindgen.BindgenError, match=cause):
        op(*arguments)


@pytest.mark.full
def test_a_traced_pipeline_with_two_models_is_saved_and_loaded(path, encoder, tmp_path):
    other = op(save(tmp_path / "other.onnx", seed=5))

    def both(ids, mask):
        return encoder(ids, mask)[0], other(ids, mask)[0]

    bindgen.trace(both, *feeds().values()).save(tmp_path / "bundle")
    found = bindgen.load(tmp_path / "bundle")(*feeds().values())
    for each, model in zip(found, (path, tmp_path / "other.onnx"), strict=True):
        np.testing.assert_array_equal(each, onnxruntime.InferenceSession(model).run(None, feeds())[0])


@pytest.mark.full
def test_a_pytorch_module_gives_what_pytorch_does(tmp_path):
    program = Path(__file__).with_name("torch_program.py")
    paths = json.dumps([str(Path(bindgen.__file__).parents[1]), *sys.path])
    done = subprocess.run(
        [toolchains.torch_python(), program, paths], capture_output=True, text=True, cwd=tmp_path, check=False
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.full
def test_an_ndcore_graph_gives_its_saved_answer():
    answer = load_file(FROZEN / "graph-answer.safetensors")
    np.testing.assert_allclose(op(GRAPH)(answer["x"]), answer["y"], 1e-5, 1e-5, strict=True)
