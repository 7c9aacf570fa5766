"""Overloads of narrow types, and names that clash, compile and reach C with the right values."""

from tests.support.java import javac, run_main, write_files
from tests.support.safe import build_java

HEADER = """#include <stddef.h>
#include <stdint.h>
typedef struct n_num n_num;
n_num *n_of_int(int32_t value);
n_num *n_of_float(float value);
void n_free(n_num *num);
double n_mix(const n_num *a, const n_num *b, const n_num *c, const n_num *d);
double n_narrow(const int8_t *more, size_t count, const int16_t *by, const float *plus);
int64_t n_last(const uint32_t *more, size_t count);
void n_deep(const int16_t *scratch, int64_t size0, int64_t *copy, uint8_t *class_);
"""
SOURCE = """#include "n.h"
#include <stdlib.h>
struct n_num { double value; };
n_num *n_of_float(float value) { n_num *num = malloc(sizeof *num); num->value = value; return num; }
n_num *n_of_int(int32_t value) { return n_of_float((float)value); }
void n_free(n_num *num) { free(num); }
double n_mix(const n_num *a, const n_num *b, const n_num *c, const n_num *d) {
    return a->value + 10 * b->value + 100 * c->value + 1000 * d->value;
}
double n_narrow(const int8_t *more, size_t count, const int16_t *by, const float *plus) {
    return more[count - 1] * (by ? *by : 1) + (plus ? *plus : 0);
}
int64_t n_last(const uint32_t *more, size_t count) { return more[count - 1]; }
void n_deep(const int16_t *scratch, int64_t size0, int64_t *copy, uint8_t *class_) {
    *copy = scratch[size0 - 1];
    class_[0] = 200;
}
"""
CONTRACT = """name = "n"
headers = ["n.h"]
sources = ["n.c"]
strip_prefix = "n_"
manager = "Keeper"
handles.n_num = { free = "n_free", from = "n_of_{int,float}" }

[functions]
"n_of_*" = { result.owned = true }
n_mix.params = { "{b,c,d}".convert = true, d.default = 0.5 }
n_last.params.more = { length = "count", one_or_many = true, default = [4294967295] }

[functions.n_narrow.params]
more = { length = "count", one_or_many = true, default = [1, -2] }
by = { single = true, nullable = true, default = 3 }
plus = { single = true, nullable = true, default = 0.5 }

[functions.n_deep.params]
scratch = { shape = [1, 1, 1, 1, 1, 1, 1, "size0"] }
copy = { out = true, shape = [] }
class_ = { out = true, shape = [1], name = "class" }
"""
CALLS = {
    "keeper.ofInt(1).mix(2, 3, 4)": "4321.0",
    "keeper.ofInt(1).mix(2, 0.5)": "571.0",
    "N.narrow()": "-5.5",
    "N.narrow((byte) 4, (short) 2, 1)": "9.0",
    "N.narrow(new byte[] {4}, null, null)": "4.0",
    "N.last() + ' ' + N.last(1, 2, 3)": "4294967295 3",
    "N.deep(Int16Tensor8.of(new short[][][][][][][][] {{{{{{{{5, 6}}}}}}}})).copy().get()": "6",
}


def test_unusual_overloads(tmp_path):
    lines = "".join(f"System.out.println({call});\n" for call in CALLS).replace("' '", '" "')
    main = f"try (NKeeper keeper = NKeeper.newBaseManager()) {{\n{lines}}}"
    program = f"import n.*;\nclass Main {{ public static void main(String[] a) {{ {main} }} }}"
    write_files(tmp_path, {"n.h": HEADER, "n.c": SOURCE, "bindgen.toml": CONTRACT, "Main.java": program})
    classes = build_java(tmp_path / "bindgen.toml", tmp_path / "built")
    javac(classes, tmp_path / "Main.java")
    done = run_main("Main", classpath=[classes], name="n", transport="ffm")
    assert done.stdout.splitlines() == list(CALLS.values())
