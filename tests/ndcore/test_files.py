""".npy and safetensors files, against NumPy and the safetensors package."""

import io
import json
import os
import random
import struct
import sys

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from tests.ndcore import strategies as s
from tests.ndcore.strategies import assert_same, share
from tests.support.process import run

STORABLE = tuple(name for name in s.ANY if name != "complex128")
HALVES = np.arange(2**16, dtype="uint16")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "données 1"


def npy(a, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, a, version)
    return stream.getvalue()


def npy_with(header, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


def tensors_with(header, data=b""):
    text = (header if isinstance(header, str) else json.dumps(header)).encode()
    return struct.pack("<Q", len(text)) + text + data


def entry(shape, *offsets, dtype="U8"):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


def loaded_tensors(xp, path):
    return dict(zip(*xp.load_safetensors(path), strict=True))


@s.examples(40)
@given(s.arrays(special=True))
def test_numpy_reads_what_is_saved(xp, path, a):
    xp.save(path, share(xp, a))
    np.testing.assert_array_equal(np.load(path), a, strict=True)
    assert (path.stat().st_size - a.nbytes) % 64 == 0


@s.examples(100)
@given(s.arrays(special=True), st.sampled_from([1, 2, 3]), st.sampled_from("<>"), st.sampled_from("CF"))
def test_what_numpy_saves_is_read(xp, path, a, version, byte_order, order):
    path.write_bytes(npy(a.astype(a.dtype.newbyteorder(byte_order), order), (version, 0)))
    assert_same(xp.load(path), a)


@s.examples(40)
@given(
    st.dictionaries(st.text(st.characters(codec="utf-8", min_codepoint=1)), s.arrays(STORABLE), max_size=4)
)
def test_safetensors_both_ways(xp, path, arrays):
    xp.save_safetensors(path, list(arrays), [share(xp, a) for a in arrays.values()])
    theirs = safetensors.numpy.load(path.read_bytes())
    assert list(loaded_tensors(xp, path)) == list(arrays)
    path.write_bytes(safetensors.numpy.save({name: a.copy() for name, a in arrays.items()}, {"by": "test"}))
    ours = loaded_tensors(xp, path)
    assert set(ours) == set(theirs) == set(arrays)
    for name, a in arrays.items():
        np.testing.assert_array_equal(theirs[name], a, strict=True)
        assert_same(ours[name], a)


def test_every_16_bit_number_is_widened(xp, path):
    half = HALVES.view("float16")
    path.write_bytes(npy(half.astype(">f2")))
    assert_same(xp.load(path), half.astype("float32"))
    for name, expected in (("F16", half), ("BF16", (HALVES.astype("uint32") << 16).view("float32"))):
        path.write_bytes(tensors_with({"x": entry([2**16], 0, 2**17, dtype=name)}, HALVES.tobytes()))
        assert_same(loaded_tensors(xp, path)["x"], expected.astype("float32"))


@pytest.mark.parametrize(
    ("load", "content", "cause"),
    [
        ("load", b"", "cut short"),
        ("load", b"PK\3\4 an archive", "not a .npy file"),
        ("load", b"\x93NUMPY\4\0\0\0", "version is 4.0"),
        ("load", b"\x93NUMPY\2\0\xff\xff\xff\xff", "cut short"),
        ("load", npy(np.ones(3))[:-1], "cut short"),
        ("load", npy(np.array(["text"])), "data type '<U4'"),
        ("load", npy(np.zeros(1, "i4,f4")), "structured"),
        ("load", npy_with("{'descr': '<f8', 'shape': ()}"), "needs descr, fortran_order and shape"),
        ("load", npy_with("{'descr': '<f8', 'fortran_order': False, 'shape': (99999999999,)}"), "cut short"),
        ("load", npy_with("{'descr': '<f8', 'fortran_order': True, 'shape': (-1,)}"), "negative"),
        ("load_safetensors", b"<html>Not found</html>", "not a safetensors file"),
        ("load_safetensors", tensors_with("{"), "JSON is damaged"),
        ("load_safetensors", tensors_with("[" * 100_000), "nested more than 64 deep"),
        ("load_safetensors", tensors_with('{"a": 1, "a": 2}'), '"a" is repeated'),
        ("load_safetensors", tensors_with({"a": {}}), '"a": the key "dtype" is missing'),
        ("load_safetensors", tensors_with({"a": entry([1.5], 0, 1)}), "1.5 where an integer should be"),
        ("load_safetensors", tensors_with({"a": entry([1], 0, 1, dtype="F4")}), "data type F4"),
        ("load_safetensors", tensors_with({"a": entry([2], 0, 1)}, b"x"), "do not span"),
        ("load_safetensors", tensors_with({"a": entry([2**40] * 2, 0, 0)}), "overflows"),
        ("load_safetensors", tensors_with({"a": entry([2**40], 0, 2**40)}), "cut short"),
        ("load_safetensors", tensors_with({"a": entry([1], 0, 1)}, b"xy"), "too long"),
        ("load_safetensors", tensors_with(dict.fromkeys("ab", entry([1], 0, 1)), b"x"), "overlap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(xp, path, load, content, cause):
    path.write_bytes(content)
    with pytest.raises(xp.FormatError, match=f"{load}: {path}: .*{cause}"):
        getattr(xp, load)(path)


@pytest.mark.parametrize("load", ["load", "load_safetensors"])
def test_mutated_files_load_or_fail_within_their_size(xp, path, load):
    a = np.arange(12, dtype="float32").reshape(3, 4)
    whole = (
        npy(a) if load == "load" else safetensors.numpy.save({"a": a, "b": a.astype("float16")}, {"k": "v"})
    )
    rng, messages = random.Random(0), []
    xp.set_memory_limit(xp.memory_in_use() + 4096)
    try:
        for _ in range(600):
            content, at = bytearray(whole), rng.randrange(len(whole))
            piece = rng.choice([rng.randbytes(1), b"9", b"-", b"999999999", b"", b"[", b"\0"])
            content[at : at + rng.choice([len(piece), len(piece), 0, 1000])] = piece
            path.write_bytes(content)
            try:
                getattr(xp, load)(path)
            except xp.FormatError as error:
                messages.append(str(error))
    finally:
        xp.set_memory_limit(0)
    assert 200 < len(messages) < 600
    assert all(str(path) in message for message in messages)


def test_only_regular_files_are_read_or_replaced(xp, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name in ("pipe", ".", "missing/file"):
        with pytest.raises(OSError, match=f"cannot read {tmp_path}"):
            xp.load(tmp_path / name)
        with pytest.raises(OSError, match=f"cannot write {tmp_path}"):
            xp.save(tmp_path / name, xp.ones(1))
    assert [each.name for each in tmp_path.iterdir()] == ["pipe"]


def test_a_link_and_permissions_survive(xp, tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    xp.save(tmp_path / "link", xp.ones(2))
    assert np.load(tmp_path / "real").tolist() == [1, 1]
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_failed_save_leaves_the_old_file_and_nothing_else(xp, python_site, tmp_path):
    kept = tmp_path / "kept"
    kept.write_text("old")
    x = xp.ones(2)
    for names, arrays, cause in [
        (["a", "a"], [x, x], "repeated"),
        (["__metadata__"], [x], "for itself"),
        (["a"], [x * 1j], "complex128"),
        (["a"], [], "1 names for 0 arrays"),
    ]:
        with pytest.raises(xp.NdcoreError, match=cause):
            xp.save_safetensors(kept, names, arrays)
    script = """
import resource, ndcore as xp
x = xp.ones(10_000)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
xp.save("kept", x)
"""
    done = run(sys.executable, "-c", script, cwd=tmp_path, env={"PYTHONPATH": python_site}, status=1)
    assert "cannot write kept: File too large" in done.stderr
    assert ([each.name for each in tmp_path.iterdir()], kept.read_text()) == (["kept"], "old")
