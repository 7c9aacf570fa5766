"""One harness's run. Its folder has `seeds`, `corpus`, `faults` and the `log`."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

from fuzz import ROOT


@dataclass(frozen=True)
class Harness:
    """`module` is that of a harness in Python. `words` are libFuzzer's dictionary."""

    most_bytes: int
    words: str = ""
    module: str | None = None


JSON = r"null true false [] {} 1e999 -0 18446744073709551616 \u0000 \ud800 __metadata__"
HARNESSES = {
    "graph": Harness(16384, JSON),
    "contracts": Harness(8192, r"[[ ]] ''' \u0000 1979-05-27 inf 0x =true", "fuzz.contracts"),
    "index": Harness(256, "... None {} True False :: -1 9223372036854775807 -9223372036854775808"),
    "npy": Harness(
        2048, "'descr' 'shape' 'fortran_order' True False () [( 0, 9223372036854775807 4294967296"
    ),
    "safetensors": Harness(4096, JSON),
    "weights": Harness(8192, f"{JSON} model. optimizer. ndcore.checkpoint ndcore.parameters"),
    "zoo": Harness(4096, f"{JSON} ../ .json"),
    "compiler": Harness(16384, JSON, "fuzz.compiler"),
}
# With this many edges, the entropic schedule's book-keeping would take most of the time.
OPTIONS = ("-timeout=20", "-malloc_limit_mb=64", "-rss_limit_mb=2048", "-entropic=0", "-print_final_stats=1")


@dataclass
class Result:
    """`faults` has a file that shows each kind."""

    name: str
    executions: int = 0
    cpu_seconds: float = 0
    edges: int = 0
    faults: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        counts = f"{self.executions} executions, {self.cpu_seconds:.0f} s of CPU, {self.edges} edges"
        faults = "".join(f"\n  {kind}\n    {file}" for kind, file in self.faults.items())
        return f"{self.name}: {counts}, {len(self.faults)} faults{faults}"

    def read(self, log: str) -> None:
        self.executions += int(["0", *re.findall(r"number_of_executed_units: (\d+)", log)][-1])
        self.edges = max([self.edges, *map(int, re.findall(r" cov: (\d+)", log))])
        for kind, file in re.findall(r"^SUMMARY: (.*?)$.*?Test unit written to (.*?)$", log, re.M | re.S):
            self.faults.setdefault(kind, file)


def prepare(names: Sequence[str], out: Path) -> None:
    """Builds what these harnesses need, and empties their seeds, which each then makes afresh."""
    for name in names:
        shutil.rmtree(out / name / "seeds", ignore_errors=True)
    if set(names) == {"contracts"}:
        return
    tools = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    compilers = (
        "-DCMAKE_C_COMPILER=clang",
        "-DCMAKE_CXX_COMPILER=clang++",
        f"-DPython_EXECUTABLE={sys.executable}",
    )
    configure = (
        "-S",
        f"{ROOT}/fuzz/native",
        "-B",
        f"{out}/build",
        "-GNinja",
        "--log-level=ERROR",
        *compilers,
    )
    for arguments in (configure, ("--build", f"{out}/build")):
        subprocess.run(
            ["cmake", *arguments], env={**os.environ, "PATH": tools}, check=True, stdout=sys.stderr
        )
    if "compiler" in names:  # It starts from ndcore's graphs.
        _make_folders(out / "compiler")
        subprocess.run(
            [*_command("graph", out, out / "compiler"), "-runs=0"], check=True, capture_output=True
        )


def _make_folders(folder: Path) -> None:
    for each in ("seeds", "corpus", "faults"):
        (folder / each).mkdir(parents=True, exist_ok=True)


def _command(name: str, out: Path, folder: Path) -> list[str]:
    module = HARNESSES[name].module
    if module:
        return [sys.executable, "-m", module, str(folder)]
    return [str(out / "build/ndcore_fuzz"), f"--{name}", f"--{folder}"]


def campaign(name: str, out: Path, seconds: float) -> Result:
    """libFuzzer stops at a fault, so it is started again while there is time."""
    harness, folder, result = HARNESSES[name], out / name, Result(name)
    _make_folders(folder)
    (folder / "words").write_text(
        "".join('"' + word.replace("\\", r"\\") + '"\n' for word in harness.words.split())
    )
    command = [*_command(name, out, folder), *OPTIONS, f"-max_len={harness.most_bytes}"]
    command += [
        f"-dict={folder}/words",
        f"-artifact_prefix={folder}/faults/",
        f"{folder}/corpus",
        f"{folder}/seeds",
    ]
    (folder / "log").write_text("")
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        with (folder / "log").open("a+", errors="replace") as log:
            start = log.tell()
            child = subprocess.Popen([*command, f"-max_total_time={ceil(left)}"], cwd=ROOT, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            log.seek(start)
            result.read(text := log.read())
        result.cpu_seconds += usage.ru_utime + usage.ru_stime
        if child.returncode and "INITED" not in text:
            result.faults["it stopped before it had run its corpus"] = str(folder / "log")
            break
        if child.returncode and "Test unit written" not in text:
            result.faults[f"it ended with status {child.returncode}"] = str(folder / "log")
    return result
