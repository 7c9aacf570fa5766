"""What the raw layer's source must withstand: any name, comment, constant and size."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bindgen.backends.java import names
from bindgen.backends.java.javadoc import escape
from bindgen.backends.java.raw import raw_files
from bindgen.lower.native import lower_native
from bindgen.model.problems import BindgenError
from bindgen.parse import parse
from tests.support import ROOT
from tests.support.java import javac, run_main
from tests.support.raw import build_raw_java, constructs, plain_library


@given(st.text("*/\\u@{}<>&é😀 x\n"))
def test_a_comment_stays_text(text):
    escaped = escape(text)
    assert html.unescape(escaped) == text
    assert escaped.isascii()
    assert not any(markup in escaped for markup in ("*/", "\\u", "@", "<"))


@given(st.sets(st.from_regex(r"(class|wait|address|Link|x|\$|_)_{0,2}", fullmatch=True)))
def test_distinct_names_stay_distinct(given_names):
    for rename in (names.raw_function, names.raw_constant, names.raw_field):
        renamed = set(map(rename, given_names))
        assert len(renamed) == len(given_names)
        assert not renamed & {*names.KEYWORDS, "_"}


def printed(folder, source, statements):
    """What these statements print, given the raw layer of a header."""
    (folder / "odd.h").write_text(source, "utf-8")
    library = plain_library("odd", folder / "odd.h", library="z")
    build_raw_java(folder, library, parse(library.sources))
    body = "".join(f"System.out.println({each});" for each in statements)
    main = f"import odd.raw.*; class Main {{ public static void main(java.lang.String[] a) {{ {body} }} }}"
    (folder / "Main.java").write_text(main, "utf-8")
    javac(folder / "classes", folder / "Main.java")
    how = {"classpath": [folder / "classes"], "env": {"ODD_LIBRARY_PATH": folder / "lib"}}
    return run_main("Main", name="odd", transport="ffm", **how).stdout.splitlines()


def test_names_and_constants_that_java_would_misread(tmp_path):
    source = f"""
        struct String {{ int wait, SIZE, element, allocate, value, index[2]; }};
        struct C {{ struct String record; }};
        struct point {{ int x; }};
        struct Point {{ long x; }};
        struct Override {{ char c; }};
        typedef struct point var;
        typedef short (*Callback)(short function, _Bool callback, var result);
        typedef int (*printer)(const char *arguments, ...);
        enum {{ Link = 1, Memory, MethodHandles, null, java, odd, point }};
        static int tally = 3;
        static inline int addressOf_tally(void) {{ return 4; }}
        /** Uses Link. and Bits. and Objects. in prose. @deprecated not really */
        static inline int hashCode(int Link, int _, int größe, int a$b) {{ return Link + _ + größe + a$b; }}
        static inline var yield(int result) {{ return (var){{result}}; }}
        #define LONG_TEXT "{"€" * 30_000}"
        #define LARGEST 3.40282347e38f
        #define TENTH 0.1f
    """
    expected = {
        "C.hashCode_(1, 2, 3, 4)": "10",
        "C.yield_(var_.allocate(new Allocator()), 5).x()": "5",
        "C.Link_ + C.null_ + C.tally() + C.addressOf_tally()": "12",
        "String_.SIZE + C_.SIZE + point.SIZE + Point_.SIZE": "68",
        'C.LONG_TEXT.equals("€".repeat(30000))': "true",
        "C.LARGEST == Float.MAX_VALUE && C.TENTH == 0.1f": "true",
    }
    assert printed(tmp_path, source, expected) == list(expected.values())


@pytest.mark.full
def test_a_header_too_large_for_one_class(tmp_path):
    source = "".join(f"#define BIG_{n} {10**12 + n}L\n" for n in range(30_000))
    source += "".join(f"int big_{n}(int a{n});\n" for n in range(7000))
    source += "static inline int last(void) { return 1; }\n"
    assert printed(tmp_path, source, ["C.BIG_29999 - C.BIG_0 + C.last()"]) == ["30000"]


def test_output_is_deterministic_and_names_no_folder():
    library, header = constructs()
    native = lower_native(library, header)
    files = raw_files(library, header, native) | native.shim_files
    library, header = constructs()
    assert raw_files(library, header, lower_native(library, header)).items() <= files.items()
    assert not [path for path, text in files.items() if "tests/fixtures" in text or "bindgen_package" in text]


def test_an_init_function_takes_no_arguments(tmp_path):
    (tmp_path / "a.h").write_text("int start(int);")
    library = plain_library("a", tmp_path / "a.h", init="start")
    header = parse(library.sources)
    with pytest.raises(BindgenError, match="start cannot be the library's init function"):
        raw_files(library, header, lower_native(library, header))


def test_the_manuals_example(tmp_path):
    (source,) = re.findall(r"```java\n(.*?)```", (ROOT / "docs/java-raw.md").read_text("utf-8"), re.DOTALL)
    library = plain_library("zlib", "zlib.h", library="z")
    build_raw_java(tmp_path, library, parse(library.sources))
    (tmp_path / "Example.java").write_text(source)
    classes = javac(tmp_path / "classes", tmp_path / "Example.java")
    done = run_main("Example", classpath=[classes], name="zlib", transport="jna")
    assert done.stdout.split() == re.findall(r"; // (\w+)", source)
