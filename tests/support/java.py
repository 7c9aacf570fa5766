"""Compiling generated Java without Maven, and running programs on it in JVMs of their own."""

import os
import shutil
import sys

from bindgen.build.java import native_folder
from bindgen.build.job import Natives
from tests.support import ROOT
from tests.support.process import run
from tests.support.toolchains import jdk17, jdk22, jna_jar

TRANSPORTS = ("jna", "ffm")


def write_files(folder, files):
    """Writes a mapping of relative paths to text or bytes, such as `Project.files`."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def javac(classes, *sources, classpath=(), release=17):
    """Compiles files and folders of files into `classes`. A warning is an error."""
    files = [file for each in sources for file in (sorted(each.rglob("*.java")) if each.is_dir() else [each])]
    classes.mkdir(parents=True, exist_ok=True)
    quick = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none")
    strict = ("-Xlint:all", "-Werror", "-encoding", "UTF-8", "--release", release)
    paths = ("-cp", _joined(classes, *classpath, jna_jar()), "-d", classes)
    run(jdk22().program("javac"), *quick, *strict, *paths, *files)
    return classes


def compile_project(project, classes=None):
    """Compiles a generated project as its POM would, and returns the folder of classes."""
    classes, main = classes or project / "target/classes", project / "src/main"
    javac(classes, main / "java")
    if (main / "java22").is_dir():
        javac(classes, main / "java22", release=22)
    if (main / "resources").is_dir():
        shutil.copytree(main / "resources", classes, dirs_exist_ok=True)
    return classes


def bundle(classes, package, *libraries):
    """Puts shared libraries, given in load order, where a jar of `package` carries them."""
    Natives(libraries).copy_to(classes / native_folder(package))


def java_command(main, *arguments, classpath, name, transport, options=(), jdk=None):
    """The command for the package called `name`: JNA on JDK 17, or FFM on 22+ with no JNA to be found."""
    jdk = jdk or {"jna": jdk17, "ffm": jdk22}[transport]()
    jna = [jna_jar()] if transport == "jna" else []
    return [
        jdk.program("java"),
        "-ea",
        "-XX:+UseSerialGC",
        "--enable-native-access=ALL-UNNAMED",
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
        f"-D{name}.transport={transport}",
        *options,
        *("-cp", _joined(*classpath, *jna), main, *arguments),
    ]


def run_main(main, *arguments, classpath, name, transport, options=(), jdk=None, jpype=False, **how):
    """Runs a main class, or a `.java` file, in a new JVM. `how` is `cwd`, `env` and `status` of `run`."""
    command = java_command(
        main, *arguments, classpath=classpath, name=name, transport=transport, options=options, jdk=jdk
    )
    launcher = (sys.executable, "-P", ROOT / "tests/support/through_jpype.py") if jpype else ()
    return run(*launcher, *command, **how)


def _joined(*paths):
    return os.pathsep.join(map(str, paths))
