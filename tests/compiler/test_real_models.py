"""Published models, beside ONNX Runtime."""

import numpy as np
import pytest

import bindgen
from benchmarks import zoo
from tests.compiler.graphs import expected
from tests.compiler.running import Model
from tests.compiler.test_packages import unpack_wheel
from tests.support import ROOT, rust
from tests.support.java import run_main
from tests.support.process import bindgen as command
from tests.support.process import run
from tests.support.python import run_python

pytestmark = pytest.mark.full

EXAMPLE = ROOT / "examples/minilm"
PICTURES = np.random.default_rng(0).normal(size=(3, 3, 224, 224)).astype(np.float32)


def batch_of_tokens(rows, length):
    """The last row ends in padding."""
    ids = np.random.default_rng(length).integers(1, 30522, (rows, length))
    ids[-1, length * 2 // 3 + 1 :] = 0
    return ids


BATCHES = [batch_of_tokens(*shape) for shape in ((1, 1), (1, 16), (3, 7), (2, 129), (1, 512))]
ARGUMENTS = ["/".join(",".join(map(str, row)) for row in ids) for ids in BATCHES]


def packaged(once, model, name, languages):
    flags = ("--name", name, "--lang", languages, "--out")
    return once(name, lambda folder: command("compile", model, *flags, folder, env=rust.cargo_environment()))


def assert_printed(done, answers):
    for line, answer in zip(done.stdout.splitlines(), answers, strict=True):
        np.testing.assert_allclose(np.array(line.split(), float), answer.ravel(), rtol=0, atol=1e-4)


@pytest.fixture(scope="module")
def minilm(once):
    answers = [expected(zoo.minilm(), ids, np.sign(ids), 0 * ids)[0] for ids in BATCHES]
    return packaged(once, zoo.minilm(), "minilm", "java,rust,python"), answers


def test_minilm_from_java(minilm, transport):
    out, answers = minilm
    where = {"classpath": [out / "dist/minilm-0.1.0.jar"], "name": "minilm", "transport": transport}
    assert_printed(run_main(EXAMPLE / "java/Embed.java", *ARGUMENTS, **where), answers)


def test_minilm_from_rust(minilm, tmp_path):
    out, answers = minilm
    program = rust.build(rust.application(tmp_path, out / "rust", EXAMPLE / "rust/main.rs"))
    assert_printed(run(program, *ARGUMENTS), answers)
    assert "the index 30522 is out of range" in run(program, "30522", status=1).stderr


def test_minilm_from_python(minilm):
    out, answers = minilm
    assert_printed(run_python(unpack_wheel(out), EXAMPLE / "python/embed.py", *ARGUMENTS), answers)


@pytest.fixture(scope="module")
def resnet(once):
    model = zoo.exported("resnet18.a1_in1k")
    pictures = once("pictures", lambda folder: PICTURES.tofile(folder / "floats")) / "floats"
    return packaged(once, model, "resnet", "java,rust"), pictures, expected(model, PICTURES)


def test_resnet_from_java(resnet, transport):
    out, pictures, answers = resnet
    where = {"classpath": [out / "dist/resnet-0.1.0.jar"], "name": "resnet", "transport": transport}
    assert_printed(run_main(ROOT / "tests/compiler/programs/Classify.java", pictures, **where), answers)


def test_resnet_from_rust(resnet, tmp_path):
    out, pictures, answers = resnet
    source = ROOT / "tests/compiler/programs/classify.rs"
    assert_printed(run(rust.build(rust.application(tmp_path, out / "rust", source)), pictures), answers)


@pytest.mark.parametrize(
    ("name", "exporter"),
    [
        ("resnet18.a1_in1k", "dynamo"),
        ("resnet50.a1_in1k", "script"),
        ("mobilenetv3_small_100", "script"),
        ("convnext_atto", "script"),
        ("vit_tiny_patch16_224", "script"),
        ("vit_tiny_patch16_224", "dynamo"),
    ],
)
def test_vision_models(tmp_path, name, exporter):
    path = zoo.exported(name, exporter)
    bindgen.compile(path, name="vision", out=tmp_path)
    run(
        "cc",
        "-O2",
        "-fPIC",
        "-shared",
        "-pthread",
        *tmp_path.glob("c/*.c"),
        "-lm",
        "-o",
        tmp_path / "vision.so",
    )
    model = Model(tmp_path / "vision.so", "vision", folder=tmp_path / "c", threads=2)
    for pictures in (PICTURES[:1], PICTURES):
        np.testing.assert_allclose(model.run(pictures)[0], expected(path, pictures)[0], rtol=0, atol=1e-4)
    model.close()
