"""Which calls need the shim, and that the shim compiles cleanly and calls correctly."""

import ctypes

import pytest

from bindgen.lower.native import lower_native
from bindgen.parse import parse
from tests.support.raw import build_shim, plain_library


def lowered(folder, source, **sources):
    (folder / "some header.h").write_text(source)
    library = plain_library("demo", folder / "some header.h", **sources)
    return lower_native(library, parse(library.sources))


@pytest.mark.parametrize(
    "source",
    [
        "struct s { char c; struct { double d[2]; } inner; void *p; }; struct s f(struct s);",
        "#include <stdarg.h>\nint f(const char *, va_list);",
        "union u { int i; }; int f(union u *, ...);",
        "struct s { long a; double b; }; int f(int, int, int, int, int, struct s);",
    ],
)
def test_a_direct_call_needs_no_compiler(tmp_path, source):
    native = lowered(tmp_path, source)
    assert (native.functions["f"].symbol, native.shim_source) == ("f", None)


@pytest.mark.parametrize(
    "source",
    [
        "union u { int i; }; struct s { union u u; }; struct s f(void);",
        "struct s { char c; int i; } __attribute__((packed)); void f(struct s);",
        "struct s { _Alignas(16) int i; }; void f(struct s);",
        "typedef struct { const int i : 3; } s; s f(const s);",
        "struct s { int n; int rest[]; }; void f(struct s);",
        "struct s { char bytes[4000]; }; void f(struct s);",
        "struct s { long a; double b; }; int f(float, int, int, int, int, int, struct s);",
        "__int128 f(unsigned __int128);",
        "typedef float v4 __attribute__((vector_size(16))); v4 f(v4);",
        "_Complex long double f(_Complex float, long double);",
        "__attribute__((ms_abi)) int f(int);",
        "#include <stdarg.h>\nlong double f(va_list, volatile int **, int (*)(char *, ...), int (*)[3]);",
        "static inline int (*f(const char *const *names))(void) { (void)names; return 0; }",
    ],
)
def test_a_shimmed_call_compiles_and_loads_without_its_library(tmp_path, source):
    native = lowered(tmp_path, source)
    assert native.functions["f"].shimmed
    assert hasattr(ctypes.CDLL(build_shim(tmp_path, native)), native.functions["f"].symbol)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("struct s; void f(struct s);", "never defines"),
        ("long double f(int, ...);", "cannot forward variable arguments"),
        ("static inline int f(int n, ...) { return n; }", "cannot forward variable arguments"),
        (f"void f({', '.join(['int'] * 101)});", "more than 100 parameters"),
    ],
)
def test_what_cannot_be_called_has_a_reason(tmp_path, source, reason):
    native = lowered(tmp_path, source)
    assert reason in native.skipped["f"]
    assert not native.functions


def test_the_shim_carries_the_defines(tmp_path):
    source = "static inline int f(void) { return SCALE(7) + FLAG; }"
    native = lowered(tmp_path, source, defines=("SCALE(x)=(2 * (x))", "FLAG"))
    assert ctypes.CDLL(build_shim(tmp_path, native)).demo_shim_f() == 15
    assert str(tmp_path) not in native.shim_source
