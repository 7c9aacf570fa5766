import re
import runpy

import numpy as np
import onnxruntime
import pytest

from tests.script.ops.test_models import save
from tests.support import ROOT

pytestmark = pytest.mark.full

HALVE = """
#include "resize.h"
void halve(const uint8_t *image, int64_t height, int64_t width, float *smaller) {
    for (int64_t y = 0; y < height / 2; y++)
        for (int64_t x = 0; x < width / 2; x++) *smaller++ = image[2 * y * width + 2 * x];
}
"""


def blocks(language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs/arrays-and-ops.md").read_text("utf-8"), re.DOTALL
    )


def ran(folder, code):
    (folder / "example.py").write_text(code)
    return runpy.run_path(str(folder / "example.py"))


def test_the_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = onnxruntime.InferenceSession(save(tmp_path / "encoder.onnx"))
    ids = np.array([[5, 9, 0], [7, 8, 3]])
    total = session.run(None, {"ids": ids, "mask": (ids != 0).astype("f")})[0].sum(axis=1)
    found = ran(tmp_path, blocks("python")[0])["embed"](ids)
    np.testing.assert_allclose(
        found, total / np.linalg.norm(total, axis=1, keepdims=True), atol=1e-6, strict=True
    )


def test_the_function(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "resize").mkdir()
    (folder / "resize.h").write_text(f"#include <stdint.h>\n{blocks('c')[0]}")
    (folder / "resize.c").write_text(HALVE)
    (folder / "bindgen.toml").write_text(blocks("toml")[0])
    assert ran(tmp_path, blocks("python")[1])["smaller"].tolist() == [[8] * 3] * 2
