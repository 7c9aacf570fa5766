"""Finding the library, and choosing a transport."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from bindgen.parse import parse
from tests.support.java import bundle, run_main
from tests.support.raw import build_raw_java, constructs_java, plain_library
from tests.support.toolchains import jdk17, jdk22, jna_jar

VARIABLE = "CONSTRUCTS_LIBRARY_PATH"


@pytest.fixture
def built(once):
    return constructs_java(once)


def hello(built, transport, *arguments, classpath=(), **how):
    classpath = [built / "classes", *classpath]
    return run_main("Hello", *arguments, classpath=classpath, name="constructs", transport=transport, **how)


def bundled(built, folder):
    bundle(folder, "constructs", built / "lib/libconstructs.so", built / "linked/libconstructs_shim.so")
    return [folder]


def test_the_variable_names_a_file_and_comes_before_the_jar(built, transport, tmp_path):
    folder = shutil.copytree(built / "lib", tmp_path / "a folder")
    library = (folder / "libconstructs.so").rename(folder / "renamed.so")
    environment = {VARIABLE: library, "XDG_CACHE_HOME": tmp_path / "cache"}
    done = hello(built, transport, classpath=bundled(built, tmp_path / "jar"), env=environment)
    assert done.stdout.split() == [transport, "11", "20"]
    assert not (tmp_path / "cache/bindgen").exists()


def test_the_system_library_is_found_by_soname(built, transport, tmp_path):
    shutil.copy(built / "lib/libconstructs.so", tmp_path / "libconstructs.so.10")
    (tmp_path / "libconstructs.so.9").write_text("an older one")
    bundle(tmp_path / "jar", "constructs", built / "lib/libconstructs_shim.so")
    done = hello(built, transport, classpath=[tmp_path / "jar"], env={"LD_LIBRARY_PATH": tmp_path})
    assert done.stdout.split() == [transport, "11", "20"]


def test_only_calls_that_need_the_shim_fail_without_it(built, transport, tmp_path):
    shutil.copy(built / "lib/libconstructs.so", tmp_path)
    lines = hello(built, transport, env={VARIABLE: tmp_path}).stdout.splitlines()
    assert lines[1] == "11"
    assert "libconstructs_shim.so" in lines[2]
    assert "case_inline_calling" in lines[2]
    assert "native/constructs_shim.c" in lines[-1]


def test_a_call_through_the_shim_fails_without_the_library(transport, tmp_path):
    (tmp_path / "inline.h").write_text(
        "int absent(void);\nstatic inline int relay(void) { return absent(); }\n"
    )
    library = plain_library("relay", tmp_path / "inline.h")
    build_raw_java(tmp_path, library, parse(library.sources))
    (tmp_path / "Main.java").write_text(
        "class Main { public static void main(String[] words) { relay.raw.C.relay(); } }"
    )
    classpath, environment = [tmp_path / "classes"], {"RELAY_LIBRARY_PATH": tmp_path / "lib"}
    done = run_main(
        tmp_path / "Main.java",
        classpath=classpath,
        name="relay",
        transport=transport,
        env=environment,
        status=1,
    )
    assert "UnsatisfiedLinkError: cannot load librelay.so" in done.stderr


def test_a_failure_lists_every_place_and_reason(built, transport, tmp_path):
    (tmp_path / "libconstructs.so").write_bytes(b"")
    text = hello(built, transport, env={VARIABLE: tmp_path}).stdout
    assert f"{tmp_path}/libconstructs.so: file too short" in text
    for place in ("constructs/native/linux-", "/usr/lib/libconstructs.so: no such file", VARIABLE):
        assert place in text


def test_jvms_and_class_loaders_extract_at_once(built, transport, tmp_path):
    how = {"classpath": bundled(built, tmp_path / "jar"), "env": {"XDG_CACHE_HOME": tmp_path / "cache"}}
    with ThreadPoolExecutor(3) as pool:
        outputs = list(pool.map(lambda _: hello(built, transport, "twice", **how).stdout.split(), range(3)))
    assert outputs == [[transport, "11", "20"] * 2] * 3
    extracted = sorted((tmp_path / "cache/bindgen").glob("native/*/*"))
    assert [each.name for each in extracted] == ["libconstructs.so", "libconstructs_shim.so"]


def test_the_cache_is_keyed_by_content_and_mends_itself(built, tmp_path):
    how = {"classpath": bundled(built, tmp_path / "jar"), "env": {"XDG_CACHE_HOME": tmp_path / "cache"}}
    hello(built, "ffm", **how)
    (extracted,) = (tmp_path / "cache").rglob("libconstructs.so")
    extracted.write_bytes(b"cut")
    assert hello(built, "ffm", **how).stdout.split() == ["ffm", "11", "20"]
    (packed,) = (tmp_path / "jar").rglob("libconstructs.so")
    packed.write_bytes(packed.read_bytes() + b"\0")
    hello(built, "ffm", **how)
    assert len(list((tmp_path / "cache").rglob("libconstructs.so"))) == 2


def test_jars_whose_libraries_differ_in_one_byte_are_cached_apart(built, tmp_path):
    (folder,) = bundled(built, tmp_path / "files")
    (packed,) = folder.rglob("libconstructs.so")
    content = packed.read_bytes()
    for number, tail in enumerate((b"a", b"b", b"a")):
        packed.write_bytes(content + tail)
        jar = shutil.make_archive(tmp_path / f"jar{number}", "zip", folder)
        done = hello(built, "ffm", classpath=[jar], env={"XDG_CACHE_HOME": tmp_path / "cache"})
        assert done.stdout.split() == ["ffm", "11", "20"]
    assert sorted(each.read_bytes()[-1:] for each in tmp_path.glob("cache/**/libconstructs.so")) == [
        b"a",
        b"b",
    ]


def test_an_unwritable_cache_is_no_obstacle(built, tmp_path):
    (tmp_path / "file").touch()
    how = {"classpath": bundled(built, tmp_path / "jar"), "env": {"XDG_CACHE_HOME": tmp_path / "file"}}
    assert hello(built, "ffm", **how).stdout.split() == ["ffm", "11", "20"]


@pytest.mark.parametrize(("jdk", "expected"), [(jdk17, "jna"), (jdk22, "ffm")])
def test_the_transport_follows_the_jdk(built, jdk, expected):
    how = {"classpath": [jna_jar()], "jdk": jdk(), "env": {VARIABLE: built / "lib"}}
    assert hello(built, "", **how).stdout.split() == [expected, "11", "20"]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("ffm", "needs Java 22 or later"), ("jni", "set it to jna or ffm"), ("", "needs net.java.dev.jna:jna")],
)
def test_a_transport_that_cannot_be_had_says_why(built, wanted, message):
    assert message in hello(built, wanted, jdk=jdk17(), status=1).stderr
