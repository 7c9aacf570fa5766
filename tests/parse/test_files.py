from pathlib import Path

import pytest

from bindgen.model.library import Sources
from bindgen.model.problems import BindgenError, Location
from bindgen.parse import diagnostics, limits, parse, reader
from tests.parse.support import read, reasons, refusal


@pytest.fixture
def library(tmp_path):
    home, other = tmp_path / "my löib", tmp_path / "other"
    texts = {
        home / "own.h": "int own(void);",
        home / "sub/below.h": "int below(void);",
        other / "quoted.h": "int quoted(void);",
        other / "foreign.h": "struct used { int x; }; struct unused; int foreign(void);\n#define FOREIGN 1",
    }
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    text = """
        int first(void);
        #include "stdio.h"
        #include <own.h>
        #include <sub/below.h>
        #include "../other/quoted.h"
        #include <foreign.h>
        int last(struct used *);
    """
    return lambda **options: read(home, text, include_dirs=(home, other), **options)


def test_files_bound_by_default(library):
    header = library()
    assert [Path(path).name for path in header.files] == ["api.h", "own.h", "below.h", "quoted.h"]
    assert list(header.functions) == ["first", "own", "below", "quoted", "last"]
    assert (list(header.records), header.constants, header.skipped) == (["used"], {}, ())


def test_file_patterns(library):
    header = library(allow_files=("other/foreign.h",), deny_files=("sub/*", "{own,oted}.h"))
    assert list(header.functions) == ["first", "quoted", "foreign", "last"]


def test_a_system_folder_is_nobodys_own():
    assert [Path(path).name for path in parse(Sources(("sqlite3.h",))).files] == ["sqlite3.h"]


def test_system_headers_need_no_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    text = "#include <stdio.h>\n#include <limits.h>\n#include <stdatomic.h>\n#define TOP (INT_MAX - N)\n"
    assert read(tmp_path, text, defines=("N=7",)).constants["TOP"].value == 2**31 - 8


def test_names_that_are_removed_are_reported(tmp_path):
    text = """
        struct needed; struct spare; typedef int number; extern int global;
        enum lib_mode { READ, WRITE }; enum other { lib_ONE, TWO };
        #define MACRO 1
        void lib_open(struct needed *); void lib_secret(void);
    """
    header = read(tmp_path, text, allow=("lib_*",), deny=("*secret", "WRITE"))
    assert [*header.functions, *header.records, *header.constants] == [
        "lib_open",
        "needed",
        "READ",
        "lib_ONE",
    ]
    assert reasons(header) == {
        **dict.fromkeys(["spare", "number", "global", "other", "TWO", "MACRO"], reader.NOT_ALLOWED),
        **dict.fromkeys(["WRITE", "lib_secret"], reader.DENIED),
    }


def chain(first, step, count):
    return first + "".join(step.format(i, i + 1) for i in range(count))


BAD = {
    "include": ('\n#include "absent.h"', 2, "cannot find the header absent.h"),
    "syntax": ("int f(void);\nint g(int;\n", 2, "expected ')'"),
    "type": ("\n\nthing f(void);", 3, "unknown type name 'thing'"),
    "bool": ("bool f(void);", 1, "<stdbool.h>"),
    "unclosed": ("\nstruct s {\nint x;\n", 2, "ends early"),
    "error": ("#error déjà".encode("latin-1"), 1, "correct the C"),
    "class": ("\nclass A { public: int x; };", 2, "C++"),
    "reference": ("void f(int &x);", 1, 'extern "C"'),
    "vector": ("#include <vector>", 1, "C++"),
    "utf-16": ("int f(void);".encode("utf-16"), 1, "UTF-16"),
    "utf-16 unmarked": ("int f(void);".encode("utf-16-le"), 1, "UTF-16"),
    "itself": ('#include "api.h"', 1, "include guard"),
    "pointers": (f"int {'*' * 2000}p;", 1, "nested more than"),
    "typedefs": (chain("typedef int t0;", "typedef t{} t{};", 2000), 1, "nested more than"),
    "structs": (
        chain("struct s0 {int x;};", "struct s{1} {{ struct s{0} x; }};", 2000),
        1,
        "nested more than",
    ),
    "doubling structs": (
        chain("struct s0 {int x;};", "struct s{1} {{ struct s{0} x, y; }};", 50),
        1,
        "fields",
    ),
    "doubling callbacks": (chain("typedef int t0;", "typedef t{0} (*t{1})(t{0});", 30), 1, "parts"),
    "wide": (chain("struct s {", "int f{};", limits.MAX_FIELDS + 1) + "};", 1, "fields"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_headers(tmp_path, case):
    text, line, words = BAD[case]
    problem = refusal(tmp_path, text)
    assert problem.location == Location(str(tmp_path / "api.h"), line)
    assert words in str(problem)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"headers": ("/absent/api.h",)}, "does not exist"),
        ({"headers": ("/",)}, "not a file"),
        ({"headers": ("absent.h",)}, "cannot find the header absent.h"),
        ({"headers": ("stddef.h",), "target": "toaster"}, "no target 'toaster'"),
        ({"headers": ("stddef.h",), "defines": ("1x",)}, "does not define a macro"),
    ],
)
def test_bad_requests(options, words):
    origin = Location("bindgen.toml", 2)
    with pytest.raises(BindgenError) as caught:
        parse(Sources(**options, origin=origin))
    assert [(each.location, words in each.cause) for each in caught.value.problems] == [(origin, True)]


def test_only_the_first_errors_are_shown(tmp_path):
    with pytest.raises(BindgenError) as caught:
        read(tmp_path, chain("", "thing f{}(void);\n", 50))
    assert len(caught.value.problems) == diagnostics.MAX_SHOWN
