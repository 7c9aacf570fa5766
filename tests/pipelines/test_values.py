"""Arrays, JSON and the less usual entries, through a Python package. The uncompiled code is the oracle."""

from pathlib import Path
from textwrap import dedent

import pytest

from tests.compiler.test_packages import unpack_wheel
from tests.support import python
from tests.support.process import bindgen

SHOP = Path(__file__).with_name("shop")

pytestmark = pytest.mark.full


def check(folder, module, entries, program):
    """The program has the package `built`, its `pipeline`, and the module as `plain`."""
    bindgen(
        "compile", f"{SHOP}/{module}.py:{entries}", "--name", "built", "--lang", "python", "--out", folder
    )
    start = f"import json, built, pytest, numpy as np, {module} as plain\npipeline = built.Pipeline()\n"
    python.run_python(unpack_wheel(folder), "-c", start + dedent(program), cwd=SHOP)


def test_arrays(tmp_path):
    program = """
        same = np.testing.assert_array_equal
        image, mask = np.arange(12, dtype=np.float32).reshape(3, 4), np.array([True, False])
        for each in (image, image[:0], image[::-1, 1:]):
            same(pipeline.flip(each), plain.flip(each), strict=True)
        picture, empty = pipeline.label([image, image[:, :0]], mask)
        same(picture.pixels, image * 2), same(picture.mask, mask, strict=True)
        assert empty.pixels.shape == (3, 0) and pipeline.label([image])[0].mask is None
        (rest, named), wanted = pipeline.split(picture), plain.split(picture)
        same(rest, wanted[0]), same(named["#0"], wanted[1]["#0"])
        with pytest.raises(TypeError, match="must hold float32"):
            pipeline.flip(image.astype(float))"""
    check(tmp_path, "images", "flip,label,split", program)


def test_entries(tmp_path):
    program = """
        assert pipeline.fibonacci(90) == plain.fibonacci(90)
        assert pipeline.total([1, 2.5], {"b": 3}, mode="b") == plain.total([1, 2.5], {"b": 3}, mode="b")
        assert pipeline.squares(4) == list(plain.squares(4))
        assert (pipeline.greet(), built.Greeter().hello()) == (plain.greet(), plain.Greeter().hello())
        assert built.Greeter().kind() == plain.Greeter.kind()
        with pytest.raises(TimeoutError, match="too late"):
            pipeline.nothing()"""
    check(tmp_path, "oddments", "fibonacci,total,squares,nothing,greet,Greeter", program)


def test_json(tmp_path):
    program = """
        for value in (None, 1.5, "é\\0", [1, {"b": [], "a": True}]):
            assert json.loads(pipeline.wrap(json.dumps(value), True)) == plain.wrap(value, True)
        assert pipeline.keys(['{"b": 1, "a": 2}', "{}"]) == ["b", "a"]
        with pytest.raises(built.JSONDecodeError, match="Expecting value") as caught:
            pipeline.wrap("[1,", True)
        assert (caught.value.file, caught.value.line) == ("oddments.py", plain.wrap.__code__.co_firstlineno)
        with pytest.raises(TypeError, match="expected dict, not list"):
            pipeline.keys(["[]"])"""
    check(tmp_path, "oddments", "wrap,keys", program)
