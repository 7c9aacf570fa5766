"""Finding JDKs."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bindgen.build.tools import Tool
from bindgen.model.problems import BindgenError, Problem

OLDEST = 17
FIRST_WITH_FFM = 22

_USUAL_FOLDERS = (
    ("/usr/lib/jvm", "*"),
    ("/usr/lib64/jvm", "*"),
    ("/usr/java", "*"),
    ("/opt/java", "*"),
    ("/Library/Java/JavaVirtualMachines", "*/Contents/Home"),
    ("~/Library/Java/JavaVirtualMachines", "*/Contents/Home"),
    ("~/.sdkman/candidates/java", "*"),
    ("~/.jdks", "*"),
)
_VERSION = re.compile(r'^JAVA_VERSION="(?:1\.)?(\d+)', re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Jdk:
    """`version` is the feature release, such as 17."""

    home: Path
    version: int

    def program(self, name: str) -> Path:
        return self.home / "bin" / name


def jdk_at(home: Path) -> Jdk | None:
    """The JDK in this folder. A runtime without a compiler is none."""
    try:
        version = _VERSION.search((home / "release").read_text("utf-8", "replace"))
    except OSError:
        return None
    if version and shutil.which("javac", path=home / "bin"):
        return Jdk(home.resolve(), int(version[1]))
    return None


def _on_path() -> Jdk | None:
    javac = shutil.which("javac")
    return jdk_at(Path(javac).resolve().parent.parent) if javac else None


def default_jdk() -> Jdk | None:
    """The JDK that the user's own `mvn` would run on: JAVA_HOME's if that is set, else PATH's."""
    home = os.environ.get("JAVA_HOME")
    return jdk_at(Path(home)) if home else _on_path()


def installed_jdks() -> Iterator[Jdk]:
    """The JDKs of JAVA_HOME and PATH, then those in the usual folders from oldest to newest."""
    yield from filter(None, (default_jdk(), _on_path()))
    homes = (home for root, pattern in _USUAL_FOLDERS for home in Path(root).expanduser().glob(pattern))
    yield from sorted(filter(None, map(jdk_at, homes)), key=lambda jdk: (jdk.version, jdk.home))


def ffm_jdk() -> Jdk | None:
    """A JDK that can compile the FFM transport. BINDGEN_JDK22 names one, or is `none` to use none."""
    chosen = os.environ.get("BINDGEN_JDK22")
    if not chosen:
        return next((jdk for jdk in installed_jdks() if jdk.version >= FIRST_WITH_FFM), None)
    if chosen == "none":
        return None
    jdk = jdk_at(Path(chosen))
    if jdk is None or jdk.version < FIRST_WITH_FFM:
        cause = f"BINDGEN_JDK22 is {chosen}, which is not a JDK of version {FIRST_WITH_FFM} or later"
        raise BindgenError(Problem(cause, "name the folder that holds bin/javac, or unset the variable"))
    return jdk


def build_jdk() -> Jdk | None:
    """The JDK to build with. We look for a newer one only for a user who has set one up."""
    default = default_jdk()
    jdk = (ffm_jdk() or default) if default or os.environ.get("BINDGEN_JDK22") else None
    return jdk if jdk and jdk.version >= OLDEST else None


def _home(jdk: Jdk | None) -> Path | None:
    return jdk.home if jdk else None


JDK = Tool(
    f"JDK {OLDEST} or later",
    "compile jars",
    "install one (Debian: apt install default-jdk-headless), and point JAVA_HOME at it or unset JAVA_HOME",
    lambda: _home(build_jdk()),
)
FFM_JDK = Tool(
    f"JDK {FIRST_WITH_FFM} or later",
    "add the faster FFM transport to jars",
    "install one (such as Temurin, or conda-forge's openjdk), and name its folder in BINDGEN_JDK22",
    lambda: _home(ffm_jdk()),
    optional=True,
)
