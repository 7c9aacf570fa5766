"""Asks a generated Java project, on each transport that this machine can run."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bindgen.backends.java import names
from bindgen.backends.java.project import JNA_VERSION
from bindgen.backends.java.raw.constants import constant_literal
from bindgen.backends.java.raw.types import Types
from bindgen.build.cache import cache_folder
from bindgen.build.jdk import FFM_JDK, JDK
from bindgen.build.maven import MAVEN, maven
from bindgen.build.tools import run
from bindgen.checks.checklist import Answers, Difference, Item, answers, room
from bindgen.checks.probing import PROBES, REGENERATE, copy_sources
from bindgen.lower import Plan
from bindgen.model import ctype as c

TOOLS = (JDK, MAVEN)

_QUICK = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
_COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy"


def ask(plan: Plan, items: Sequence[Item], project: Path, folder: Path) -> tuple[Answers, list[Difference]]:
    library, tools = plan.api.library, JDK.require() / "bin"
    package, ffm = library.names.java_package, FFM_JDK.find() is not None
    below = Path(*package.split("."))
    parts = [Path("java", below, "raw"), Path("java", below, "internal")]
    for part in parts + [Path("java22", below, "internal")] * ffm:
        copy_sources(project / "src/main" / part, folder / "src/main" / part)
    files = sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*.java"))
    (folder / "sources.txt").write_text("\n".join(files), "utf-8")
    jna = _jna_jar()
    options = (*(f"-J{each}" for each in _QUICK), "-proc:none", "-nowarn", "-encoding", "UTF-8")
    run(
        [
            tools / "javac",
            *options,
            "-cp",
            jna,
            "-d",
            "classes",
            "@sources.txt",
            PROBES / "BindgenProbe.java",
        ],
        cwd=folder,
        doing=f"compiling {project}",
        fix=REGENERATE,
    )

    types = Types(plan.api.header)
    rows = ("\t".join(map(str, (index, *_row(item, types)))) for index, item in enumerate(items))
    (folder / "checklist.txt").write_text("".join(f"{row}\n" for row in rows), "utf-8")
    java = [
        str(tools / "java"),
        *_QUICK,
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        f"classes{os.pathsep}{jna}",
    ]
    arguments = ["BindgenProbe", f"{package}.raw", "checklist.txt", str(room(plan)[0])]
    if platform := plan.api.header.target.platform:
        arguments += [platform.system, platform.machine]
    outputs = (
        run(
            [*java, f"-D{library.name}.transport={transport}", *arguments],
            cwd=folder,
            doing=f"running {project} on {transport.upper()}",
            fix=REGENERATE,
        )
        for transport in ["jna"] + ["ffm"] * ffm
    )
    return answers("\n".join(outputs)), []


def _row(item: Item, types: Types) -> tuple[object, ...]:
    """What BindgenProbe.java reads. Java has no unsigned types, so it is told which values are."""
    classes = types.classes
    if item.constant:
        return (
            item.kind,
            names.raw_constant(item.name),
            _is_unsigned(item.constant.type),
            constant_literal(item.constant)[0],
        )
    if member := item.member:
        if (member.bit_width or 0) > 64:
            return ("unstated",)
        accessor, offset = names.raw_field(member.name), names.raw_offset(member.name)
        detail = offset if item.kind == "field" else _is_unsigned(member.type)
        return item.kind, classes.records[item.name], accessor, *item.window, detail
    match item.kind:
        case "record":
            return item.kind, classes.records[item.name]
        case "typedef" if item.name in classes.aliases:
            return item.kind, classes.aliases[item.name], types.view(types.header.typedefs[item.name].type)
        case "function" | "variable":
            return "method", names.raw_function(item.name)
    return ("unstated",)


def _is_unsigned(ctype: c.CType) -> bool:
    integer = c.integer_of(ctype)
    return not (integer and integer.signed)


def _jna_jar() -> Path:
    """JNA, which Maven fetches the first time."""
    jar = cache_folder("jars") / f"jna-{JNA_VERSION}.jar"
    if not jar.exists():
        with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
            (folder := Path(scratch, "java")).mkdir()
            maven(folder, _COPY_GOAL, f"-Dartifact=net.java.dev.jna:jna:{JNA_VERSION}", "-DoutputDirectory=.")
            (folder / jar.name).replace(jar)
    return jar
