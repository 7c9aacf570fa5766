"""`bindgen compile FILE.py:ENTRY`: importing, refusing, and what a bundle holds."""

import json
import re
import shlex
import sys
from textwrap import dedent

import pytest

import bindgen
from tests.compiler.test_packages import unpack_wheel
from tests.pipelines.test_languages import c_program
from tests.support import ROOT, process, python, rust
from tests.support.java import run_main

BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/pipelines.md").read_text("utf-8"), re.DOTALL))
IMPORTS = "import typing\nfrom dataclasses import InitVar, dataclass\n"


def compiled(folder, text, entries="f", **options):
    folder.mkdir(exist_ok=True)
    (folder / "job.py").write_text(dedent(text), "utf-8")
    bindgen.compile(f"{folder}/job.py:{entries}", out=folder / "out", **options)
    return folder / "out/c"


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("text", "entry", "message"),
    [
        (
            "x = 1\n\n1 / 0\n",
            "f",
            "job.py:3: error: importing the module raised ZeroDivisionError: division by zero",
        ),
        (
            "import json\njson.loads('')\n",
            "f",
            "job.py:2: error: importing the module raised JSONDecodeError",
        ),
        (
            "import sys\nsys.exit(2)\n",
            "f",
            "job.py:2: error: the module exited while it was imported, with 2",
        ),
        ("\ndef f(:\n", "f", "job.py:2: error: importing the module raised SyntaxError"),
        ("import helper\n", "f", "helper.py:2: error: importing the module raised KeyError: 'a'"),
        ("def embed(): ...\n", "embd", "did you mean `embed`?"),
        ("def embed(): ...\n", "", "as in job.py:embed"),
        ("f = 3\n", "f", "`f` is no function"),
    ],
)
def test_a_module_that_does_not_import(tmp_path, text, entry, message):
    (tmp_path / "helper.py").write_text("\n{}['a']\n")
    before = sys.path[:]
    with pytest.raises(bindgen.BindgenError, match=re.escape(message)):
        compiled(tmp_path, text, entry)
    assert (sorted(each.name for each in tmp_path.iterdir()), sys.path) == (["helper.py", "job.py"], before)


@pytest.mark.parametrize(
    ("classes", "annotation", "message"),
    [
        ("", "int | str", "a dataclass with an optional field for each"),
        ("", "typing.Iterator[int]", "take a list"),
        ("", "tuple[int]", "use a named tuple"),
        ("", "dict[tuple[int, ...], int]", "holds a sequence"),
        ("", "list[" * 13 + "int" + "]" * 13, "deep"),
        ("class A: pass", "A", "make it a dataclass"),
        ("@dataclass\nclass A: rest: 'A | None'", "A", "A holds itself"),
        ("@dataclass\nclass A: x: int; y: InitVar[int]", "list[A]", "takes `y`, which is no field"),
    ],
)
def test_what_cannot_cross_is_refused(tmp_path, classes, annotation, message):
    with pytest.raises(bindgen.BindgenError, match=re.escape(message)) as caught:
        compiled(tmp_path, f"{IMPORTS}def f(x: {annotation!r}) -> None: pass\n{classes}\n")
    assert re.search(r"job.py:3: error: the parameter `x` of `f` cannot cross", str(caught.value))
    assert not (tmp_path / "out").exists()


def test_a_bundle_depends_on_nothing_but_the_code(tmp_path):
    text = "from words import WORDS\n\ndef f(word: str) -> int:\n    return 1 // (word in WORDS)\n"
    bundles = []
    for seed, (name, start, ending) in enumerate([("plain", "", "\n"), ("mon café", "\ufeff", "\r\n")]):
        (folder := tmp_path / name).mkdir()
        (folder / "job.py").write_text(start + text, "utf-8", newline=ending)
        (folder / "words.py").write_text(
            start + "WORDS = set('a b c d é'.split())\n", "utf-8", newline=ending
        )
        environment = {"PYTHONHASHSEED": seed, "PYTHONPYCACHEPREFIX": ""}
        process.bindgen("compile", f"{folder}/job.py:f", "--out", folder / "out", env=environment)
        bundles.append(files_of(folder / "out/c"))
        assert not (folder / "__pycache__").exists()
    assert bundles[0] == bundles[1]
    assert not [name for name, content in bundles[0].items() if str(ROOT).encode() in content]


def test_plain_python_compiles_without_the_onnx_extra(tmp_path):
    (tmp_path / "JOB.PY").write_text("def f(x: int) -> int:\n    return x\n")
    done = process.bindgen("compile", "JOB.PY:f", "--install", cwd=tmp_path, env={"PYTHONVERBOSE": 1})
    assert not re.findall(r"import '(?:numpy|onnx)'", done.stderr)
    assert "import 'bindgen.compiler.script.boundary.bundle'" in done.stderr
    assert "--lang java" in done.stdout
    assert (tmp_path / "bindings/c/job.h").exists()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_module_that_is_not_utf8(tmp_path, encoding):
    (tmp_path / "job.py").write_text("WORD = 'très'\n", encoding)
    with pytest.raises(bindgen.BindgenError, match="save the file as UTF-8"):
        bindgen.compile(f"{tmp_path}/job.py:f", out=tmp_path / "out")


def test_a_file_that_only_this_machine_has_is_refused(tmp_path):
    text = """
        import os
        WORDS = os.path.join(os.path.dirname(__file__), "job.py")
        def f() -> str:
            with open(WORDS) as file:
                return file.read()"""
    with pytest.raises(bindgen.BindgenError, match="machine"):
        compiled(tmp_path, text)


def test_an_edit_is_seen_by_the_next_compilation(tmp_path):
    for kind in ("int", "bytes"):
        (tmp_path / "helper.py").write_text(f"def f(x: {kind}) -> {kind}:\n    return x\n")
        (made,) = json.loads((compiled(tmp_path, "from helper import f") / "signature.json").read_text())[
            "classes"
        ]
        assert made["methods"][0]["result"] == kind


@pytest.mark.full
def test_two_bundles_link_together(tmp_path):
    """The second has `re`, and its state in a file, which must be whole."""
    small = compiled(tmp_path / "a", "def f(x: int) -> str: return f'py_{x}'", name="small")
    text = """
        import re
        WORDS, DIGITS = [f"word{n}" for n in range(50_000)], re.compile(r"\\d+")
        def f(x: int) -> str: return DIGITS.sub("#", WORDS[x]) + WORDS[x]"""
    large = compiled(tmp_path / "b", text, name="large")
    (tmp_path / "main.c").write_text("""
        #include "large.h"
        #include "small.h"
        #include <stdio.h>
        int main(int count, char **arguments) {
            large_error *error;
            large_pipeline *large = large_pipeline_new(arguments[count - 1], 1, &error);
            if (!large) return puts(error->message), 0;
            small_pipeline *small = small_pipeline_new(1, 0);
            printf("%s %s", small_pipeline_f(small, 7, 0)->data, large_pipeline_f(large, -1, 0)->data);
        }""")
    program = c_program(tmp_path / "main", tmp_path / "main.c", [small, large])
    assert process.run(program, large).stdout == "py_7 word#word49999"
    assert "cannot open state.bin" in process.run(program, small).stdout
    state = (large / "state.bin").read_bytes()
    for damaged in (state[:-1], state + b"x", state.replace(b"word7", b"ward7")):
        (large / "state.bin").write_bytes(damaged)
        assert "damaged" in process.run(program, large).stdout


AWKWARD = '''
import enum
from dataclasses import dataclass

class Level(enum.Enum):
    lowest, HIGH = -1, 10

@dataclass(frozen=True)
class Error:
    default: int
    größe: Level

class _Odd(OSError):
    pass

class Scaler:
    """Ends with a backslash \\\\
    and has /* and \\0."""

    def __init__(self, factor: int) -> None:
        self.factor = factor

    def __call__(self, error: int, topK: int = 2, *result: int, **char: float) -> int:
        return error * topK * self.factor + sum(result) + len(char)

    def free(self, int: list[int | None], new: bytes = b"ab", text: str = 'NULL"\\0') -> tuple[bytes, str]:
        return new * len(int), text

    def keys(self, keys: set[Error], limit: float = float("inf")) -> dict[Error, tuple[bool, float]]:
        return {key: (key.größe is Level.HIGH, limit) for key in keys}

    @staticmethod
    def fail() -> int:
        raise _Odd("odd")

scaler = Scaler(3)
'''
AWKWARD_PROGRAM = """
import job
pipeline, key = job.Pipeline(), job.Error(1, job.Level.HIGH)
print(pipeline.call(1), pipeline.call(1, topK=1, result=[10], char={"a": 1}), pipeline.free([1, None]))
print(pipeline.keys({key})[key], job.Level.LOWEST.value)
try:
    pipeline.fail()
except OSError as error:
    print(type(error).__name__, error.type_name)
"""


@pytest.mark.full
def test_an_instance_with_awkward_names(tmp_path, monkeypatch):
    for name, value in rust.cargo_environment().items():
        monkeypatch.setenv(name, str(value))
    out = compiled(tmp_path, AWKWARD, "scaler", lang="all").parent
    printed = python.run_python(unpack_wheel(out), "-c", AWKWARD_PROGRAM).stdout
    assert printed == "6 14 (b'abab', 'NULL\"\\x00')\n(True, inf) -1\nOdd _Odd\n"
    rust.clippy(out / "rust")


@pytest.mark.full
def test_the_manual(tmp_path):
    script = f'set -eu\nbindgen() {{ {shlex.quote(sys.executable)} -m bindgen "$@"; }}\n{BLOCKS["sh"]}'
    process.run("bash", "-c", script, cwd=tmp_path, env={"PYTHONPATH": ROOT, **rust.cargo_environment()})
    out = unpack_wheel(tmp_path / "bindings")
    (tmp_path / "Main.java").write_text(BLOCKS["java"])
    (tmp_path / "main.c").write_text(BLOCKS["c"])
    jars = [out / "dist/mood-0.1.0.jar"]
    printed = [
        python.run_python(out, "-c", BLOCKS["python"]).stdout,
        run_main(tmp_path / "Main.java", classpath=jars, name="mood", transport="ffm").stdout,
        rust.run_program(tmp_path / "program", out / "rust", BLOCKS["rust"]),
        process.run(c_program(tmp_path / "main", tmp_path / "main.c", [out / "c"])).stdout,
    ]
    assert printed == ["kind\nlabels.py:17\n"] * 4
