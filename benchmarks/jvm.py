"""Builds the JMH benchmarks and their peers, and runs them."""

import json
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import bindgen
from benchmarks.samples import Sample
from benchmarks.tools import HERE, TALLY, run, say
from bindgen.build import jdk
from bindgen.build.java import native_folder
from bindgen.build.maven import maven
from bindgen.build.tools import c_compiler
from bindgen.model.problems import BindgenError, Problem

SOURCES = HERE / "jmh"

_CALLS = ("-wi", "5", "-w", "200ms", "-i", "5", "-r", "100ms")
_JOBS = ("-wi", "1", "-i", "2")
JVM_OPTIONS = (
    "-Xms512m",
    "-Xmx512m",
    "-XX:+AlwaysPreTouch",
    "-XX:+UseG1GC",
    "--enable-native-access=ALL-UNNAMED",
)


@dataclass(frozen=True)
class Suite:
    """The compiled benchmarks. `folder` also holds the peers' native libraries."""

    folder: Path
    classpath: str
    jdks: dict[str, jdk.Jdk]

    def measure(self, transport: str, names: Collection[str]) -> Iterator[Sample]:
        """Runs each benchmark, such as `Ours.raw`, in one JVM of its own."""
        jobs = {name for name in names if name.startswith("Rows.")}
        for chosen, timing in ((set(names) - jobs, _CALLS), (jobs, _JOBS)):
            if chosen:
                yield from self._jmh(transport, chosen, timing)

    def measure_in_turn(self, transport: str, names: Collection[str]) -> Iterator[Sample]:
        """Alternates between the benchmarks in one JVM. The loops of each language share another."""
        languages = {name for name in names if name.startswith("In")}
        for chosen in filter(None, (set(names) - languages, languages)):
            for line in self._java(transport, "bench.InTurn", *sorted(chosen)).splitlines():
                name, nanoseconds, allocated = line.split()
                yield Sample(f"{transport}-turns:{name}", float(nanoseconds), "ns", float(allocated))

    def sqlite_versions(self) -> list[str]:
        return self._java("ffm", "bench.Rows").split()[-2:]

    def _jmh(self, transport: str, names: Collection[str], timing: tuple[str, ...]) -> Iterator[Sample]:
        results = self.folder / "jmh.json"
        patterns = (rf"^bench\.{re.escape(name)}$" for name in names)
        options = ("-f", "1", "-foe", "true", "-rf", "json", "-rff", str(results), *timing)
        self._java(transport, "org.openjdk.jmh.Main", *patterns, *options)
        for result in json.loads(results.read_text()):
            name = f"{transport}:{result['benchmark'].removeprefix('bench.')}"
            time = result["primaryMetric"]
            yield from (
                Sample(name, value, time["scoreUnit"].removesuffix("/op")) for value in time["rawData"][0]
            )

    def _java(self, transport: str, *arguments: str | Path) -> str:
        properties = (
            *(f"-D{package}.transport={transport}" for package in ("tally", "sqlite")),
            *(f"-D{loader}.library.path={self.folder}" for loader in ("java", "jna")),
            f"-Dorg.bytedeco.javacpp.cachedir={self.folder / 'javacpp'}",
        )
        java = self.jdks[transport].program("java")
        return run(java, *JVM_OPTIONS, *properties, "-cp", self.classpath, *arguments)


def build(out: Path, *, hosted: bool) -> Suite:
    """With `hosted`, the Scala and Clojure benchmarks can run too."""
    jdks = {"jna": _jdk_before_ffm(), "ffm": jdk_with_ffm()}
    folder = out / "jvm"
    folder.mkdir()
    say("packaging for the JVM")
    jars = [
        *_package(TALLY, out / "tally", "java,scala,clojure" if hosted else "java"),
        *_package(HERE.parent / "examples/sqlite", out / "sqlite", "java"),
        *_dependencies(out / "tally/java", folder),
        *_dependencies(SOURCES, folder),
    ]
    classpath = os.pathsep.join(map(str, (folder, SOURCES / "clojure", *jars)))
    say("compiling the benchmarks and their peers")
    sources = sorted(SOURCES.glob("java/bench/*.java"))
    run(jdks["jna"].program("javac"), "-encoding", "UTF-8", "-cp", classpath, "-d", folder, *sources)
    if hosted:
        scalac = (
            jdks["jna"].program("java"),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classpath,
            "dotty.tools.dotc.Main",
        )
        run(*scalac, "-usejavacp", "-d", folder, SOURCES / "scala/ScalaLoops.scala")
    library = out / "tally/java/src/main/resources" / native_folder("tally") / "libtally.so"
    (folder / library.name).write_bytes(library.read_bytes())
    _build_peers(folder, classpath, jdks["jna"])
    return Suite(folder, classpath, jdks)


def _package(source: Path, out: Path, languages: str) -> list[Path]:
    """The jars to run on. Scala's two are built from the same sources, and we take the one for Scala 3."""
    jars = (
        each for each in bindgen.package(source, lang=languages, out=out).artifacts if each.suffix == ".jar"
    )
    return [jar for jar in jars if not jar.stem.endswith("-sources") and "_2.13-" not in jar.stem]


def _dependencies(project: Path, folder: Path) -> list[Path]:
    listing = folder / "classpath"
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"
    maven(project, goal, f"-Dmdep.outputFile={listing}")
    return [Path(jar) for jar in listing.read_text().split(os.pathsep)]


def _build_peers(folder: Path, classpath: str, java: jdk.Jdk) -> None:
    """Both call the very library that the generated jar carries."""
    headers = (TALLY, java.home / "include", java.home / "include/linux")
    run(
        *(*c_compiler(), "-O3", "-fPIC", "-fno-plt", "-shared", *(f"-I{each}" for each in headers)),
        *(SOURCES / "jni.c", "-o", folder / "libbyhand.so", f"-L{folder}", "-ltally", f"-Wl,-rpath,{folder}"),
    )
    run(
        *(java.program("java"), "-cp", classpath, "org.bytedeco.javacpp.tools.Builder", "-cp", folder),
        *(f"-Dplatform.includepath={TALLY}", f"-Dplatform.linkpath={folder}", "bench.JavaCppTally"),
    )


def _jdk_before_ffm() -> jdk.Jdk:
    found = [each for each in jdk.installed_jdks() if jdk.OLDEST <= each.version < jdk.FIRST_WITH_FFM]
    if "BINDGEN_TOOLS" in os.environ:
        found += filter(None, [jdk.jdk_at(Path(os.environ["BINDGEN_TOOLS"], "jdk17/lib/jvm"))])
    if not found:
        raise BindgenError(Problem("no JDK from 17 to 21 was found", "`make bench` installs one"))
    return min(found, key=lambda each: each.version)


def jdk_with_ffm() -> jdk.Jdk:
    found = jdk.ffm_jdk()
    if found is None:
        raise BindgenError(Problem(f"{jdk.FFM_JDK.name} was not found", jdk.FFM_JDK.fix))
    return found
