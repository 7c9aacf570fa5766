"""A package refuses a library that is older than its header."""

import sys

import pytest

import bindgen
from bindgen import BindgenError
from tests.platforms.support import contract, shared_library
from tests.support import rust
from tests.support.java import compile_project, run_main
from tests.support.process import run

HEADER = """
#define DEMO_NUMBER 21000
#define DEMO_TEXT "2.10.0"
#define DEMO_MAJOR 2
int demo_number(void);
extern const long long demo_variable;
const char *demo_text(void);
int demo_parts(int *major, int *minor, int *patch);
double demo_real(void);
static inline int demo_inline(void) { return DEMO_NUMBER; }
int demo_answer(void);
"""
LIBRARY = """
int demo_number(void) {{ return {0} * 10000 + {1} * 100 + {2}; }}
const long long demo_variable = {0} * 10000 + {1} * 100 + {2};
const char *demo_text(void) {{ return "v{0}.{1}.{2}-beta"; }}
int demo_parts(int *a, int *b, int *c) {{ *a = {0}, *b = {1}, *c = {2}; return 0; }}
"""
ANSWER = "int demo_answer(void) { return 42; }"
# The symbol, the header's version, and how the old library's and the header's are shown.
KINDS = [
    ("demo_number", '"DEMO_NUMBER"', "20911", "21000"),
    ("demo_variable", '"DEMO_MAJOR * 10000 + 1000"', "20911", "21000"),
    ("demo_text", '"DEMO_TEXT"', "2.9.11", "2.10.0"),
    ("demo_parts", '["DEMO_MAJOR", 10, 0]', "2.9.11", "2.10.0"),
]


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    sources = {
        "old": LIBRARY.format(2, 9, 11),
        "same": LIBRARY.format(2, 10, 0),
        "new": LIBRARY.format(3, 0, 0),
        "bare": "",
    }
    return {
        name: shared_library(folder / name / "libdemo.so", text + ANSWER) for name, text in sources.items()
    }


def versioned(folder, symbol, header, keys='deny = ["demo_inline", "demo_real"]'):
    return contract(
        folder / "demo", HEADER, f'{keys}\n[library_version]\nsymbol = "{symbol}"\nheader = {header}\n'
    )


def check(start, libraries, symbol, old, least, names=("old", "same", "new", "bare")):
    """`start(folder)` runs a program that prints `demo_answer()` on the library there."""
    complaints = {"old": f"is version {old}", "bare": f"has no {symbol}"}
    for name in names:
        done = start(libraries[name].parent)
        if name in complaints:
            since = f"but this package was generated from the header of version {least}"
            assert f"{libraries[name]} {complaints[name]}, {since}" in done.stderr
            assert (done.stdout, bool(done.returncode)) == ("", True)
        else:
            assert done.stdout == "42\n", done.stderr


@pytest.mark.parametrize(("symbol", "header", "old", "least"), KINDS)
def test_python(tmp_path, libraries, symbol, header, old, least):
    bindgen.generate(versioned(tmp_path, symbol, header), lang="python", out=tmp_path)

    def start(folder):
        env = {"PYTHONPATH": tmp_path / "python/src", "DEMO_LIBRARY_PATH": folder}
        return run(sys.executable, "-P", "-c", "import demo; print(demo.demo_answer())", env=env, status=None)

    check(
        start,
        libraries,
        symbol,
        old,
        least,
        ("old", "same", "new", "bare") if symbol == "demo_number" else ("old", "same"),
    )


@pytest.mark.full
@pytest.mark.parametrize(("symbol", "header", "old", "least"), KINDS)
def test_java(tmp_path, libraries, symbol, header, old, least):
    """Scala and Clojure load the library through these classes."""
    bindgen.generate(versioned(tmp_path, symbol, header), out=tmp_path)
    program = (
        "class Main { public static void main(String[] a) { System.out.println(demo.Demo.demoAnswer()); } }"
    )
    (tmp_path / "java/src/main/java/Main.java").write_text(program)
    classes = compile_project(tmp_path / "java")
    for transport, variable, names in (
        ("jna", "DEMO_LIBRARY_PATH", ("old", "new", "bare")),
        ("ffm", "LD_LIBRARY_PATH", ("old", "same")),
    ):

        def start(folder, transport=transport, variable=variable):
            how = {"name": "demo", "transport": transport, "env": {variable: folder}, "status": None}
            return run_main("Main", classpath=[classes], **how)

        check(start, libraries, symbol, old, least, names)


@pytest.mark.full
@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(("symbol", "header", "old", "least"), KINDS)
def test_rust(tmp_path, libraries, lazy, symbol, header, old, least):
    keys = f'deny = ["demo_inline"]\nlibrary = "{libraries["same"] if lazy else "demo"}"'
    crate = rust.generate(tmp_path, versioned(tmp_path, symbol, header, keys))
    rust.clippy(crate)
    folder = rust.application(
        tmp_path / "program", crate, 'fn main() { println!("{}", demo::demo_answer()); }'
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEMO_LIBRARY_PATH", str(libraries["same"].parent))
        program = rust.build(folder)

    def start(folder):
        return run(program, env={"DEMO_LIBRARY_PATH" if lazy else "LD_LIBRARY_PATH": folder}, status=None)

    check(start, libraries, symbol, old, least, ("old", "same", "new", *["bare"] * lazy))


@pytest.mark.parametrize(
    ("symbol", "header", "words"),
    [
        ("demo_numbr", "1", "demo_number"),
        ("demo_inline", "1", "compiled from the header"),
        ("demo_real", "1", "gives no version"),
        ("demo_parts", '"DEMO_NUMBER"', "gives 3 numbers, and `header` gives 1"),
        ("demo_number", '"DEMO_TEXT"', "gives 1 number, and `header` gives 3"),
        ("demo_number", '"demo_number()"', "must be a constant"),
        ("demo_number", "-1", "is not a version"),
        ("demo_number", "[]", "header"),
    ],
)
def test_a_wrong_rule_is_refused(tmp_path, symbol, header, words):
    with pytest.raises(BindgenError, match=words):
        bindgen.inspect(versioned(tmp_path, symbol, header, ""))
