"""A pipeline with a model whose weights are in a file, and a C++ function, from C, Rust and Python."""

import numpy as np
import onnx
import pytest

from tests.compiler.graphs import parsed
from tests.pipelines.test_languages import c_program
from tests.support import python, rust
from tests.support.process import bindgen, run

FILES = {
    "digits.h": "int digits(int number);",
    "digits.cpp": """#include <string>
        extern "C" int digits(int number) { return std::to_string(number).size(); }""",
    "bindgen.toml": 'name = "digits"\nheaders = "digits.h"\nsources = "digits.cpp"',
    "pipeline.py": """
from pathlib import Path
import numpy as np
import bindgen

table = bindgen.op(Path(__file__).with_name("table.onnx"))
digits = bindgen.op(Path(__file__).with_name("bindgen.toml"), "digits")

def embed(texts: list[str]) -> np.ndarray[tuple[int, int], np.dtype[np.float32]]:
    return table(np.array([digits(int(text)) for text in texts] + [len(texts) ** 20]))[:-1]
""",
}
PROGRAM = """
#include "pipeline.h"
#include <stdio.h>
int main(int count, char **arguments) {
    pipeline_error *error;
    pipeline_str texts[] = {{"-120", 4}, {"7", 1}};
    pipeline_pipeline *p = pipeline_pipeline_new(arguments[count - 1], 2, &error);
    if (!p) return puts(error->message), pipeline_free(error), 0;
    const pipeline_float32_array2 *rows = pipeline_pipeline_embed(p, &(pipeline_str_list){texts, 1}, NULL);
    if (!pipeline_pipeline_embed(p, &(pipeline_str_list){texts, 2}, &error))
        printf("%g %s:%d %s", rows->data[1], error->file, error->line, error->message);
    pipeline_pipeline_free(p), pipeline_free(rows), pipeline_free(error);
}
"""

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def bundle(once):
    def build(folder):
        for name, text in FILES.items():
            (folder / name).write_text(text)
        table = np.arange(400_000, dtype=np.float32).reshape(-1, 4)
        model = parsed("g (int64[N] k) => (float[N, 4] y) { y = Gather(table, k) }", table=table)
        onnx.save(model, folder / "table.onnx")
        bindgen("compile", f"{folder}/pipeline.py:embed", "--out", folder / "out")

    return once("pipeline-with-ops", build) / "out/c"


def test_c(bundle, tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    program = c_program(tmp_path / "main", tmp_path / "main.c", [bundle], "-fsanitize=address")
    printed = run(program, bundle).stdout
    assert printed.startswith("17 pipeline.py:10 ")
    assert "out of range" in printed
    assert "safetensors" in run(program, tmp_path).stdout


def test_python(bundle, tmp_path):
    python.install(tmp_path, bundle)
    program = "import pipeline; print(pipeline.Pipeline(threads=2).embed(['-120']).tolist())"
    assert python.run_python(tmp_path, "-c", program, cwd=tmp_path).stdout == "[[16.0, 17.0, 18.0, 19.0]]\n"


def test_rust(bundle, tmp_path):
    program = """fn main() {
        print!("{}", pipeline::Pipeline::new_with(2).unwrap().embed(&["-120"]).unwrap()[[0, 1]])
    }"""
    assert rust.run_program(tmp_path / "program", rust.generate(tmp_path, bundle), program) == "17"
