"""Running programs here, on Linux arm64 under qemu-user and on Windows under Wine."""

import sys
from pathlib import Path

from tests.support.java import java_command
from tests.support.process import run
from tests.support.toolchains import TOOLS, jna_jar

PROGRAMS = Path(__file__).parent / "programs"

HERE, ARM64, WINDOWS = "linux-x86_64", "linux-aarch64", "windows-x86_64"

_WINE = {"WINEPREFIX": TOOLS / "wine", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}


def installed(name):
    assert (TOOLS / name / ".installed").exists(), f"{TOOLS / name} is missing: run `make setup-full`"
    return TOOLS / name


def java(platform, main, *, classpath, name, transport, env=None, **how):
    """Runs a main class: on JNA, or on FFM with no JNA to be found."""
    own, *words = java_command(main, classpath=classpath, name=name, transport=transport)
    if platform == HERE:
        return run(own, *words, env=env, **how)
    if platform == ARM64:
        version = {"jna": 17, "ffm": 25}[transport]
        root = installed(f"arm64-jdk{version}")
        program = root / f"usr/lib/jvm/java-{version}-openjdk-arm64/bin/java"
        # Emulated, the compilers cost more than they save, and so does pointer authentication.
        quick = ("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
        return run(
            "qemu-aarch64",
            "-cpu",
            "cortex-a72",
            "-L",
            root,
            program,
            *quick,
            *words,
            env={"LC_ALL": "C.UTF-8", **(env or {})},
            **how,
        )
    paths = [*classpath, *[jna_jar()] * (transport == "jna")]
    words[words.index("-cp") + 1] = ";".join(f"Z:{each}" for each in paths)
    options = ("-XX:TieredStopAtLevel=1", f"-Djava.security.properties=Z:{PROGRAMS / 'wine.security'}")
    return wine(installed("windows") / "Library/lib/jvm/bin/java.exe", *options, *words, env=env, **how)


def python(platform, program, site):
    if platform == HERE:
        return run(sys.executable, "-W", "error", program, env={"PYTHONPATH": site})
    # conda puts what is pure Python where the installing system would have it.
    pure = installed("windows") / "lib/python3.11/site-packages"
    return wine(
        installed("windows") / "python.exe", "-W", "error", program, env={"PYTHONPATH": f"Z:{site};Z:{pure}"}
    )


def wine(*command, env=None, **how):
    return run(
        "wine",
        *command,
        env={**_WINE, "LC_ALL": "C.UTF-8", "PYTHONPYCACHEPREFIX": None, **(env or {})},
        **how,
    )
