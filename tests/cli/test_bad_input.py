"""Bad input exits 2, names the cause and a fix, and leaves earlier output as it was."""

import shutil
import sys

import pytest

from bindgen import init, package
from tests.cli.tally import CONTRACT, HEADER, snapshot
from tests.support import ROOT
from tests.support.java import write_files
from tests.support.process import bindgen, run


def refused(folder, *arguments, env=None):
    before = snapshot(folder)
    done = bindgen(*arguments, cwd=folder, env=env, status=2)
    assert snapshot(folder) == before
    assert done.stdout == ""
    assert "error: " in done.stderr
    assert "fix: " in done.stderr
    return done.stderr


BAD_FILES = {
    "missing include": ({"tally.h": HEADER + '#include "absent.h"\n'}, ["tally.h:7", "absent.h"]),
    "syntax error": ({"tally.h": HEADER + "int broken(int a;\n"}, ["tally.h:7"]),
    "C++": ({"tally.h": "namespace tally {\nclass Counter {};\n}\n"}, ["tally.h:1", "C++"]),
    "missing header": ({"bindgen.toml": CONTRACT.replace("tally.h", "absent.h")}, ["absent.h"]),
    "broken TOML": ({"bindgen.toml": CONTRACT + "[functions\n"}, ["bindgen.toml:4"]),
    "misspelt key": ({"bindgen.toml": CONTRACT + 'libary = "x"\n'}, ["bindgen.toml:4", "libary", "library"]),
    "rule that matches nothing": (
        {"bindgen.toml": CONTRACT + "[functions.tally_ad]\nshort = true\n"},
        ["bindgen.toml:4", "tally_add"],
    ),
    "rule that does not fit": (
        {"bindgen.toml": CONTRACT + "[functions.tally_add]\nparams.a = { string = true }\n"},
        ["bindgen.toml:5", "tally_add"],
    ),
    "overlay over a generated file": ({"overlay/java/pom.xml": ""}, ["overlay/java/pom.xml"]),
}


@pytest.mark.parametrize(("files", "expected"), BAD_FILES.values(), ids=BAD_FILES)
def test_bad_file(generated, files, expected):
    write_files(generated, files)
    message = refused(generated, "generate")
    assert [words for words in expected if words not in message] == [], message


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("generate absent.h", "absent.h"),
        ("generate absent.toml", "absent.toml"),
        ("inspect absent.toml", "absent.toml"),
        ("generate examples/absent", "no such file or folder"),
        ("package model.onnx", "bindgen compile"),
        ("package job.py:predict", "bindgen compile"),
        ("compile job:predict", "pipeline.py:predict"),
        ("generate --lang cobol --lang java", "cobol"),
        ("generate bindgen.toml tally.h", "cannot be combined"),
        ("generate --name other", "--name"),
        ("generate tally.h --name 9/x", "9/x"),
        ("generate --lang java,cobol", "cobol"),
        ("generate --lang ,", "no language"),
        ("generate --out tally.h", "not a folder"),
        ("generate --out tally.h/below", "not a folder"),
        ("package --bundle libabsent.so", "libabsent.so"),
        ("package --bundle tally.c", "not a shared library"),
    ],
)
def test_bad_argument(generated, arguments, expected):
    assert expected in refused(generated, *arguments.split())


def test_a_name_with_no_source(tmp_path):
    assert "no bindgen.toml" in refused(tmp_path, "generate", "--name", "zlib")


@pytest.mark.parametrize("arguments", [[], ["make"], ["generate", "--lnag", "java"]])
def test_bad_usage(arguments, tmp_path):
    usage = bindgen(*arguments, cwd=tmp_path, status=2).stderr
    assert "usage: bindgen" in usage
    assert ("[--lang LANG]" in usage) == ("generate" in arguments)


def test_a_library_whose_name_is_guessed_wrong(tmp_path):
    """zlib's is libz, and SQLite's has its header's name."""
    write_files(tmp_path, dict.fromkeys(["zlib.h", "sqlite3.h"], "int answer(void);\n"))
    for header, library, warned in [
        ("zlib.h", None, True),
        ("zlib.h", "z", False),
        ("sqlite3.h", None, False),
    ]:
        out = tmp_path / f"{header}-{library}"
        drafted = init(tmp_path / header, library=library, out=out)
        packaged = package(tmp_path / header, library=library, out=out, lang="python")
        assert ["--library" in "".join(each.notes) for each in (drafted, packaged)] == [warned] * 2


def path_with(folder, *programs):
    folder.mkdir()
    for program in programs:
        (folder / program).symlink_to(shutil.which(program))
    return folder


@pytest.mark.parametrize("java_home", [None, "absent"])
def test_missing_jdk(generated, tmp_path, java_home):
    env = {"PATH": path_with(tmp_path / "bin", "mvn"), "JAVA_HOME": java_home, "BINDGEN_JDK22": None}
    (generated / "start.h").write_text("#define TALLY_START 8\n")
    assert "JDK 17 or later was not found" in refused(generated, "package", env=env)
    assert "missing  JDK 17" in bindgen("doctor", "--lang", "java", env=env, status=2).stdout
    assert "apt install" in bindgen("doctor", env=env).stdout


def test_missing_maven(generated, tmp_path):
    assert "Maven was not found" in refused(generated, "package", env={"PATH": path_with(tmp_path / "bin")})


def test_wrong_jdk22(generated):
    assert "BINDGEN_JDK22" in refused(generated, "package", env={"BINDGEN_JDK22": generated})


def test_missing_c_compiler(generated):
    assert "C compiler was not found" in refused(generated, "package", env={"CC": "absent-cc"})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("int broken(void) { return }", "tally.c:1"),
        ("int gone(void); int f(void) { return gone(); }", "gone"),
    ],
)
def test_c_that_does_not_build(generated, source, expected):
    (generated / "tally.c").write_text(source)
    assert expected in refused(generated, "package")


def test_overlay_that_does_not_compile(generated):
    write_files(generated, {"overlay/java/src/main/java/tally/Extra.java": "package tally; class Extra {"})
    message = refused(generated, "package")
    assert " src/main/java/tally/Extra.java:[1," in message
    assert "WARNING" not in message


def test_no_room_on_the_disk(generated):
    (generated / "tally.h").write_text(HEADER + "int tally_more(void);\n")
    before = snapshot(generated)
    command = ("sh", "-c", 'ulimit -f 1 && exec "$0" -B -m bindgen generate', sys.executable)
    done = run(*command, cwd=generated, env={"PYTHONPATH": ROOT}, status=2)
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr
    assert snapshot(generated) == before
