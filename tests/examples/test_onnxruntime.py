"""The ONNX Runtime example, against plain arithmetic."""

import json
import shutil
from pathlib import Path

import pytest

from tests.examples import EXAMPLES, JavaExample, classifier
from tests.support import python, rust, toolchains
from tests.support.java import javac
from tests.support.process import bindgen

pytestmark = pytest.mark.full

EXAMPLE = EXAMPLES / "onnxruntime"
PROGRAMS = Path(__file__).parent / "programs"
ROWS = [[1.0, 2.0, 3.0], [4.0, -0.5, 0.25], [-3.0, 1.5, 8.0]]
NUMBERS = [each for row in ROWS for each in row]


def with_library():
    """A JVM may load the system's C++ library first, which can be too old, so its folder comes first too."""
    return dict.fromkeys(("ONNXRUNTIME_LIBRARY_PATH", "LD_LIBRARY_PATH"), toolchains.onnxruntime() / "lib")


def source():
    return EXAMPLE, "-I", toolchains.onnxruntime() / "include"


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "modèle.onnx"
    path.write_bytes(classifier.model())
    return path


@pytest.fixture
def java(once):
    jar = "out/dist/onnxruntime-0.1.0.jar"

    def build(folder):
        bindgen("package", *source(), "--out", folder / "out")
        javac(folder / "programs", EXAMPLE / "java", PROGRAMS / "OrtMisuse.java", classpath=[folder / jar])

    folder = once("example-onnxruntime-java", build)
    return JavaExample("onnxruntime", folder / jar, folder / "programs")


def check_inference(done):
    scores = [classifier.scores(row) for row in ROWS]
    printed = dict(line.split(" = ") for line in done.stdout.splitlines())
    assert {name: json.loads(values) for name, values in printed.items()} == {
        "rows": [-1, 3],
        "shape": [len(ROWS), 2],
        "scores": [each for row in scores for each in row],
        "labels": [row.index(max(row)) for row in scores],
    }
    assert "refused: Invalid rank for input: rows" in done.stderr


def test_java_runs_a_model(java, transport, model):
    check_inference(java.run("Infer", model, *NUMBERS, transport=transport, env=with_library()))


def test_misuse_from_java_gives_exceptions(java, transport, model):
    done = java.run("OrtMisuse", model, transport=transport, env=with_library())
    assert dict(line.split(": ") for line in done.stdout.splitlines()) == {
        "no file": "NoSuchFileException",
        "no model": "InvalidProtobufException",
        "too few numbers": "InvalidInputException",
        "too many numbers": "InvalidInputException",
        "a negative dimension": "OnnxruntimeException",
        "floats as longs": "IllegalArgumentException",
        "more names than inputs": "IllegalArgumentException",
        "no such input": "OnnxruntimeException",
        "a session after its environment": "IllegalStateException",
        "a result after its session": "2",
    }


def test_rust_runs_a_model(model, tmp_path):
    crate = rust.generate(tmp_path, *source())
    program = shutil.copytree(EXAMPLE / "rust", tmp_path / "rust")
    rust.cargo(program, "fmt", "--check")
    rust.cargo(crate, "clippy", "--quiet", "--", "-D", "warnings", env=with_library())
    check_inference(rust.cargo(program, "run", "--quiet", "--", model, *NUMBERS, env=with_library()))


def test_python_runs_a_model(model, tmp_path):
    python.install(tmp_path, *source())
    done = python.run_python(tmp_path, PROGRAMS / "ort_scores.py", model, *ROWS[0], env=with_library())
    assert json.loads(done.stdout) == classifier.scores(ROWS[0])
