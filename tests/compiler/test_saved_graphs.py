"""A graph file that ndcore once saved compiles with no built core, and a damaged one is refused."""

import json
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from bindgen import BindgenError
from bindgen.compiler.pipeline import compile_file
from tests.compiler.running import Model, compiled_graph, library

FROZEN = Path(__file__).parents[1] / "ndcore" / "training" / "format1"
GRAPH = FROZEN / "graph.safetensors"


def test_the_frozen_graph_gives_its_answer_at_any_batch_size():
    answer = load_file(FROZEN / "graph-answer.safetensors")
    model = Model(library([compiled_graph(GRAPH)]), "model")
    for rows in ([0], [1, 0, 1, 1, 0]):
        np.testing.assert_allclose(
            model.run(answer["x"][rows])[0], answer["y"][rows], 1e-5, 1e-5, strict=True
        )


def test_the_suffix_does_not_matter_and_the_batch_can_be_fixed(tmp_path):
    (path := tmp_path / "model.onnx").write_bytes(GRAPH.read_bytes())
    assert compile_file(path, "model", {}, False) == compile_file(GRAPH, "model", {}, False)
    model = Model(library([compiled_graph(path, shapes={"batch": 7})]), "model")
    assert [port["shape"] for port in model.signature["inputs"] + model.signature["outputs"]] == [
        [7, 1, 4, 4],
        [7, 3],
    ]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:-1] + bytes([content[-1] ^ 1]), "checksum is wrong"),
        (lambda content: content.replace(b"Conv", b"Cone"), "checksum is wrong"),
        (lambda content: content[:-4], "damaged.*cut short"),
        (lambda content: content[:100], "damaged"),
        (lambda content: content.replace(b'graph":"1"', b'graph":"2"'), "version 2 of ndcore.graph"),
        (lambda _: (FROZEN / "parameters.safetensors").read_bytes(), "tensors, but no graph"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, message):
    (path := tmp_path / "model.graph").write_bytes(damage(GRAPH.read_bytes()))
    with pytest.raises(BindgenError, match=message):
        compile_file(path, "model", {}, False)


def test_tensors_that_share_bytes_are_refused(tmp_path):
    entry = {"dtype": "U8", "shape": [8], "data_offsets": [0, 8]}
    header = json.dumps({"__metadata__": {"ndcore.graph": "1"}, "a": entry, "b": entry}).encode()
    (tmp_path / "model.graph").write_bytes(len(header).to_bytes(8, "little") + header + bytes(8))
    with pytest.raises(BindgenError, match="its tensors overlap"):
        compile_file(tmp_path / "model.graph", "model", {}, False)


def saved_nodes(path, *nodes):
    """A graph of one 2 by 2 input, whose output is the first node's."""
    plain = {"inputs": [0], "outputs": 1, "attributes": {}, "per_batch": {}, "untaped": False}
    graph = {
        "inputs": [{"dtype": "float32", "shape": [2, 2], "batched": False}],
        "constants": [],
        "nodes": [plain | each for each in nodes],
        "outputs": [1],
    }
    save_file({}, path, {"ndcore.graph": "1", "graph": json.dumps(graph)})
    return path


def test_any_integer_but_zero_is_true(tmp_path):
    def compiled(keepdims):
        path = saved_nodes(tmp_path / "model.graph", {"op": "ArgMax", "attributes": {"keepdims": keepdims}})
        return compile_file(path, "model", {}, False)

    assert compiled(2**40) == compiled(-1) == compiled(1) != compiled(0)


def test_nodes_share_the_limit_on_outputs(tmp_path):
    path = saved_nodes(tmp_path / "model.graph", *[{"op": "Relu", "outputs": 40000}] * 2)
    with pytest.raises(BindgenError, match=r"node 1 .* the most is 25537"):
        compile_file(path, "model", {}, False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"op": "Cholesky"}, r"node 0 \(Cholesky\): this operation is not supported"),
        ({"inputs": [0, 99]}, "value 99 is used before it is defined"),
        ({"inputs": [0, 2, 1]}, r"node 'Conv 0' \(Conv\): an input has rank 1"),
        ({"inputs": None}, "damaged"),
        ({"attributes": {}}, "damaged.*strides"),
        ({"outputs": 10**12}, "the most is"),
        ({"per_batch": {"group": 1}}, "group changes with the batch size"),
    ],
)
def test_a_bad_node_is_refused(tmp_path, change, message):
    with safe_open(GRAPH, "numpy") as file:
        graph = json.loads(file.metadata()["graph"])
    graph["nodes"][0] |= change
    save_file(load_file(GRAPH), tmp_path / "model.graph", {"ndcore.graph": "1", "graph": json.dumps(graph)})
    with pytest.raises(BindgenError, match=message):
        compile_file(tmp_path / "model.graph", "model", {}, False)
