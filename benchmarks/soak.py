"""Trains and predicts from Java on 4 threads, and fails unless native and resident memory stay flat."""

import argparse
import math
import subprocess
import sys
from pathlib import Path

from benchmarks.jvm import jdk_with_ffm
from benchmarks.tools import HERE
from benchmarks.training import package
from bindgen import BindgenError

# The heap is resident from the start, and is small, so that a leak in it ends the run.
JVM_OPTIONS = ("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "--enable-native-access=ALL-UNNAMED")


def soak(jar: Path, minutes: float) -> int:
    java = jdk_with_ffm().program("java")
    return subprocess.call((java, *JVM_OPTIONS, "-cp", jar, HERE / "java/Soak.java", str(minutes)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("minutes", type=float)
    minutes = parser.parse_args().minutes
    if not 0 < minutes < math.inf:
        parser.error(f"the minutes must be a positive number, not {minutes}")
    try:
        sys.exit(soak(package(HERE.parent / "out/soak"), minutes))
    except BindgenError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
