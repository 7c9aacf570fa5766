"""Real headers with no contract. The oracles are the C compiler and nm."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from bindgen.backends.java.names import raw_constant, raw_function
from bindgen.build.tools import c_compiler
from bindgen.lower.shim import include_plan
from bindgen.model import ctype as c
from bindgen.parse import parse
from tests.support import ROOT
from tests.support.java import TRANSPORTS, javac, run_main
from tests.support.native import c_output
from tests.support.process import run
from tests.support.raw import build_raw_java, plain_library
from tests.support.toolchains import mxnet


@dataclass(frozen=True)
class Case:
    """`call` is the body of a Java method, with `out` pointing at 64 zeroed bytes. It must return true."""

    name: str
    header: str
    library: str
    call: str


CASES = [
    Case("sqlite", "sqlite3.h", "sqlite3", 'C.sqlite3_complete(heap.string("select 1;")) == 1'),
    Case("zstd", "zstd.h", "zstd", "C.ZSTD_versionNumber() == C.ZSTD_VERSION_NUMBER"),
    Case("zlib", "zlib.h", "z", 'C.crc32(0, heap.string("123456789"), 9) == 0xCBF43926L'),
]
LARGE_CASES = [
    Case(
        "git",
        "git2.h",
        "git2",
        'C.git_oid_fromstrp(out, heap.string("7f")) == 0 && Memory.getInt(out) == 127',
    ),
    Case("mxnet", "c_api.h", "mxnet", "C.MXGetVersion(out) == 0 && Memory.getInt(out) == 10901"),
    Case(
        "vulkan",
        "vulkan/vulkan_core.h",
        "vulkan",
        "C.vkEnumerateInstanceVersion(out) == C.VK_SUCCESS && Memory.getInt(out) >>> 22 == 1",
    ),
]

CALL = """
import {0}.raw.*;

public final class Call {{
    private Call() {{}}

    public static boolean call() {{
        Allocator heap = new Allocator();
        long out = heap.allocate(64);
        return {1};
    }}
}}
"""

ORACLE = """
#include <stdio.h>
#include <string.h>
static void text(const char *name, const char *bytes, size_t size) {
    printf("%s x", name);
    while (--size) printf("%02x", (unsigned char)*bytes++);
    puts("");
}
static void real(const char *name, double value) {
    long long bits;
    memcpy(&bits, &value, sizeof bits);
    printf("%s %lld\\n", name, bits);
}
#define TEXT(x) text(#x, x, sizeof(x));
#define REAL(x) real(#x, x);
#define WHOLE(x) printf("%s %lld\\n", #x, sizeof(x) > 4 ? (long long)(x) : (int)(long long)(x));
"""


def constants_from_c(folder, includes, flags, header):
    kinds = {c.Array: "TEXT", c.Float: "REAL"}
    lines = [
        f"{kinds.get(type(c.resolved(v.type)), 'WHOLE')}({name})" for name, v in header.constants.items()
    ]
    source = includes + ORACLE + "int main(void) {\n" + "\n".join(lines) + "\n}\n"
    pairs = (line.split() for line in c_output(folder, source, ("-w", *flags)).splitlines())
    return {raw_constant(name): value for name, value in pairs}


def functions_from_c(folder, includes, flags, header):
    """What gcc says that the bound files declare."""
    (folder / "declared.c").write_text(includes)
    run("gcc", "-fsyntax-only", "-aux-info", "declared.txt", *flags, "declared.c", cwd=folder)
    rows = re.findall(r"^/\* (.+):\d+:\w+ \*/ .*?(\w+) \((?!\*)", (folder / "declared.txt").read_text(), re.M)
    bound = {Path(each).resolve() for each in header.files}
    return {name for file, name in rows if Path(file).resolve() in bound}


@pytest.mark.parametrize(
    "case",
    [*CASES, *(pytest.param(each, marks=pytest.mark.full) for each in LARGE_CASES)],
    ids=lambda case: case.name,
)
def test_the_whole_header_is_bound(case, tmp_path):
    if case.name == "mxnet":
        binary, entry = mxnet() / "libmxnet.so", mxnet() / "include/mxnet" / case.header
        library = plain_library(case.name, entry, library=str(binary), include_dirs=(mxnet() / "include",))
    else:
        binary = run(*c_compiler(), f"-print-file-name=lib{case.library}.so").stdout.strip()
        library = plain_library(case.name, case.header, library=case.library)
    header = parse(library.sources)
    native = build_raw_java(tmp_path, library, header)
    assert not native.skipped

    names, folders = include_plan(library.sources)
    oracle = (
        tmp_path,
        "".join(f"#include {name}\n" for name in names),
        [f"-I{each}" for each in folders],
        header,
    )
    constants, declared = constants_from_c(*oracle), functions_from_c(*oracle)
    exported = declared & set(re.findall(r" T (\w+)", run("nm", "-D", binary).stdout))
    assert len(exported) > 50
    assert constants
    (tmp_path / "symbols").write_text("\n".join(exported))
    (tmp_path / "Call.java").write_text(CALL.format(case.name, case.call))
    javac(tmp_path / "classes", tmp_path / "Call.java", ROOT / "tests/java/raw/Survey.java")

    for transport in TRANSPORTS:
        how = {"classpath": [tmp_path / "classes"], "name": case.name, "transport": transport}
        found = {"constant": {}, "method": {}, "symbol": {}, "call": {}}
        for line in run_main("Survey", case.name, tmp_path / "symbols", **how).stdout.splitlines():
            kind, name, value = line.split()
            found[kind][name] = value
        assert found["constant"] == constants
        assert set(map(raw_function, declared)) <= set(found["method"])
        assert set(found["symbol"]) == exported
        assert found["call"] == {"result": "true"}
