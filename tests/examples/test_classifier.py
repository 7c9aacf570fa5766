"""examples/classifier, beside NumPy and ONNX Runtime, on scikit-learn's two photographs and on noise."""

import sys
import zipfile
from importlib.resources import files

import numpy as np
import onnxruntime
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from tests.examples import EXAMPLES
from tests.examples.standalone import NO_PYTHON, assert_jar_links_no_python, assert_links_no_python
from tests.support import ROOT, rust
from tests.support.java import run_main
from tests.support.process import bindgen, run
from tests.support.python import run_python
from tests.support.toolchains import torch_python

pytestmark = pytest.mark.full

EXAMPLE = EXAMPLES / "classifier"
NAMES = ("china", "flower", "tall", "small")
PICTURES = """
import sys, numpy as np
from PIL import Image
images = {name: np.array(Image.open(f"{sys.argv[1]}/{name}.jpg")) for name in ("flower", "china")}
images["tall"] = images["china"][:, 100:401]
images["small"] = np.random.default_rng(0).integers(0, 256, (31, 40, 3), np.uint8)
for name, pixels in images.items():
    np.save(name, pixels), pixels.tofile(name + ".rgb"), Image.fromarray(pixels).save(name + ".png")
"""
TRACED = """
import sys, numpy as np, pipeline
for file in sys.argv[1:]:
    for guess in pipeline.classify(np.load(file)):
        print(guess.probability, guess.label)
try:
    pipeline.classify(np.zeros((0, 4, 3), np.uint8))
except RuntimeError as error:
    print(error, file=sys.stderr)
"""


@pytest.fixture(scope="module")
def data(once):
    def build(folder):
        run(torch_python(), EXAMPLE / "export.py", folder, env={"HF_HUB_CACHE": HF_HUB_CACHE})
        run(torch_python(), "-c", PICTURES, files("sklearn") / "datasets/images", cwd=folder)

    return once("classifier-data", build)


@pytest.fixture(scope="module")
def out(once, data):
    def build(folder):
        flags = ("--name", "classifier", "--lang", "java,rust,python", "--out", folder)
        environment = {"RESNET": data, **rust.cargo_environment()}
        bindgen("compile", f"{EXAMPLE / 'pipeline.py'}:classify", *flags, env=environment)

    return once("classifier", build)


def model_input(image):
    side = min(image.shape[:2])
    top, left = ((size - side) // 2 for size in image.shape[:2])
    distances = np.abs((np.arange(224)[:, None] + 0.5) * side / 224 - (np.arange(side) + 0.5))
    weights = np.maximum(1 - distances / max(side / 224, 1), 0)
    weights /= weights.sum(axis=1, keepdims=True)
    planes = weights @ image[top : top + side, left : left + side].transpose(2, 0, 1) @ weights.T
    mean, deviation = np.reshape([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], (2, 3, 1, 1))
    return ((planes / 255 - mean) / deviation)[None].astype(np.float32)


@pytest.fixture(scope="module")
def expected(data):
    session, guesses = onnxruntime.InferenceSession(data / "resnet.onnx"), []
    labels = (data / "labels.txt").read_text("utf-8").splitlines()
    for name in NAMES:
        odds = np.exp(session.run(None, {"image": model_input(np.load(data / f"{name}.npy"))})[0][0])
        guesses += [(odds[at] / odds.sum(), labels[at]) for at in odds.argsort()[:-6:-1]]
    assert "palace" in [label for _, label in guesses[:5]]
    return guesses


def assert_guesses(text, expected):
    found = [line.split(" ", 1) for line in text.splitlines()]
    assert [label for _, label in found] == [label for _, label in expected]
    assert [float(each) for each, _ in found] == pytest.approx([each for each, _ in expected], abs=1e-4)


def each(data, suffix):
    return [data / f"{name}.{suffix}" for name in NAMES]


def test_the_trace_runs_in_python(data, expected):
    environment = {"RESNET": data, "PYTHONPATH": ROOT}
    done = run(sys.executable, "-c", TRACED, *each(data, "npy"), cwd=EXAMPLE, env=environment)
    assert_guesses(done.stdout, expected)
    assert "the image is empty" in done.stderr


def test_python(out, data, expected, tmp_path):
    with zipfile.ZipFile(next(out.glob("dist/*.whl"))) as archive:
        archive.extractall(tmp_path / "site")
    assert_guesses(run_python(tmp_path, EXAMPLE / "python/classify.py", *each(data, "npy")).stdout, expected)


def test_java(out, data, expected, transport, tmp_path):
    jar = out / "dist/classifier-0.1.0.jar"
    where = {"classpath": [jar], "name": "classifier", "transport": transport, "env": NO_PYTHON}
    assert_guesses(run_main(EXAMPLE / "java/Classify.java", *each(data, "png"), **where).stdout, expected)
    assert_jar_links_no_python(jar, tmp_path)


def test_rust(out, data, expected, tmp_path):
    program = rust.build(rust.application(tmp_path, out / "rust", EXAMPLE / "rust/main.rs"))
    arguments = [(file, *np.load(file.with_suffix(".npy")).shape[:2]) for file in each(data, "rgb")]
    assert_guesses("".join(run(program, *words, env=NO_PYTHON).stdout for words in arguments), expected)
    assert_links_no_python(program)
