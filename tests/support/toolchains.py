"""Where the toolchains and large libraries are. One that is missing fails the test."""

import os
from functools import cache
from pathlib import Path

from bindgen.backends.java.project import JNA_VERSION
from bindgen.build import jdk
from tests.support.process import run

# `scripts/setup` fills this folder.
TOOLS = Path(
    os.environ.get("BINDGEN_TOOLS")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bindgen-tools")
)


@cache
def jdk17():
    """The oldest JDK that we support, where JNA is the only transport. Has `.home` and `.program(name)`."""
    candidates = (*jdk.installed_jdks(), jdk.jdk_at(TOOLS / "jdk17/lib/jvm"))
    found = [each for each in candidates if each and jdk.OLDEST <= each.version < jdk.FIRST_WITH_FFM]
    assert found, "no JDK from 17 to 21: run `make setup`"
    return min(found, key=lambda each: each.version)


@cache
def jdk22():
    """A JDK of version 22 or later."""
    found = jdk.ffm_jdk()
    assert found, "no JDK 22 or later: run `make setup`"
    return found


@cache
def maven_jar(coordinates):
    """The jar of `group:artifact:version`, which Maven fetches the first time."""
    _, artifact, version = coordinates.split(":")
    jar = TOOLS / "jars" / f"{artifact}-{version}.jar"
    if not jar.exists():
        private = jar.parent / f"fetching-{os.getpid()}"
        private.mkdir(parents=True, exist_ok=True)
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy"
        run("mvn", "-B", "-q", goal, f"-Dartifact={coordinates}", "-DoutputDirectory=.", cwd=private)
        (private / jar.name).replace(jar)
        private.rmdir()
    return jar


def jna_jar():
    return maven_jar(f"net.java.dev.jna:jna:{JNA_VERSION}")


def mxnet():
    """The folder of `libmxnet.so` and `include/mxnet/c_api.h`. For `full` tests."""
    return _unpacked(TOOLS / "mxnet/mxnet", "libmxnet.so")


def onnxruntime():
    """The prefix of `lib/libonnxruntime.so` and `include/onnxruntime/`. For `full` tests."""
    return _unpacked(TOOLS / "onnxruntime", "lib/libonnxruntime.so")


def torch_python():
    """A Python that has PyTorch, torchvision, timm, ONNX, cffi and NumPy. For `full` tests."""
    return _unpacked(TOOLS / "torch", ".installed") / "bin/python"


def _unpacked(folder, proof):
    assert (folder / proof).exists(), f"{folder / proof} is missing: run `make setup-full`"
    return folder
