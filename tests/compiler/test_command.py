"""`bindgen compile`: its files, its flags, and what it says of bad input."""

import json
import random

import numpy as np
import onnx
import pytest
import safetensors.numpy

import bindgen
from bindgen import BindgenError
from bindgen.cli import main
from bindgen.compiler.pipeline import compile_file
from tests.compiler.graphs import parsed

DENSE = "g (float[batch, length, 8] x) => (float[batch, length, ?] y) { y = MatMul(x, w) }"


def saved(folder, text=DENSE, opset=18, **constants):
    onnx.save(parsed(text, opset, **(constants or {"w": (8, 4)})), folder / "My model.onnx")
    return folder / "My model.onnx"


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def signature(out):
    return json.loads((out / "c/signature.json").read_text())


def refusal(path, **options):
    out = path.parent / "out"
    with pytest.raises(BindgenError) as caught:
        bindgen.compile(path, out=out, **options)
    assert not out.exists()
    return str(caught.value)


def test_the_command_writes_a_bundle(tmp_path, capsys):
    assert main(["compile", str(saved(tmp_path)), "--out", str(tmp_path / "out")]) == 0
    assert f"Wrote {tmp_path}/out/c/" in capsys.readouterr().out
    assert signature(tmp_path / "out") == {
        "version": 1,
        "name": "my_model",
        "dimensions": ["batch", "length"],
        "inputs": [{"name": "x", "identifier": "x", "type": "float32", "shape": ["batch", "length", 8]}],
        "outputs": [{"name": "y", "identifier": "y", "type": "float32", "shape": ["batch", "length", 4]}],
    }
    raw = [
        each.name
        for each in bindgen.inspect(tmp_path / "out/c").declarations
        if each.status != "safe" and each.kind == "function"
    ]
    assert raw == []


@pytest.mark.parametrize(
    ("flags", "shape"),
    [
        (["batch=2"], [2, "length", 4]),
        (["batch=2,length=3"], [2, 3, 4]),
        (["x=2x3x8"], [2, 3, 4]),
        (["x=n,3,8"], ["n", 3, 4]),
        (["length=0", "batch=1"], [1, 0, 4]),
    ],
)
def test_shape_fixes_dimensions(tmp_path, flags, shape):
    assert (
        main(
            ["compile", str(saved(tmp_path)), "--out", str(tmp_path), *(f"--shape={each}" for each in flags)]
        )
        == 0
    )
    assert signature(tmp_path)["outputs"][0]["shape"] == shape


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--shape=bach=1", "names bach, which is no input or dimension"),
        ("--shape=x=1,2", "gives x 2 sizes, and it has 3"),
        ("--shape=x=1,2,9", "gives x the size 9 where it already has 8"),
        ("--shape=batch=1,x=2,2,8", "gives x the size 2 where it already has 1"),
        ("--shape=batch=-1", "cannot read --shape"),
        ("--shape=batch=9999999999", "out of range"),
        ("--name=math", "C already uses the name math"),
        ("--name=../x", "not a lower-case identifier"),
    ],
)
def test_bad_flags(tmp_path, capsys, flag, message):
    assert main(["compile", str(saved(tmp_path)), "--out", str(tmp_path / "out"), flag]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_output_is_repeatable_and_spares_the_users_files(tmp_path):
    large, one, other = saved(tmp_path, w=(8, 40000)), tmp_path / "one", tmp_path / "other"
    for out in (one, other):
        bindgen.compile(large, out=out)
    assert files(one) == files(other)
    (weights,) = safetensors.numpy.load_file(one / "c/weights.safetensors").values()
    assert weights.size == 8 * 40000
    (one / "c/main.c").write_text("mine")
    bindgen.compile(saved(tmp_path), out=one)
    assert not (one / "c/weights.safetensors").exists()
    (one / "c/second.h").write_text("mine")
    before = files(one)
    with pytest.raises(BindgenError, match="in the way"):
        bindgen.compile(saved(tmp_path), out=one, name="second")
    assert files(one) == before


@pytest.mark.parametrize(
    ("body", "opset", "message"),
    [
        ("y = Unheard(x)", 18, "node 'y' (Unheard): ONNX has no such operator in opset 18"),
        ("y = Relu(x)", 6, "node 'y' (Relu): opset 6 is not supported"),
        ("y = Relu<speed = 1>(x)", 18, "(Relu): it has no attribute speed"),
        ('y = Gelu<approximate = "rough">(x)', 20, "(Gelu): approximate = 'rough' is not supported"),
        ("y = Softmax<axis = 2>(x)", 18, "(Softmax): there is no axis 2 in a tensor of rank 2"),
        ("y = Add(x, k)", 18, "(Add): its input B is int64, and another is float32"),
        ("y = MatMul(x, x)", 18, "(MatMul): the inner dimensions must be equal, but are 3 and 2"),
        ("y = Gather(x, k)", 18, "(Gather): the index 7 is out of range for an axis of size 2"),
        ("y = Reshape(x, k)", 18, "(Reshape): a tensor of 6 elements cannot take a shape of 7"),
        ("y = Relu(lost)", 18, "nothing gives the tensor 'lost'"),
        ("y = Relu(z)  z = Relu(y)", 18, "form a cycle"),
    ],
)
def test_refusals_name_the_node_and_the_reason(tmp_path, body, opset, message):
    assert message in refusal(
        saved(tmp_path, f"g (float[2, 3] x) => (float[?] y) {{ {body} }}", opset, k=[7])
    )


def test_a_missing_or_foreign_file(tmp_path):
    assert "cannot read the model" in refusal(tmp_path / "lost.onnx")
    for content in (b"", b"version https://git-lfs.github.com/spec/v1\n", saved(tmp_path).read_bytes()[:90]):
        (tmp_path / "bad.onnx").write_bytes(content)
        assert "not an ONNX model, or it is damaged" in refusal(tmp_path / "bad.onnx")


def test_any_damage_gives_a_bundle_or_a_message(tmp_path):
    text = """g (float[n, 2, 4, 4] x, bool test) => (float[?, ?] y) {
        c = Conv<pads = [1, 1, 1, 1], auto_pad = "NOTSET">(x, w)  p = MaxPool<kernel_shape = [2, 2]>(c)
        t = Transpose<perm = [0, 2, 3, 1]>(p)  r = Reshape(t, s)  k = Constant<value = float {2}>()
        y = If(test) <then_branch = a () => (float[?, ?] u) { u = Mul(r, k) },
                      else_branch = b () => (float[?, ?] v) { v = Softmax<axis = 1>(r) }> }"""
    path, chance, refused = saved(tmp_path, text, w=(1, 2, 1, 1), s=[0, -1]), random.Random(0), 0
    whole = path.read_bytes()
    for position in range(len(whole)):
        path.write_bytes(
            whole[:position] + bytes([chance.choice([0, 1, 7, 127, 255])]) + whole[position + 1 :]
        )
        try:
            compile_file(path, "damaged", {}, portable=False)
        except BindgenError:
            refused += 1
    assert len(whole) / 2 < refused < len(whole)


@pytest.mark.parametrize(
    ("location", "offset", "message"),
    [
        ("data/w.bin", 4, None),
        ("data/w.bin", 5, "cut short"),
        ("data/w.bin", -1, "cut short"),
        ("lost.bin", 0, "missing from the model's folder"),
        ("../outside.bin", 4, "outside the model's folder"),
        ("{}/outside.bin", 4, "outside the model's folder"),
        ("link.bin", 4, "outside the model's folder"),
    ],
)
def test_external_data(tmp_path, location, offset, message):
    folder, model = tmp_path / "model", parsed(DENSE, w=np.full((8, 4), 1.375, np.float32))
    (folder / "data").mkdir(parents=True)
    (tensor,) = model.graph.initializer
    for path in (folder / "data/w.bin", tmp_path / "outside.bin"):
        path.write_bytes(b"skip" + tensor.raw_data)
    (folder / "link.bin").symlink_to(tmp_path / "outside.bin")
    tensor.ClearField("raw_data")
    tensor.data_location = onnx.TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=location.format(tmp_path))
    tensor.external_data.add(key="offset", value=str(offset))
    (folder / "m.onnx").write_bytes(model.SerializeToString())
    if message:
        assert message in refusal(folder / "m.onnx")
    else:
        bindgen.compile(folder / "m.onnx", out=tmp_path)
        assert (tmp_path / "c/m.c").read_text().count("1.375f") == 32
