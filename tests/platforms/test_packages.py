"""One jar, one crate and the wheels, on each platform that can be run or compiled for."""

import json
import re
import shutil
import sys
import zipfile

import pytest

import bindgen
from bindgen.api import pipeline
from bindgen.api.source import Source
from bindgen.build.binaries import read_library
from bindgen.build.native import build_natives
from bindgen.build.zig import Cross
from bindgen.model.header import Target
from bindgen.model.platforms import Platform
from tests.platforms import expected, machines
from tests.platforms.machines import ARM64, HERE, PROGRAMS, WINDOWS
from tests.platforms.support import PORTED, SIX, contract, retargeted, shared_library
from tests.scenarios import languages
from tests.scenarios.test_scenarios import expected_lines
from tests.support import hosted, python, rust
from tests.support.java import bundle, compile_project, javac, run_main
from tests.support.process import run


@pytest.fixture
def generated(once):
    """Java and Python for all six, with this machine's libraries only."""

    def build(folder):
        bindgen.generate(PORTED, lang="java,python", out=folder)
        plan, _ = pipeline.run(Source((PORTED,)))
        natives = build_natives(plan.api.library, plan.native, plan.api.header.target, folder / "native")
        natives.copy_to(folder / "python/src/ported/native" / HERE)
        bundle(
            javac(compile_project(folder / "java", folder / "classes"), PROGRAMS / "Main.java"),
            "ported",
            *natives.files,
        )

    return once("ported-generated", build)


@pytest.fixture
def packaged(once):
    """The packages of all six, with classifier jars."""

    def build(folder):
        source = retargeted(PORTED, folder / "source", SIX, tables="[java]\nclassifiers = true\n")
        bindgen.package(source, lang="java,python", out=folder)
        javac(folder / "classes", PROGRAMS / "Main.java", classpath=[folder / "dist/ported-0.1.0.jar"])

    return once("ported-packaged", build)


def test_java_here(generated, transport):
    done = machines.java(HERE, "Main", classpath=[generated / "classes"], name="ported", transport=transport)
    assert expected.printed(done.stdout) == expected.lines(HERE)


def test_python_here(generated):
    done = machines.python(HERE, PROGRAMS / "main.py", generated / "python/src")
    assert expected.printed(done.stdout) == expected.lines(HERE)


def test_an_unlisted_platform_is_refused(generated):
    message = f"this package of ported is not for {{}}, only for {', '.join(SIX)}"
    how = {"classpath": [generated / "classes"], "name": "ported", "transport": "ffm"}
    assert (
        message.format("plan9-x86_64")
        in run_main("Main", options=["-Dos.name=Plan9"], status=1, **how).stderr
    )
    program = "import os, types; os.uname = lambda: types.SimpleNamespace(machine='riscv64'); import ported"
    done = run(sys.executable, "-c", program, env={"PYTHONPATH": generated / "python/src"}, status=1)
    assert f"ImportError: {message.format('linux-riscv64')}" in done.stderr


def test_java_refuses_an_old_library(generated, tmp_path):
    old = shared_library(tmp_path / "libported.so", "int ported_version(void) { return 20299; }")
    how = {"name": "ported", "transport": "jna", "env": {"PORTED_LIBRARY_PATH": old}, "status": 1}
    assert f"{old} is version 20299" in run_main("Main", classpath=[generated / "classes"], **how).stderr


@pytest.mark.full
def test_python_passes_its_linters(generated, tmp_path):
    python.lint(generated / "python", tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("platform", [ARM64, WINDOWS])
def test_java_elsewhere(packaged, platform, transport):
    jars = [packaged / f"dist/ported-0.1.0{suffix}.jar" for suffix in ("", f"-{platform}")]
    done = machines.java(
        platform, "Main", classpath=[packaged / "classes", *jars], name="ported", transport=transport
    )
    assert expected.printed(done.stdout) == expected.lines(platform)


@pytest.mark.full
def test_a_classifier_jar_has_one_platforms_libraries(packaged):
    def natives(suffix):
        with zipfile.ZipFile(packaged / f"dist/ported-0.1.0{suffix}.jar") as jar:
            return sorted(name for name in jar.namelist() if "/native/" in name and not name.endswith("/"))

    assert natives("") == []
    files = ("index", "libported.dylib", "libported_shim.dylib")
    assert natives("-macos-aarch64") == [f"ported/native/macos-aarch64/{name}" for name in files]
    classpath = [packaged / "classes", packaged / "dist/ported-0.1.0.jar"]
    how = {"name": "ported", "transport": "ffm"}
    assert (
        f"Add the jar whose classifier is {HERE}"
        in run_main("Main", classpath=classpath, status=1, **how).stderr
    )
    modules = f"{classpath[1]}:{packaged / f'dist/ported-0.1.0-{HERE}.jar'}"
    options = ["-p", modules, "--add-modules", "ALL-MODULE-PATH", "--enable-native-access=ported"]
    done = run_main("Main", classpath=classpath[:1], options=options, **how)
    assert expected.printed(done.stdout) == expected.lines(HERE)


@pytest.mark.full
def test_each_wheel_has_its_tag_and_its_own_libraries(packaged, tmp_path):
    tags = ["manylinux_2_17_x86_64", "manylinux_2_17_aarch64", "macosx_11_0_x86_64", "macosx_11_0_arm64"]
    for platform, tag in zip(SIX, [*tags, "win_amd64", "win_arm64"], strict=True):
        shutil.unpack_archive(packaged / f"dist/ported-0.1.0-py3-none-{tag}.whl", tmp_path / platform, "zip")
        [folder] = (tmp_path / platform / "ported/native").iterdir()
        [library] = read_library(folder / (folder / "index").read_text().split()[0])
        assert folder.name == library.platform.name == platform
        assert ("ported_wide_length" in library.exports) == platform.startswith("windows")
        assert ("ported_umask" in library.exports) != platform.startswith("windows")
    done = machines.python(WINDOWS, PROGRAMS / "main.py", tmp_path / WINDOWS)
    assert expected.printed(done.stdout) == expected.lines(WINDOWS)


@pytest.mark.full
@pytest.mark.parametrize("library", ["kit", "constructs"])
def test_the_scenarios_on_arm64(once, library, transport):
    def build(folder):
        bindgen.package(
            retargeted(languages.FIXTURES / library, folder / "source", [HERE, ARM64]), out=folder
        )
        programs = languages.PROGRAMS / "java"
        javac(folder / "classes", programs / "Script.java", programs / library, classpath=[jar(folder)])

    def jar(folder):
        return min((folder / "dist").glob("*.jar"), key=lambda each: len(each.name))

    folder = once(f"arm64-{library}", build)
    classpath = [folder / "classes", jar(folder)]
    done = machines.java(ARM64, "scenarios.Main", classpath=classpath, name=library, transport=transport)
    assert expected.printed(done.stdout) == expected_lines("java", library)


PRETENDING = """
class Main {
    public static void main(String[] arguments) throws Exception {
        String system = System.setProperty("os.name", System.getenv("SYSTEM"));
        Class.forName("demo.internal.BindgenPlatform");
        System.setProperty("os.name", system);
        System.out.println(demo.raw.C.ported_add_all(5, 1, 0.25, -3, 8.5, 10, 20.0, 30, 40.0, 50, 60.0));
    }
}
"""


@pytest.mark.full
@pytest.mark.parametrize("system", ["macos", "windows"])
def test_jna_makes_the_variadic_calls_of_other_systems_on_arm64(once, tmp_path, system):
    """The function has that system's instructions, in a library for Linux."""
    [definition] = re.findall(r"^double ported_add_all.*?^}", (PORTED / "ported.c").read_text(), re.S | re.M)

    def build(folder):
        rules = 'targets = ["macos-arm64", "windows-arm64"]'
        bindgen.generate(
            contract(folder / "demo", "double ported_add_all(int count, ...);", rules), out=folder
        )
        (folder / "java/src/main/java/Main.java").write_text(PRETENDING)
        compile_project(folder / "java", folder / "classes")

    (tmp_path / "add.c").write_text(f"#include <stdarg.h>\n{definition}")
    compiler = Cross.of(Target(Platform(system, "aarch64").triple, 8)).compiler()
    run(*compiler, "-O1", "-S", "add.c", "-o", "foreign.s", cwd=tmp_path)
    lines = (re.sub(r"(;|//).*", "", line) for line in (tmp_path / "foreign.s").read_text().splitlines())
    code = "\n".join(line for line in lines if re.match(r"\t[a-z]|\.?LBB", line))
    (tmp_path / "add.s").write_text(f".text\n.globl ported_add_all\nported_add_all:\n{code}\n")
    run(
        *Cross.of(Target("aarch64-linux-gnu", 8)).compiler(),
        "-shared",
        "add.s",
        "-o",
        "libdemo.so",
        cwd=tmp_path,
    )
    how = {
        "name": "demo",
        "transport": "jna",
        "env": {"SYSTEM": system, "DEMO_LIBRARY_PATH": tmp_path / "libdemo.so"},
    }
    assert (
        machines.java(ARM64, "Main", classpath=[once("variadic", build) / "classes"], **how).stdout
        == "216.75\n"
    )


@pytest.mark.full
def test_clojure_has_the_running_platforms_enums(tmp_path):
    source = retargeted(PORTED, tmp_path / "source", [WINDOWS, HERE])
    bindgen.generate(source, lang="clojure", out=tmp_path)
    plan = pipeline.run(Source((source,)))[0].others[0]
    natives = build_natives(plan.api.library, plan.native, plan.api.header.target, tmp_path / "native")
    bundle(compile_project(tmp_path / "java", tmp_path / "classes"), "ported", *natives.files)
    program = (
        "(require '[ported.core :as p]) (println (p/kind-name :pipe) (p/kind-name :console) (p/negate 3))"
    )
    assert hosted.clojure("-e", program, folder=tmp_path, name="ported").stdout == "pipe other -3\n"


RUST = """
fn main() {
    let absent = std::panic::catch_unwind(|| ported::wide_length("four"));
    let message = absent.unwrap_err().downcast::<String>().unwrap();
    println!("{} {} {message}", ported::twice_negated(21), ported::fork_limit());
}
"""


@pytest.mark.full
def test_the_crate_runs_here_and_compiles_for_the_others(packaged, tmp_path):
    crate = rust.generate(tmp_path / "sources", PORTED)
    rust.clippy(crate)
    printed = f"-42 64 {expected.lines(HERE)['wide']}\n"
    assert rust.run_program(tmp_path / "one", crate, RUST) == printed

    files = [str(each) for each in (packaged / "python/src/ported/native").glob("*/*ported.*")]
    source = retargeted(
        PORTED, tmp_path / "source", SIX, without=["sources"], keys=f"bundle = {json.dumps(files)}"
    )
    bundling = rust.generate(tmp_path / "bundle", source, verb="package")
    assert rust.run_program(tmp_path / "two", bundling, RUST) == printed

    tools = machines.installed("cross-rust") / "bin"
    others = [
        f"{machine}-{system}"
        for machine in ("x86_64", "aarch64")
        for system in ("pc-windows-msvc", "apple-darwin")
    ]
    for triple in (*others, "aarch64-unknown-linux-gnu"):
        compiler = Cross.of(Target(triple, 8)).cmake_options()["CMAKE_C_COMPILER"]
        env = {**rust.cargo_environment(), "RUSTC": tools / "rustc", "CARGO_TARGET_DIR": tmp_path / "target"}
        env |= {"TARGET_CC": compiler, "CRATE_CC_NO_DEFAULTS": 1, "RUSTFLAGS": "-Dwarnings"}
        run(tools / "cargo", "check", "--quiet", "--target", triple, cwd=bundling, env=env)


@pytest.mark.full
def test_a_crate_refuses_an_unlisted_platform(tmp_path):
    source = contract(tmp_path / "demo", "int f(void);", 'targets = ["macos-arm64", "windows-x86_64"]')
    done = rust.cargo(rust.generate(tmp_path, source, verb="package"), "check", status=101)
    assert "this package of demo is only for macos-aarch64, windows-x86_64" in done.stderr


SYSTEM_TYPES = """
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <wchar.h>
#ifdef _WIN32
typedef float real;
typedef short (*hook)(float);
#define MARK "mark"
#else
typedef double real;
typedef char (*hook)(double);
#define MARK 1
#endif
typedef struct { real weight; mode_t mode; } item;
real measure(FILE *file, const struct stat *about, struct tm when, hook each, item one);
mode_t mode_of(time_t when, off_t where, wint_t letter, clock_t ticks);
typedef mode_t (*visitor)(mode_t mode, const wchar_t *letters, void *data);
void modes(mode_t *all, int count, visitor each, void *data);
"""
SYSTEM_RULES = """
[functions.modes]
params.all = { length = "count" }
params.each = { lifetime = "call", user_data = "data" }
[callbacks.visitor]
params.letters = { zero_terminated = true }
"""


@pytest.mark.full
def test_the_systems_own_types_compile_and_verify(tmp_path):
    targets = ["linux-arm64", "macos-arm64", "x86_64-pc-windows-msvc"]
    source = contract(tmp_path / "demo", SYSTEM_TYPES, f"targets = {json.dumps(targets)}\n{SYSTEM_RULES}")
    result = bindgen.generate(source, lang="java,rust,python", out=tmp_path)
    assert [
        each.name for each in result.declarations if (each.kind, each.status) == ("function", "safe")
    ] == ["mode_of", "modes"]
    compile_project(tmp_path / "java", tmp_path / "classes")
    assert bindgen.verify(source, out=tmp_path).differences == ()
