"""Compiling Scala and running Clojure on a generated Java package, without Maven's overhead."""

import os
import re
from functools import cache
from pathlib import Path

from bindgen.api import generate, pipeline
from bindgen.api.source import Source
from bindgen.backends.clojure.project import CLOJURE_VERSION
from bindgen.backends.scala.project import SCALAS
from bindgen.build.native import build_natives
from tests.support import ROOT, bare_headers
from tests.support.java import bundle, compile_project, run_main
from tests.support.process import bindgen, run
from tests.support.toolchains import TOOLS, jdk17

QUICK = ("-XX:TieredStopAtLevel=1",)
SCALA_VERSIONS = {scala.binary: scala for scala in SCALAS}
# The oldest that we support, and the newest.
CLOJURE_VERSIONS = (CLOJURE_VERSION, "1.12.3")

_CLOJURE_WARNING = re.compile(r"Reflection warning|Performance warning|Auto-boxing|already refers to")
_LINT = {"2.13": ("-Xlint",), "3": ("-Wunused:all", "-Wvalue-discard", "-color:never")}


@cache
def classpath(coordinates):
    """The jars of `group:artifact:version` and of its dependencies, which Maven fetches the first time."""
    group, artifact, version = coordinates.split(":")
    folder = TOOLS / "jars" / f"{artifact}-{version}"
    if not folder.exists():
        private = folder.with_name(f"fetching-{artifact}-{os.getpid()}")
        private.mkdir(parents=True, exist_ok=True)
        (private / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>tests</groupId><artifactId>jars</artifactId>"
            f"<version>1</version><dependencies><dependency><groupId>{group}</groupId><artifactId>{artifact}"
            f"</artifactId><version>{version}</version></dependency></dependencies></project>"
        )
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
        run("mvn", "-B", "-q", goal, "-DoutputDirectory=.", cwd=private)
        if not folder.exists():
            private.rename(folder)
    return sorted(folder.glob("*.jar"))


def build_java(folder, *sources, **options):
    """Generates Java, Scala and Clojure in `folder`, and compiles Java into `folder/classes`."""
    generate(*sources, lang="scala,clojure", out=folder, **options)
    plan, _ = pipeline.run(Source(sources, **options))
    library = plan.api.library
    natives = build_natives(library, plan.native, plan.api.header.target, folder / "native")
    bundle(compile_project(folder / "java", folder / "classes"), library.names.java_package, *natives.files)


def generated(once, contract):
    """The folder that `build_java` fills for a contract, shared by the whole test run."""
    return once(f"hosted-{contract.parent.name}", lambda folder: build_java(folder, contract))


def bare(once, name):
    """The same for one of `bare_headers.NAMES`."""
    header, options = bare_headers.arguments(name)
    return once(f"hosted-bare-{name}", lambda folder: build_java(folder, header, **options))


def packaged(once):
    """The SQLite example after `package --install`, in `out`, and the private `repository` that it filled."""

    def build(folder):
        (folder / "repository").mkdir()
        for group in (Path.home() / ".m2/repository").glob("*"):
            if group.name != "sqlite":
                (folder / "repository" / group.name).symlink_to(group)
        flags = ("--lang", "scala,clojure", "--install", "--out", folder / "out")
        env = {"MAVEN_OPTS": f"-Dmaven.repo.local={folder / 'repository'}"}
        bindgen("package", ROOT / "examples/sqlite", *flags, env=env)

    return once("hosted-packaged", build)


def _compiler(binary):
    scala = SCALA_VERSIONS[binary]
    return classpath(f"org.scala-lang:{scala.compiler}:{scala.version}")


def scala_library(binary):
    return [jar for jar in _compiler(binary) if jar.name.startswith(("scala-library", "scala3-library"))]


def scalac(binary, classes, *sources, path, status=0):
    """Compiles files and folders of files into `classes`. A warning is an error."""
    files = [
        file for each in sources for file in (sorted(each.rglob("*.scala")) if each.is_dir() else [each])
    ]
    classes.mkdir(parents=True, exist_ok=True)
    java = (jdk17().program("java"), *QUICK, "-XX:+UseSerialGC", "-cp", _joined(_compiler(binary)))
    main = "dotty.tools.dotc.Main" if binary == "3" else "scala.tools.nsc.Main"
    strict = ("-Werror", "-deprecation", "-feature", "-unchecked", *_LINT[binary], "-encoding", "UTF-8")
    paths = ("-classpath", _joined([*path, *scala_library(binary)]), "-d", classes)
    return run(*java, main, *strict, *paths, *files, status=status)


def clojure(
    *arguments, folder, name, transport="ffm", version=CLOJURE_VERSION, path=(), options=QUICK, **how
):
    """Runs `clojure.main` on a folder of `build_java`. A warning, such as one of reflection, fails."""
    path = [folder / "classes", folder / "clojure/src", *path, *classpath(f"org.clojure:clojure:{version}")]
    options = (*options, "-Dclojure.main.report=stderr")
    strict = ("-e", "(do (set! *warn-on-reflection* true) nil)")
    done = run_main(
        "clojure.main",
        *strict,
        *arguments,
        classpath=path,
        name=name,
        transport=transport,
        options=options,
        **how,
    )
    assert not _CLOJURE_WARNING.search(done.stderr), done.stderr
    return done


def _joined(paths):
    return os.pathsep.join(map(str, paths))
