"""Planted faults in C declarations, and changes that are none."""

import json

import pytest

import bindgen
from tests.diff.support import lines, saved, version

# The old header, the new one, and every line of the comparison.
CASES = {
    "removed symbol": ("int f(void); int g(void);", "int f(void);", "break g: removed"),
    "removed constant": ("#define A 1\n#define B 2", "#define A 1", "break B: removed"),
    "removed type": ("typedef struct { int a; } s; int f(void);", "int f(void);", "break s: removed"),
    "function made a macro": ("int f(int);", "#define f(a) (a)", "break f: removed"),
    "function made inline": (
        "int f(void);",
        "static inline int f(void) { return 1; }",
        "break f: is no longer a plain exported symbol",
    ),
    "symbol": ("int f(void);", 'int f(void) __asm__("f2");', "break f: symbol changed from f to f2"),
    "result": ("int f(void);", "double f(void);", "break f: result changed from int32_t to double"),
    "sign": (
        "void f(int a);",
        "void f(unsigned a);",
        "break f: parameter 1 (a) changed from int32_t to uint32_t",
    ),
    "through a typedef": (
        "typedef int n; void f(n);",
        "typedef short n; void f(n);",
        "break f: parameter 1 changed from int32_t to int16_t",
        "break n: type changed from int32_t to int16_t",
    ),
    "function pointer": (
        "void f(void (*)(int));",
        "void f(void (*)(int, ...));",
        "break f: parameter 1 changed from void(int32_t)* to void(int32_t, ...)*",
    ),
    "variadic": (
        "void f(int);",
        "void f(int, ...);",
        "break f: parameters changed from (int32_t) to (int32_t, ...)",
    ),
    "swapped parameters": (
        "void f(char *to, char *from);",
        "void f(char *from, char *to);",
        "break f: order of parameters changed from (to, from) to (from, to)",
    ),
    "renamed parameter": (
        "void f(int a);",
        "void f(int b);",
        "compatible f: parameter 1 is renamed from a to b",
    ),
    "array bound": (
        "void f(int a[2]);",
        "void f(int a[3]);",
        "break f: array length of parameter 1 (a) changed from 2 to 3",
    ),
    "nonnull": (
        "void f(int *_Nullable);",
        "void f(int *_Nonnull);",
        "break f: parameter 1 may no longer be null",
    ),
    "equivalent typedef": ("#include <stdint.h>\nint64_t f(uint8_t);", "long long f(unsigned char);"),
    "a system type goes": (
        "#include <stdio.h>\nvoid f(FILE *); int g(void);",
        "int g(void);",
        "break f: removed",
    ),
    "const gained": (
        "void f(char *);",
        "void f(const char *);",
        "compatible f: parameter 1 changed from char* to char const*",
    ),
    "const lost": (
        "void f(const char *);",
        "void f(char *);",
        "break f: parameter 1 changed from char const* to char*",
    ),
    "const result": (
        "char *f(void);",
        "const char *f(void);",
        "break f: result changed from char* to char const*",
    ),
    "const in a callback": (
        "void f(void (*)(char *));",
        "void f(void (*)(const char *));",
        "break f: parameter 1 changed from void(char*)* to void(char const*)*",
    ),
    "enum for int": (
        "enum e { A }; void f(int);",
        "enum e { A }; void f(enum e);",
        "compatible f: parameter 1 changed from int32_t to enum e",
    ),
    "another enum": (
        "enum e { A }; enum d { B }; void f(enum d);",
        "enum e { A }; enum d { B }; void f(enum e);",
        "break f: parameter 1 changed from enum d to enum e",
    ),
    "typedef's alignment": (
        "typedef float v[4]; void f(v *);",
        "typedef float v[4] __attribute__((aligned(16))); void f(v *);",
        "break v: alignment changed from its type's to 16",
    ),
    "packing": (
        "struct s { char a; int b; };",
        "#pragma pack(2)\nstruct s { char a; int b; };",
        "break s: size changed from 8 to 6",
        "break s: alignment changed from 4 to 2",
        "break s: field b moved from offset 4 to offset 2",
    ),
    "reordered": (
        "struct s { int a, b; };",
        "struct s { int b, a; };",
        "break s: field a moved from offset 0 to offset 4",
        "break s: field b moved from offset 4 to offset 0",
    ),
    "retyped": (
        "struct s { int a; };",
        "struct s { float a; };",
        "break s: type of field a changed from int32_t to float",
    ),
    "renamed field": ("struct s { int a; };", "struct s { int b; };", "break s: field a is renamed to b"),
    "growth": (
        "struct s { int a; };",
        "struct s { int a, b; };",
        "break s: size changed from 4 to 8",
        "addition s: field b is added at offset 4",
    ),
    "in padding": (
        "struct s { int a; char b; };",
        "struct s { int a; char b, c; };",
        "addition s: field c is added at offset 5",
    ),
    "reserved room": (
        "struct s { int a, reserved[2]; };",
        "struct s { int a, b, reserved[1]; };",
        "compatible s: reserved field reserved is put to use",
        "addition s: field b is added at offset 4",
    ),
    "bit-field": (
        "struct s { unsigned a : 3; };",
        "struct s { unsigned a : 4; };",
        "break s: field a moved from bits 0..2 to bits 0..3",
    ),
    "union member": (
        "union u { float a; };",
        "union u { float a; int b; };",
        "addition u: field b is added at offset 0",
    ),
    "union member by value": (
        "union u { float a; }; void f(union u);",
        "union u { float a; int b; }; void f(union u);",
        "break u: field b is added at offset 0, which can change the registers that pass it by value",
    ),
    "struct made union": (
        "struct s { int a; };",
        "union s { int a; };",
        "break s: is now a union",
        "addition s: added",
    ),
    "anonymous member": (
        "struct s { union { int a; struct { short b, c; }; }; };",
        "struct s { union { int a; struct { short c, b; }; }; };",
        "break s: field b moved from offset 0 to offset 2",
        "break s: field c moved from offset 2 to offset 0",
    ),
    "made anonymous": (
        "struct s { int a; union { int b; }; };",
        "struct s { union { int a, c; }; union { int b; }; };",
        "addition s: field c is added at offset 0",
    ),
    "made opaque": ("struct s { int a; };", "struct s;", "break s: is now opaque"),
    "no longer opaque": ("struct s;", "struct s { int a; };", "addition s: is no longer opaque"),
    "tag behind a typedef": (
        "typedef struct { struct { int a; } *p; } s; void f(s *);",
        "typedef struct s_ { struct { int a; } *p; } s; void f(s *);",
        "compatible s_: is renamed from s, behind its typedef",
    ),
    "tag and layout": (
        "typedef struct a { int x; } s; void f(s *);",
        "typedef struct b { float x; } s; void f(s *);",
        "break b: type of field x changed from int32_t to float",
        "compatible b: is renamed from a, behind its typedef",
    ),
    "renamed type": (
        "typedef struct { int x; } a; void f(a *); void g(a *);",
        "typedef struct { int x; } b; void f(b *); void g(b *);",
        "break b: is renamed from a",
    ),
    "enumerator": (
        "enum e { A, B };",
        "enum e { A, C, B };",
        "break B: value changed from 1 to 2",
        "addition C: added",
    ),
    "last enumerator": ("enum e { A };", "enum e { A, B };", "addition B: added"),
    "enum's width": (
        "enum e { A };",
        "enum __attribute__((packed)) e { A };",
        "break e: type changed from uint32_t to uint8_t",
    ),
    "macro": ("#define A 1.5", "#define A 2.5", "break A: value changed from 1.5 to 2.5"),
    "not a number": ("#define A (0.0 / 0.0)", "#define A (0.0 / 0.0)"),
    "string": ('#define A "é"', '#define A "e"', 'break A: value changed from "é" to "e"'),
    "version rises": (
        '#define L_VERSION "1.9.3"',
        '#define L_VERSION "1.10.0"',
        'compatible L_VERSION: version changed from "1.9.3" to "1.10.0"',
    ),
    "minor falls as major rises": (
        "#define L_VERSION_MAJOR 1\n#define L_VERSION_MINOR 9",
        "#define L_VERSION_MAJOR 2\n#define L_VERSION_MINOR 0",
        "compatible L_VERSION_MAJOR: version changed from 1 to 2",
        "compatible L_VERSION_MINOR: version changed from 9 to 0",
    ),
    "version falls": (
        "#define L_VERSION 2",
        "#define L_VERSION 1",
        "break L_VERSION: version, which fell, changed from 2 to 1",
    ),
    "an error code": (
        "#define L_BAD_VERSION 1",
        "#define L_BAD_VERSION 2",
        "break L_BAD_VERSION: value changed from 1 to 2",
    ),
    "a server is no version": (
        "#define L_SERVER 1",
        "#define L_SERVER 2",
        "break L_SERVER: value changed from 1 to 2",
    ),
    "one of a series": (
        "#define L_GET_SIZE 4\n#define L_GET_VERSION 5",
        "#define L_GET_SIZE 4\n#define L_GET_VERSION 6",
        "break L_GET_VERSION: value changed from 5 to 6",
    ),
    "last of a series": (
        "enum { L_A, L_LAST = L_A };",
        "enum { L_A, L_B, L_LAST = L_B };",
        "compatible L_LAST: last of its series changed from 0 to 1",
        "addition L_B: added",
    ),
    "a limit": ("#define L_MAX 8", "#define L_MAX 9", "break L_MAX: value changed from 8 to 9"),
    "variable": (
        "extern int v[2];",
        "extern int v[3];",
        "break v: type changed from int32_t[2] to int32_t[3]",
    ),
    "const variable": ("extern int v;", "extern const int v;", "break v: is now const"),
    "thread-local": (
        "extern int v;",
        "extern _Thread_local int v;",
        "break v: is no longer a plain exported symbol",
    ),
    "as people save it": ("int f(int);\nint g(void);", "\ufeff/* é */\r\nint g(void);\r\nint f(int a);\r\n"),
}


@pytest.mark.parametrize("name", CASES)
def test_case(name, tmp_path):
    before, after, *expected = CASES[name]
    old, new = version(tmp_path / "old", before + "\n"), version(tmp_path / "new", after + "\n")
    assert lines(bindgen.diff(old, new)) == expected
    assert lines(bindgen.diff(saved(old), saved(new))) == expected


def test_a_break_on_one_target_only(tmp_path):
    targets = 'targets = ["linux-x86_64", "windows-x86_64"]\n'
    old = version(tmp_path / "old", "long f(void);\nint g(void);\n", targets)
    new = version(tmp_path / "new", "long long f(void);\n#ifdef _WIN32\nint g(void);\n#endif\n", targets)
    for sides in ((old, new), (saved(old), saved(new))):
        assert [(each.name, each.what, each.targets) for each in bindgen.diff(*sides).changes] == [
            ("g", "removed", ("linux-x86_64",)),
            ("f", "result changed from int32_t to int64_t", ("windows-x86_64",)),
        ]
    rows = {each.name: each.platforms for each in bindgen.inspect(new).declarations}
    assert rows == {"f": (), "g": ("windows-x86_64",)}
    bindgen.generate(new, out=tmp_path / "out")
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert [each.get("platforms") for each in report["declarations"]] == [None, ["windows-x86_64"]]


def test_the_place_is_in_the_new_version_unless_it_is_removed(tmp_path):
    old = version(tmp_path / "old", "int f(void);\nint g(void);\n")
    new = version(tmp_path / "new", "\n\nlong f(void);\n")
    assert [each.location for each in bindgen.diff(old, new).breaks] == ["lib.h:3", "lib.h:2"]
    assert [each.location for each in bindgen.diff(saved(old), new).breaks] == ["lib.h:3", "lib.h"]
