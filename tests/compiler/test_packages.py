"""Compiled models from each language: the manual's programs, awkward names, and what must not compile."""

import re
import shlex
import sys
import zipfile

import numpy as np
import onnx
import pytest

from tests.compiler.graphs import parsed
from tests.support import ROOT, rust
from tests.support.java import javac, run_main
from tests.support.process import bindgen, run
from tests.support.python import run_python

BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/compile.md").read_text("utf-8"), re.DOTALL))


def unpack_wheel(out):
    with zipfile.ZipFile(next(out.glob("dist/*.whl"))) as archive:
        archive.extractall(out / "site")
    return out


@pytest.fixture(scope="module")
def manual(once):
    def build(folder):
        python = shlex.quote(sys.executable)
        script = (
            f'set -eu\npython() {{ {python} "$@"; }}\nbindgen() {{ python -m bindgen "$@"; }}\n{BLOCKS["sh"]}'
        )
        run("bash", "-c", script, cwd=folder, env={"PYTHONPATH": ROOT, **rust.cargo_environment()})
        unpack_wheel(folder / "bindings")

    return once("compiled-manual", build) / "bindings"


@pytest.mark.full
def test_the_manual_in_python(manual):
    assert run_python(manual, "-c", BLOCKS["python"]).stdout == "2\n"


@pytest.mark.full
def test_the_manual_in_java(manual, tmp_path, transport):
    (tmp_path / "Main.java").write_text(BLOCKS["java"])
    jars = list(manual.glob("dist/corners-0.1.0.jar"))
    assert (
        run_main(tmp_path / "Main.java", classpath=jars, name="corners", transport=transport).stdout == "2\n"
    )


@pytest.mark.full
def test_the_manual_in_rust(manual, tmp_path):
    assert rust.run_program(tmp_path, manual / "rust", BLOCKS["rust"]) == "2\n"


@pytest.mark.full
def test_the_manual_in_c(manual, tmp_path):
    (tmp_path / "main.c").write_text(BLOCKS["c"])
    sources = (tmp_path / "main.c", *manual.glob("c/*.c"))
    run(
        "cc",
        "-Wall",
        "-Wextra",
        "-Werror",
        f"-I{manual}/c",
        *sources,
        "-lm",
        "-pthread",
        "-o",
        tmp_path / "main",
    )
    assert run(tmp_path / "main").stdout == "2\n"


@pytest.mark.full
@pytest.mark.parametrize("wrong", ["Int64Tensor1.allocate(2)", "outputs.scores().buffer()"])
def test_a_wrong_tensor_does_not_compile_in_java(manual, tmp_path, wrong):
    call = f"void call(corners.Model model, corners.Outputs outputs) {{ model.run({wrong}); }}"
    (tmp_path / "Wrong.java").write_text(f"import corners.*; class Wrong {{ {call} }}")
    with pytest.raises(AssertionError, match="cannot be converted to Float32Tensor2"):
        javac(tmp_path, tmp_path / "Wrong.java", classpath=list(manual.glob("dist/corners-0.1.0.jar")))


@pytest.mark.full
def test_a_wrong_tensor_does_not_compile_in_rust(manual, tmp_path):
    program = """fn main() {
        let model = corners::Model::new().unwrap();
        let _ = model.run([[1.0f32, 2.0]]);
        let _ = model.run([[1.0f64, 2.0]]); // error: E0277
        let _ = model.run([1.0f32, 2.0]); // error: E0277
        let _ = model.run([[1.0f32, 2.0, 3.0]]); // error: E0277
    }"""
    rust.assert_refused(rust.application(tmp_path, manual / "rust", program))


def awkward():
    """Names that no language takes, a file of weights, bool and float16, and a shape that depends on data."""
    model = parsed(
        """g (int64[N] a, float16[N, 2] b, bool c, int64 d)
        => (float[N, 4] w, float16[N, 2] x, int64[?] y, bool z) {
        w = Gather(table, a)  x = Neg(b)  y = Range(zero, d, one)  z = Not(c) }""",
        table=np.arange(400_000, dtype=np.float32).reshape(-1, 4),
        zero=0,
        one=1,
    )
    names = dict(
        zip("abcdwxyz", ["input.1", "class", "/a/b:0", "Input_1", "self", "2 */ é", "fn", "def"], strict=True)
    )
    for value in (*model.graph.input, *model.graph.output):
        value.name = names[value.name]
    for node in model.graph.node:
        node.name = '100%s "sure" ??/ {} */'
        for listed in (node.input, node.output):
            listed[:] = [names.get(each, each) for each in listed]
    return model


AWKWARD_PROGRAM = """
import json, numpy as np, odd
print([each["identifier"] for each in json.loads(odd.signature())["inputs"]])
model, halves = odd.Model(), np.ones((1, 2), np.float16)
named = {"input.1": np.array([-1]), "/a/b:0": np.array(True), "Input_1": np.array(3)}
outputs = model.run(class_=halves, **named)
print(outputs._fields, [each.tolist() for each in outputs])
for ids in ([100_000], [1, 2]):
    try:
        model.run(np.array(ids), halves, np.array(True), np.array(3))
    except Exception as error:
        print(error)
"""


@pytest.mark.parametrize("languages", ["python", pytest.param("all", marks=pytest.mark.full)])
def test_awkward_names(tmp_path, languages):
    onnx.save(awkward(), tmp_path / "odd.onnx")
    bindgen(
        "compile", tmp_path / "odd.onnx", "--lang", languages, "--out", tmp_path, env=rust.cargo_environment()
    )
    names, outputs, index, shapes = run_python(
        unpack_wheel(tmp_path), "-c", AWKWARD_PROGRAM
    ).stdout.splitlines()
    assert names == "['input_1', 'class_', 'a_b_0', 'Input_1_2']"
    assert outputs.endswith("[[[399996.0, 399997.0, 399998.0, 399999.0]], [[-1.0, -1.0]], [0, 1, 2], False]")
    assert """node '100%s "sure" ??/ {} */' (Gather): the index 100000 is out of range""" in index
    assert "class" in shapes


@pytest.mark.parametrize("languages", ["python", pytest.param("python,java,rust", marks=pytest.mark.full)])
def test_a_package_that_allocates_nothing(tmp_path, languages):
    text = "g (int64[1] k) => (float[1, 4] y) { y = Gather(table, k) }"
    onnx.save(
        parsed(text, table=np.arange(4_000_000, dtype=np.float32).reshape(-1, 4)), tmp_path / "fixed.onnx"
    )
    flags = ("--portable", "--lang", languages, "--out", tmp_path)
    bindgen("compile", tmp_path / "fixed.onnx", *flags, env=rust.cargo_environment())
    program = "import fixed, numpy; print(fixed.Model().run(k=numpy.array([2])).y[0, 1])"
    assert run_python(unpack_wheel(tmp_path), "-c", program).stdout == "9.0\n"
    if languages != "python":
        program = 'fn main() { print!("{}", fixed::Model::new().unwrap().run([2]).unwrap().y[[0, 1]]) }'
        assert rust.run_program(tmp_path / "program", tmp_path / "rust", program) == "9"
        (tmp_path / "Main.java").write_text(
            """import fixed.*;
            public class Main { public static void main(String[] arguments) {
                try (Model model = Model.create()) {
                    System.out.println(model.run(Int64Tensor1.of(new long[] {2})).y().get(0, 1));
            } } }"""
        )
        jars = [tmp_path / "dist/fixed-0.1.0.jar"]
        assert (
            run_main(tmp_path / "Main.java", classpath=jars, name="fixed", transport="ffm").stdout == "9.0\n"
        )


def test_a_bundle_of_format_1_still_packages(tmp_path):
    """The frozen bundle is of relu(x + [1, -1])."""
    bindgen("package", ROOT / "tests/compiler/format1", "--lang", "python", "--out", tmp_path)
    program = "import shifted, numpy; print(shifted.Model().run(x=numpy.float32([[2, 0.5]])).y.tolist())"
    assert run_python(unpack_wheel(tmp_path), "-c", program).stdout == "[[3.0, 0.0]]\n"
