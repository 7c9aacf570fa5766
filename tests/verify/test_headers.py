"""Correct packages pass. The symbols that a real library lacks are those that nm does not list."""

import re

import pytest

import bindgen
from bindgen.build.tools import c_compiler
from tests.support.process import run
from tests.support.toolchains import mxnet

RAW_LAYERS = "java,rust,python"
full = pytest.mark.full

AWKWARD = r"""
#include <stdbool.h>
#include <stdint.h>

/* As with glibc's sa_handler, a macro has the name of a field. */
struct action { union { int handler; long other; } choice; int defined; int count; };
#define handler choice.handler
#define count 3

enum __attribute__((packed)) tiny { TINY = 200 };
typedef struct { char c; } __attribute__((aligned(256))) spaced;
typedef void (*destructor)(void *);
typedef long double matrix[2][2];
struct __attribute__((packed)) mixed {
    char lead;
    struct { const unsigned fixed : 5; bool flag : 1; enum tiny kind : 8; };
    union { int8_t narrow : 8; uint64_t whole : 64; };
    __int128 huge : 100;
    long double precise;
    _Complex float turn;
    spaced inner;
    int none[0];
};
struct large { char gap[1 << 22]; int late : 3; struct action actions[2]; };

#define TRANSIENT ((destructor)-1)
#define STATIC ((destructor)0)
#define WIDE ((__int128)-5 << 70)
#define TRUTH ((bool)2)
#define NOT_A_NUMBER __builtin_nan("")
#define NEGATIVE_ZERO (-0.0)
#define THIRD (1.0L / 3)
#define LETTER '\xff'
#define ENDS_IN_ZERO "a\0"
static const char *const POINTED = "tab\there";
static const char ROOMY[16] = "short";

int elsewhere(void);
static int unused(void) { return elsewhere(); }
"""


@pytest.mark.parametrize(
    ("header", "library"),
    [
        ("sqlite3.h", "sqlite3"),
        ("zstd.h", "zstd"),
        ("zlib.h", "z"),
        pytest.param("git2.h", "git2", marks=full),
        pytest.param("vulkan/vulkan_core.h", "vulkan", marks=full),
        pytest.param("c_api.h", "mxnet", marks=full),
    ],
)
def test_a_real_header_passes(header, library, tmp_path):
    if library == "mxnet":
        file, header = mxnet() / "libmxnet.so", mxnet() / "include/mxnet" / header
        how = {"library": file, "include_dirs": [mxnet() / "include"]}
    else:
        file = run(*c_compiler(), f"-print-file-name=lib{library}.so").stdout.strip()
        how = {"library": library}
    result = bindgen.verify(header, name="real", lang=RAW_LAYERS, out=tmp_path, allow_missing=["*"], **how)
    assert result.differences == ()

    exported = set(re.findall(r" [A-Za-z] (\w+)", run("nm", "-D", "--defined-only", file).stdout))
    rows = bindgen.inspect(header, name="real", **how).declarations
    declared = {row.name for row in rows if row.kind in ("function", "variable") and row.status != "skipped"}
    assert len(declared & exported) > 50
    # The header's own includes may declare functions of libc, which the loader finds through the library.
    assert set(result.allowed_missing) <= declared - exported
    assert result.checked["symbols"] - len(result.allowed_missing) >= len(declared & exported)
    assert result.checked["fields"]
    assert result.checked["constants"]


def test_awkward_declarations_pass(tmp_path):
    (folder := tmp_path / "my café, v2").mkdir()
    (folder / "awkward.h").write_text(AWKWARD)
    how = {"library": "m", "lang": RAW_LAYERS, "out": folder / "out", "allow_missing": ["elsewhere"]}
    result = bindgen.verify(folder / "awkward.h", **how)
    assert result.differences == ()
    assert (result.checked["bit-fields"], result.checked["symbols"]) == (7, 1)
    assert result.allowed_missing == ("elsewhere",)
