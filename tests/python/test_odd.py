"""Awkward names and shapes, and layouts against the C compiler."""

import math
import random
from pathlib import Path

import pytest

from tests.support.native import c_output
from tests.support.python import install, lint


@pytest.fixture(scope="session")
def odd_folder(once):
    return once("python-odd", lambda folder: install(folder, Path(__file__).parent / "odd/bindgen.toml"))


@pytest.fixture(scope="session")
def odd(odd_folder, load):
    return load(odd_folder, "odd")


def test_it_is_clean(odd_folder, mypy_cache):
    lint(odd_folder / "python", mypy_cache)


def test_names_make_way(odd):
    assert odd.list_(lambda_=1, self_=2, call_=3, manager_=4, bytes=5) == 15
    assert odd.list_.__doc__.startswith('Ends a docstring """ with \\N{nothing}, \\u12 and a quote"')
    with odd.Manager_.new() as handle:
        assert (handle.int(), handle.close_(), 5 - handle) == (1, 2, 4)
    assert odd.counts()._asdict() == {"count_": 1, "index_": 2}
    assert (odd.late(second=2), odd.late(1, second=2)) == (42, 12)


def test_values_cross_both_ways(odd):
    assert odd.both(odd.Bits.TOP) == odd.Bits.TOP | 1
    assert odd.next(97) == 98
    turned = odd.turn(odd.Grid([1, 2, 3, 4], 1, 5, [True, False], b"ab"))
    assert turned == odd.Grid([1, 2, -3, 4], 1, -5, [True, True], b"ab")
    with pytest.raises(OverflowError, match="4 bits"):
        odd.turn(odd.Grid([1, 2, 3, 4], 1, 8, [True, False], b"ab"))
    with pytest.raises(ValueError, match="cells"):
        odd.turn(odd.Grid([1, 2, 3, 4, 5], 1, 0, [True, False], b"ab"))


def test_division_is_c_s(odd):
    assert odd.halves(b"\7", 3) == 7
    with pytest.raises(ValueError, match="size % 2"):
        odd.halves(b"", -1)


def test_a_callback_takes_structs_and_fills_buffers(odd):
    def filler(gap, room):
        room[0], room[1] = 20, 300
        return gap.a + gap.b

    assert odd.fill(filler) == 323


def test_the_raw_layer(odd):
    ffi, lib = odd.raw.ffi, odd.raw.lib
    assert (b'""" \\ \'', math.inf) == (lib.ODD_QUOTES, lib.ODD_ENDLESS)
    assert (getattr(lib, "None"), lib.ODD_SENTINEL) == (3, ffi.cast("void *", -1))
    assert lib.odd_wide(-(2**100)) == -(2**101)
    assert lib.odd_gap_sum({"a": 1, "b": 2, "c": 3}) == 6
    lib.odd_counter += 4
    assert ffi.addressof(lib, "odd_counter")[0] == 5
    with pytest.raises(AttributeError, match="can be written"):
        lib.odd_fixed = 3


INTEGERS = {"uint8_t": 8, "int8_t": 8, "uint16_t": 16, "int32_t": 32, "uint64_t": 64, "int64_t": 64}


def random_members(rng, fields, depth=0):
    """C text. Each named member is added to `fields` with a value for it that sets its top bit."""
    text = []
    for _ in range(rng.randint(1, 4)):
        ctype, bits = rng.choice([*INTEGERS.items()])
        name, kind = f"f{len(fields)}", rng.choice(["plain", "aligned", "bits", "bits", "padding", "nested"])
        width = rng.randint(1, bits) if kind in ("bits", "padding") else bits
        if kind == "nested" and depth < 2:
            text.append(f"{random_record(rng, '', fields, depth + 1)};")
            continue
        text += [f"{ctype} : {width - 1};"] * (kind == "padding")
        suffix = {"aligned": " __attribute__((aligned(32)))", "bits": f" : {width}", "padding": f" : {width}"}
        text.append(f"{ctype} {name}{suffix.get(kind, '')};")
        value = rng.getrandbits(width) | 1 << width - 1
        fields[name] = value if ctype.startswith("u") else value - (1 << width)
    return " ".join(text)


def random_record(rng, name, fields, depth=0):
    attribute = rng.choice(["", "", "__attribute__((packed))", "__attribute__((packed, aligned(2)))"])
    kind = rng.choice(["struct", "struct", "union"])
    return f"{kind} {attribute} {name} {{ {random_members(rng, fields, depth)} }}"


def test_random_layouts_are_the_compiler_s(tmp_path, load):
    rng, header, checks, records = random.Random(5), ["#include <stdint.h>"], [], {}
    for index in range(150):
        records[f"t{index}"] = fields = {}
        header.append(f"typedef {random_record(rng, f'r{index}', fields)} t{index};")
        for name, value in fields.items():
            checks.append(f"SHOW(t{index}, {name}, {value % 2**64}ULL)")
    (tmp_path / "layouts.h").write_text("\n".join(header))
    program = f"""#include <stdio.h>
#include "layouts.h"
#define SHOW(T, f, v) {{ static T r; r.f = v; printf("%zu ", _Alignof(T)); \\
    for (size_t i = 0; i < sizeof r; i++) printf("%02x", ((unsigned char *)&r)[i]); puts(""); }}
int main(void) {{ {" ".join(checks)} }}"""
    install(tmp_path, tmp_path / "layouts.h", "--name", "layouts")
    ffi, lines = load(tmp_path, "layouts").raw.ffi, []
    for ctype, fields in records.items():
        for name, value in fields.items():
            record = ffi.new(f"{ctype} *")
            get, put = (getattr, setattr) if hasattr(record, name) else (ffi.get_bits, ffi.set_bits)
            put(record, name, value)
            assert get(record, name) == value
            assert int(ffi.cast("uintptr_t", record)) % ffi.alignof(ctype) == 0
            lines.append(f"{ffi.alignof(ctype)} {ffi.buffer(record)[:].hex()}")
    assert lines == c_output(tmp_path, program, ["-w"]).splitlines()
