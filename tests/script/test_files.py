"""Reading files, and paths."""
# ruff: noqa: PTH100, PTH110, PTH113, PTH118, PTH119, PTH120, PTH122, PTH123, C416

import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bindgen.compiler.script.boundary.portability import refuse_local_paths
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.program import compile_script
from bindgen.compiler.script.state import encode
from bindgen.model.problems import BindgenError
from tests.script.support import compiled
from tests.script.text_cases import Cases, glued, maybe

case = Cases()
HERE = Path(__file__).parent
names = glued("/", "/", ".", "..", "a", "é.txt", " ", most=5)
places = st.sampled_from([__file__, str(HERE), f"{__file__}/a", "/no such file", "", "a\0", "a" * 5000])


@case(names, names)
def paths(a: str, b: str):
    path = Path(a) / b
    pure = (
        str(path),
        repr(path.parent),
        path.name,
        path.stem,
        path.suffix,
        f"{a / Path(b)}",
        path == Path(a, b),
    )
    return pure, os.path.join(a, b, "c"), os.path.dirname(a), os.path.basename(path), os.path.splitext(a + b)


# Without its suffix `..a` is named `.`, which CPython 3.11 allows and compiled code does not.
@case(names.filter(lambda name: Path(name).stem != "."), st.sampled_from(["", ".a", "a", "."]))
def whole_paths(a: str, suffix: str):
    return (
        os.path.abspath(a),
        str(Path(a).resolve()),
        str(Path(a).absolute()),
        Path(a).with_suffix(suffix).name,
    )


@case(places)
def reading(name: str):
    with open(name, "rb") as file:
        return file.readline(), file.read(5), len(file.readlines())


@case(places)
def asking(name: str):
    try:
        size = len(Path(name).read_bytes())
    except OSError as error:
        size = -error.errno
    return size, os.path.exists(name), os.path.isfile(name), Path(name).is_dir()


@case()
def beside_the_source():
    with (HERE / "test_files.py").open(encoding="utf-8") as file:
        first = next(file)
    return first, file.closed, (Path(__file__).parent / "support.py").read_text()[:40], HERE.exists()


@case(messages=False)
def after_closing():
    file = open(__file__)  # noqa: SIM115
    file.close()
    return file.read()


@case(st.just(os.devnull), *[st.just(None)] * 2, st.sampled_from([None, "x"]), st.just(1))
def lines(name: str, encoding: str | None, errors: str | None, newline: str | None, size: int):
    with open(name, encoding=encoding, errors=errors, newline=newline) as file:
        return file.readline(size), file.read(size), [line for line in file], file.readline()


@case(st.just(os.devnull))
def settings_of(name: str):
    with open(name, encoding="utf-8-sig") as file:
        return json.load(file)


test_agrees_with_cpython = case.test()


def test_lines_as_people_save_them(tmp_path):
    path = tmp_path / "a é.txt"

    @settings(max_examples=200, derandomize=True, deadline=None)
    @given(
        glued("\ufeff", "a", "é", "中", "\r", "\n", "\r\n", "\x85", "\udce9"),
        st.sampled_from(["utf-8", "utf-8-sig", "latin-1", "no such"]),
        maybe(st.just("replace")),
        st.sampled_from([None, "", "\n", "\r", "\r\n"]),
        st.integers(1, 3),
    )
    def check(text, encoding, errors, newline, size):
        path.write_bytes(f"{text}.".encode(errors="surrogateescape"))
        case.check(lines, str(path), encoding, errors, newline, size)

    check()
    path.write_text(json.dumps({"é": list(range(50_000))}), encoding="utf-8-sig")
    case.check(settings_of, str(path))


def writes(name: str):
    with open(name, "w") as file:
        file.write("a")


def writes_text(name: str):
    Path(name).write_text("a")


def globbing(name: str):
    return list(Path(name).glob("*"))


def any_mode(name: str, mode: str):
    return Path(name).open(mode).read()


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (writes, "writes no files"),
        (writes_text, "writes no files"),
        (any_mode, "constant"),
        (globbing, "no PosixPath.glob"),
    ],
)
def test_refusals(function, cause):
    with pytest.raises(BindgenError, match=rf"test_files\.py:\d+.*{cause}"):
        compiled(function)


FOLDER = str(HERE)


def by_file() -> str:
    return (Path(__file__).parent / "vocab.txt").read_text()


def by_path() -> str:
    return (HERE / "vocab.txt").read_text()


def by_str() -> str:
    return open(os.path.join(FOLDER, "vocab.txt")).read()


def by_argument(name: str) -> str:
    return Path(name).read_text()


def checked(function):
    program = compile_script([Request("f", function)])
    refuse_local_paths(program, encode(program))


def test_a_bundle_holds_no_path_of_this_machine():
    checked(by_argument)
    for function in (by_file, by_path, by_str):
        with pytest.raises(BindgenError, match=r"(?s)a path of this machine.*top of the module"):
            checked(function)
