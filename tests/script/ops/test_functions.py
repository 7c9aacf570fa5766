import zlib
from pathlib import Path

import numpy as np
import pytest

import bindgen
from bindgen import op
from tests.script.support import compiled

CONTRACT = Path(__file__).with_name("signal") / "bindgen.toml"
mix, all_ones, shout, checksum, scale, extent, transpose = (
    op(CONTRACT, name) for name in ("sig_mix", "all_ones", "shout", "checksum", "scale", "range", "transpose")
)
Floats = np.ndarray[tuple[int], np.dtype[np.float32]]
Image = np.ndarray[tuple[int, int], np.dtype[np.uint8]]


def numbers(a: int, b: float):
    return mix(a, b), mix(b=1, a=a, negate=True)


def too_big():
    return all_ones()


def text(word: str):
    return shout(word)


def buffers(data: bytes, image: Image):
    return checksum(data), checksum(image[:, 0])


def scaled(values: Floats):
    scale(values, 2)


def spread(values: list[float]):
    low, high = extent(values)
    return high - low


def turned(image: Image):
    return transpose(image[::-1])


@pytest.fixture(scope="module")
def functions():
    return compiled(numbers, too_big, text, buffers, scaled, spread, turned)


def test_numbers_must_fit(functions):
    assert functions.numbers(-128, 0.5) == (-127.5, 127.0)
    with pytest.raises(OverflowError, match="sig_mix: a does not fit"):
        functions.numbers(128, 0.5)
    with pytest.raises(OverflowError):
        functions.too_big()


def test_text_is_utf8(functions):
    assert functions.text("né 日本") == "né 日本!"
    with pytest.raises(ValueError, match="null character"):
        functions.text("a\0b")


def test_buffers_are_bytes_or_arrays(functions):
    image = np.arange(6, dtype=np.uint8).reshape(3, 2)
    assert functions.buffers(b"\x01\xff", image) == (256, 6)
    assert functions.buffers(b"", image[:0]) == (0, 0)


def test_c_writes_to_the_callers_array(functions):
    functions.scaled(values := np.arange(3, dtype=np.float32))
    assert values.tolist() == [0, 2, 4]
    with pytest.raises(ValueError, match="contiguous"):
        functions.scaled(values[::2])
    values.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        functions.scaled(values)


def test_out_parameters_and_errors(functions):
    assert functions.spread([3.0, -1.0, 2.0]) == 4.0
    with pytest.raises(RuntimeError, match=r"range: there are no values \(code 7\)"):
        functions.spread([])


def test_tensors(functions):
    image = np.arange(6, dtype=np.uint8).reshape(3, 2)
    np.testing.assert_array_equal(functions.turned(image), image[::-1].T.astype(np.float32), strict=True)


def test_plain_python_gives_lists_or_arrays():
    assert extent([1, 5.5]) == extent(values=np.array([5.5, 1])) == (1.0, 5.5)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("sig_filter_new", "is a handle"),
        ("sig_mystery", "has no safe form"),
        ("sig_absent", "declare no function"),
    ],
)
def test_the_rest_is_refused(name, cause):
    with pytest.raises(bindgen.BindgenError, match=cause):
        op(CONTRACT, name)


@pytest.mark.full
def test_a_bundle_holds_the_sources(tmp_path):
    def both(image, word):
        return transpose(image), shout(word)

    image = np.arange(6, dtype=np.uint8).reshape(3, 2)
    bindgen.trace(both, image, "a").save(tmp_path / "bundle")
    assert (
        next(tmp_path.rglob("helpers.hpp")).read_bytes() == (CONTRACT.parent / "src/helpers.hpp").read_bytes()
    )
    found, word = bindgen.load(tmp_path / "bundle")(image, "b")
    assert (found.tolist(), word) == (image.T.tolist(), "b!")


@pytest.mark.full
def test_a_requirement_guards_a_buffer_that_c_fills():
    ramp = op(CONTRACT, "ramp")
    np.testing.assert_array_equal(ramp(3), np.arange(3, dtype=np.int32), strict=True)
    with pytest.raises(ValueError, match="count < 100"):
        ramp(100)


@pytest.mark.full
def test_none_is_a_null_pointer():
    echo = op(CONTRACT, "echo")
    assert (echo("a"), echo(None)) == ("yes", None)


@pytest.mark.full
def test_a_library_of_the_system_is_linked(tmp_path):
    rules = 'params.buf = { length = "len" }'
    (tmp_path / "bindgen.toml").write_text(
        f'name = "z"\nheaders = ["zlib.h"]\nlibrary = "z"\n[functions.crc32]\n{rules}\n'
    )
    assert op(tmp_path, "crc32")(0, b"abc") == zlib.crc32(b"abc")
