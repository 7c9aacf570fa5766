import re

import pytest

from bindgen.model import ctype as c
from bindgen.model.header import Compiled, Exported
from bindgen.model.library import Prototype
from bindgen.model.problems import Location
from bindgen.parse import libclang_version, symbols
from tests.parse.support import INT, read, reasons, refusal


def names(signature):
    return [param.name for param in signature.params]


def test_ways_to_declare_a_function(tmp_path):
    text = """
        int old();
        int many(int count, ...);
        typedef int shape(int width);
        shape through;
        int twice(int first);
        int twice(int) __asm__("twice_v2");
        int refined();
        int refined(int now);
        static inline int local(int x) { return x; }
        inline int only_inline(void) { return 1; }
        static int missing(void);
        int gone(void) __attribute__((unavailable));
    """
    header = read(tmp_path, text)
    assert {name: (names(f.type), f.type.variadic, f.linkage) for name, f in header.functions.items()} == {
        "old": ([], False, Exported("old")),
        "many": (["count"], True, Exported("many")),
        "through": (["width"], False, Exported("through")),
        "twice": (["first"], False, Exported("twice_v2")),
        "refined": (["now"], False, Exported("refined")),
        "local": (["x"], False, Compiled("local")),
        "only_inline": ([], False, Compiled("only_inline")),
    }
    assert reasons(header) == {"missing": symbols.NEVER_DEFINED, "gone": symbols.UNAVAILABLE}


def test_variables(tmp_path):
    text = (
        'extern const int row[]; extern const int row[3]; extern _Thread_local int mine; int x __asm__("y");'
    )
    assert [(each.type, each.const, each.linkage) for each in read(tmp_path, text).variables.values()] == [
        (c.Array(INT, 3), True, Exported("row")),
        (INT, False, Compiled("mine")),
        (INT, False, Exported("y")),
    ]


def test_parameters_decay(tmp_path):
    text = """
        typedef int row[3];
        typedef const int fixed;
        void f(const row a, row b, const int d[][2], int n, int e[n], int g(int x), fixed *h,
               __typeof__(1) i);
    """
    assert [(each.type, each.count) for each in read(tmp_path, text).functions["f"].type.params] == [
        (c.Pointer(INT, True), 3),
        (c.Pointer(INT), 3),
        (c.Pointer(c.Array(INT, 2), True), None),
        (INT, None),
        (c.Pointer(INT), None),
        (c.Pointer(c.FunctionType(INT, (c.Param("x", INT),))), None),
        (c.Pointer(c.Alias("fixed", INT), True), None),
        (INT, None),
    ]


@pytest.mark.parametrize("target", [None, "aarch64-linux-gnu", "i686-linux-gnu"])
def test_va_list_stays_recognisable(tmp_path, target):
    text = (
        "#include <stdarg.h>\ntypedef va_list mine;\nint vprintf(const char *, va_list); void f(int, mine);"
    )
    header = read(tmp_path, text, target=target)
    assert [c.resolved(f.type.params[1].type).kind for f in header.functions.values()] == ["va_list"] * 2
    assert not header.records


def test_function_pointers_keep_their_own_parameter_names(tmp_path):
    text = """
        struct table { int (*a)(int one); int (*b)(int two); };
        int (*choose(int (*by)(int key), int outer))(int inner);
    """
    header = read(tmp_path, text)
    assert [names(c.callee_of(f.type)) for f in header.records["table"].layout.fields] == [["one"], ["two"]]
    choose = header.functions["choose"].type
    assert names(choose) == ["by", "outer"]
    assert (names(c.callee_of(choose.params[0].type)), names(c.callee_of(choose.result))) == (
        ["key"],
        ["inner"],
    )


def test_deprecation(tmp_path):
    text = """
        #define OLD(why) __attribute__((deprecated(why)))
        OLD("use g() (now)") void f(void);
        void f(void);
        void g(void);
        void h(void) __attribute__((deprecated));
        enum { A OLD("no A"), B };
        typedef int t OLD("no t");
        struct OLD("no s") s { int x; };
    """
    header = read(tmp_path, text)
    found = {**header.functions, **header.constants, **header.typedefs, **header.records}
    expected = {"f": "use g() (now)", "g": None, "h": "", "A": "no A", "B": None, "t": "no t", "s": "no s"}
    assert {name: each.deprecated for name, each in found.items()} == expected


def test_nullability(tmp_path):
    text = """
        typedef struct s *ref;
        int *_Nullable a(int *_Nonnull p, ref _Nullable, int *_Nonnull *q,
                         void (*_Nonnull r)(int *_Nullable));
        int *b(int *p, int *q) __attribute__((nonnull(2), returns_nonnull));
        int *d(int *p, ref q) __attribute__((nonnull));
        int *e(int *p, int *q __attribute__((nonnull)));
    """
    found = {
        name: [c.resolved(each).nullable for each in (f.type.result, *(p.type for p in f.type.params))]
        for name, f in read(tmp_path, text).functions.items()
    }
    assert found == {
        "a": [True, False, True, None, False],
        "b": [False, None, False],
        "d": [None, False, False],
        "e": [None, None, False],
    }


def test_calling_conventions(tmp_path):
    text = """
        __attribute__((ms_abi)) int foreign(int x);
        __attribute__((sysv_abi)) int usual(int (__attribute__((ms_abi)) *callback)(int y));
    """
    foreign, usual = (f.type for f in read(tmp_path, text, target="x86_64-linux-gnu").functions.values())
    callback = c.callee_of(usual.params[0].type)
    assert (foreign.convention, usual.convention, callback.convention) == ("ms_abi", "c", "ms_abi")


COMMENTED = """\
/* A licence. */

int bare(void);
/**
 * Opens it.
 *
 *   indented
 */
int block(int a, /* not this */ int b);
int next(void); // After,
                // and more.
// One.
// Two.
int lines(void);
int above(void);
/* Below. */

#define OF(parameters) parameters
int wrapped OF((int a,
                int (*b)(void)));
/* Below a macro. */

int beside OF((int a,
               int b)); /* Beside a macro. */
#define API
/* Exported. */
API int prefixed(void);
/* Größe. */
#define BEFORE "/* no comment */"
#define AFTER 2 /* Behind. */
#define NEITHER 3
/** A point. */
typedef struct {
    int x; /**< Across. */
    /// Down.
    int y;
    int z;
} point;
enum { FIRST, SECOND, /* Second. */
       THIRD };
"""


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_comments(tmp_path, mark, newline):
    header = read(tmp_path, mark + COMMENTED.replace("\n", newline))
    fields = header.records["point"].layout.fields
    found = [*header.functions.values(), *header.constants.values(), *header.records.values(), *fields]
    assert {each.name: each.doc for each in found if each.doc} == {
        "block": "Opens it.\n\n  indented",
        "next": "After,\nand more.",
        "lines": "One.\nTwo.",
        "above": "Below.",
        "wrapped": "Below a macro.",
        "beside": "Beside a macro.",
        "prefixed": "Exported.",
        "BEFORE": "Größe.",
        "AFTER": "Behind.",
        "SECOND": "Second.",
        "point": "A point.",
        "x": "Across.",
        "y": "Down.",
    }
    assert header.functions["block"].location.line == 9


def test_latin_1(tmp_path):
    text = '/* café */\nint f(void) __attribute__((deprecated("é")));\n#define S "é"\n'
    header = read(tmp_path, text.encode("latin-1"))
    assert (header.functions["f"].doc, header.constants["S"].value) == ("caf\ufffd", b"\xe9")


def test_prototypes(tmp_path):
    where = Location("bindgen.toml", 7)
    asked = (
        Prototype("MAX", "size_t", "int a,\nconst char *b", where),
        Prototype("f", "int (*)(int)", "", where),
    )
    header = read(tmp_path, "#include <stddef.h>\n#define MAX(a, b) a\n", prototypes=asked)
    assert (header.prototypes["MAX"].result.name, names(header.prototypes["MAX"])) == ("size_t", ["a", "b"])
    assert c.callee_of(header.prototypes["f"].result).result == INT
    assert "size_t" in header.typedefs
    assert not header.functions


@pytest.mark.parametrize("parameters", ["nothing x", "int); int g(int", "int /*", "int), g(int"])
def test_a_bad_prototype_is_reported_where_it_was_written(tmp_path, parameters):
    good, bad = Location("bindgen.toml", 3), Location("bindgen.toml", 7)
    asked = (Prototype("A", "int", "int", good), Prototype("B", "int", parameters, bad))
    problem = refusal(tmp_path, "int f(void);", prototypes=asked)
    assert problem.location == bad
    assert "signature of B" in problem.cause


def test_version():
    assert re.fullmatch(r"[2-9]\d\.\d+\.\d+", libclang_version())
