"""Each way of linking, from the packaged crate, with the original files gone."""

import shutil
import tarfile

import pytest

from tests.support import rust
from tests.support.native import shared_library
from tests.support.process import run

HEADER = """
#include "detail/base.h"
int tiny_root(int value);
int tiny_sum(int count, ...);
int tiny_absent(void);
extern int tiny_seed;
union tiny_word { int whole; float real; };
union tiny_word tiny_next(union tiny_word word);
static inline int tiny_twice(int value) { return 2 * tiny_root(value); }
"""
SOURCE = """
#include <math.h>
#include <stdarg.h>
#include "tiny.h"
int tiny_seed = 7;
int tiny_root(int value) { return BASE + (int)cbrt(value + 0.5); }
union tiny_word tiny_next(union tiny_word word) { word.whole++; return word; }
int tiny_sum(int count, ...) {
    va_list extras;
    va_start(extras, count);
    int sum = 0;
    while (count--) sum += va_arg(extras, int);
    va_end(extras);
    return sum;
}
"""
CMAKE = """
cmake_minimum_required(VERSION 3.19)
project(tiny C)
add_library(tiny SHARED tiny.c)
target_link_libraries(tiny PRIVATE m)
"""
PROGRAM = """
use tiny::sys::*;
fn main() {
    if std::env::args().len() > 1 { ABSENT }
    let raw = unsafe { (tiny_next(tiny_word { whole: 41 }).whole, tiny_sumCALL(2, 3, 4), SEED) };
    println!("{} {} {raw:?}", tiny::tiny_root(27), tiny::tiny_twice(8));
}
"""
LINKED = PROGRAM.replace("ABSENT", "").replace("CALL", "").replace("SEED", "tiny_seed")
LAZY = PROGRAM.replace("ABSENT", "tiny::tiny_absent();").replace("CALL", "()").replace("SEED", "*tiny_seed()")
PRINTED = "103 204 (42, 7, 7)\n"


def library_folder(tmp_path, binary):
    folder = tmp_path / "the bibliothèque"
    (folder / "detail").mkdir(parents=True)
    (folder / "detail/base.h").write_text("#define BASE 100\n")
    (folder / "tiny.h").write_text(HEADER)
    (folder / "tiny.c").write_text(SOURCE)
    (folder / "CMakeLists.txt").write_text(CMAKE)
    (folder / "bindgen.toml").write_text(f'name = "tiny"\nheaders = ["tiny.h"]\n{binary}\n')
    shared_library(folder / "libtiny.so", folder / "tiny.c", flags=["-lm"])
    return folder


def packaged(tmp_path, *source):
    """The crate as a registry would deliver it."""
    rust.generate(tmp_path, *source, verb="package")
    (archive,) = (tmp_path / "bindings/dist").glob("*.crate")
    with tarfile.open(archive) as opened:
        opened.extractall(tmp_path / "unpacked", filter="data")
    shutil.rmtree(tmp_path / "bindings")
    return tmp_path / "unpacked" / archive.stem


def check_runs(tmp_path, crate, source, printed):
    application = rust.application(tmp_path / "application", crate, source)
    assert rust.cargo(application, "run", "--quiet").stdout == printed
    program = rust.build(application)
    shutil.rmtree(crate)
    assert run(program, env={"LD_LIBRARY_PATH": None}).stdout == printed
    return program


@pytest.mark.parametrize(
    "binary",
    ['sources = ["tiny.c"]\nlink = ["m"]', 'cmake = { folder = ".", target = "tiny" }'],
    ids=["sources", "cmake"],
)
def test_source_is_linked_statically(tmp_path, binary):
    folder = library_folder(tmp_path, binary)
    crate = packaged(tmp_path, folder / "bindgen.toml")
    shutil.rmtree(folder)
    program = check_runs(tmp_path, crate, LINKED, PRINTED)
    assert "libtiny" not in run("ldd", program).stdout


@pytest.mark.parametrize("library", ["z", "libz.so.1"])
def test_a_system_library_is_linked(tmp_path, library):
    crate = packaged(tmp_path, "zlib.h", "--name", "zlib", "--library", library)
    source = 'fn main() { println!("{:x}", unsafe { zlib::sys::crc32(0, b"123456789".as_ptr(), 9) }); }'
    assert "libz.so.1" in run("ldd", check_runs(tmp_path, crate, source, "cbf43926\n")).stdout


def test_a_bundled_library_is_extracted(tmp_path):
    folder = library_folder(tmp_path, 'bundle = ["libtiny.so"]')
    crate = packaged(tmp_path, folder / "bindgen.toml")
    (folder / "detail/base.h").write_text("#define BASE 500\n")
    other = shared_library(tmp_path / "other/libtiny.so", folder / "tiny.c", flags=["-lm"])
    shutil.rmtree(folder)
    rust.clippy(crate)
    program = check_runs(tmp_path, crate, LAZY, PRINTED)
    assert "tiny does not export tiny_absent" in run(program, "absent", status=101).stderr
    for chosen in (other, other.parent):
        assert run(program, env={"TINY_LIBRARY_PATH": chosen}).stdout == "503 1004 (42, 7, 7)\n"

    cache = {"XDG_CACHE_HOME": tmp_path / "cache"}
    run(program, env=cache)
    (extracted,) = (tmp_path / "cache").rglob("libtiny.so")
    extracted.write_bytes(b"damaged")
    assert run(program, env=cache).stdout == PRINTED

    failure = run(
        program, env={"XDG_CACHE_HOME": extracted, "TINY_LIBRARY_PATH": "/no/such"}, status=101
    ).stderr
    for place in ("TINY_LIBRARY_PATH: /no/such", "this crate: cannot extract", "the system: libtiny.so"):
        assert place in failure
