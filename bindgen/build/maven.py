"""Running Maven on a generated project."""

import os
import shutil
import threading
from pathlib import Path

from bindgen.build.jdk import JDK
from bindgen.build.tools import Tool, on_path, run

MAVEN = Tool("Maven", "build jars", "install it (Debian: apt install maven)", on_path("mvn"))

# A build is over before the optimising compiler would pay for itself.
_SHORT_LIVED_JVM = "-XX:TieredStopAtLevel=1"

# The JVM's warnings about Maven's own libraries, and Maven's advice on flags that the user cannot pass.
_NOISE = r"WARNING: |\[ERROR\] ?($|To see the full|Re-run Maven|For more information|(-> )?\[Help)"

# Before 3.9, Maven does not lock its local repository.
_ONE_AT_A_TIME = threading.Lock()


def maven(folder: Path, *arguments: str) -> str:
    """Runs Maven in `folder`, on the newest JDK that the jars can use."""
    options = f"{_SHORT_LIVED_JVM} {os.environ.get('MAVEN_OPTS', '')}"
    with _ONE_AT_A_TIME:
        return run(
            [MAVEN.require(), "--batch-mode", "--quiet", "-Dstyle.color=never", *arguments],
            cwd=folder,
            env={"JAVA_HOME": str(JDK.require()), "MAVEN_OPTS": options},
            noise=_NOISE,
            doing=f"building the {folder.name} package",
            fix="check that Maven can reach its repositories, and that any overlay code compiles",
        )


def artifacts(folder: Path, artifact: str, version: str) -> tuple[Path, ...]:
    """The jar, sources jar and POM of a finished build, under their names in a repository."""
    target, stem = folder / "target", f"{artifact}-{version}"
    shutil.copyfile(folder / "pom.xml", target / f"{stem}.pom")
    return target / f"{stem}.jar", target / f"{stem}-sources.jar", target / f"{stem}.pom"
