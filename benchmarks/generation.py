"""Time and memory to generate Java for vulkan_core.h, beside rust-bindgen, and for ten times as much."""

import os
import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

HEADER = Path("/usr/include/vulkan/vulkan_core.h")
PEER = "bindgen-cli@0.73.2"
RUNS = 3


def best_of(command: list[str | Path], runs: int, **environment: str) -> tuple[float, float]:
    """The least wall time in seconds, and the most memory in MB. Each run starts in an empty folder."""
    seconds, megabytes = [], []
    # An installed program has its bytecode on disk.
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=folder, env=inherited | environment, stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds.append(time.perf_counter() - start)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command[0]} failed")
        megabytes.append(usage.ru_maxrss * 1024 / 1e6)
    return min(seconds), max(megabytes)


def ours(header: Path, runs: int) -> tuple[float, float]:
    command: list[str | Path] = [sys.executable, "-m", "bindgen", "generate", header, "--name", "vk"]
    return best_of([*command, "--lang", "java"], runs, PYTHONPATH=str(Path(__file__).resolve().parents[1]))


def peer(*options: str) -> tuple[float, float]:
    """rust-bindgen, on the same libclang."""
    root = Path(os.environ.get("BINDGEN_TOOLS", Path.home() / ".cache/bindgen-tools")) / "rust-bindgen"
    subprocess.run(["cargo", "install", "--quiet", "--locked", PEER, "--root", root], check=True)
    clang = find_spec("clang.native")
    assert clang and clang.origin
    native = Path(clang.origin).parent
    command: list[str | Path] = [root / "bin/bindgen", *options, HEADER, "-o", "vk.rs"]
    return best_of([*command, "--", "-resource-dir", native / "resource"], RUNS, LIBCLANG_PATH=str(native))


def tenfold(folder: Path) -> Path:
    """Ten copies of the header in one file, each under names of its own."""
    text = HEADER.read_text(encoding="utf-8").replace('"vk_platform.h"', "<vulkan/vk_platform.h>")
    names = re.compile(r"(?<![/<])\b(Vk|vk(?!_)|VK_|PFN_vk|VULKAN_)")
    path = folder / "tenfold.h"
    path.write_text("".join(names.sub(rf"\1{letter}", text) for letter in "ABCDEFGHIJ"), encoding="utf-8")
    return path


def main() -> None:
    seconds, megabytes = ours(HEADER, RUNS)
    peer_seconds, _ = peer()
    unformatted, _ = peer("--formatter", "none")
    with tempfile.TemporaryDirectory() as folder:
        large_seconds, large_megabytes = ours(tenfold(Path(folder)), 2)
    rows = [
        ("Time, beside rust-bindgen", f"{seconds:.2f} s", f"{peer_seconds:.2f} s", seconds / peer_seconds, 3),
        (
            "Time, beside rust-bindgen without rustfmt",
            f"{seconds:.2f} s",
            f"{unformatted:.2f} s",
            seconds / unformatted,
            0,
        ),
        ("Memory, beside the limit", f"{megabytes:.0f} MB", "500 MB", megabytes / 500, 1),
        (
            "Time for ten times the header",
            f"{large_seconds:.1f} s",
            f"{seconds:.2f} s",
            large_seconds / seconds,
            12,
        ),
        (
            "Memory for ten times the header",
            f"{large_megabytes:.0f} MB",
            f"{megabytes:.0f} MB",
            large_megabytes / megabytes,
            12,
        ),
    ]
    print("| Generating Java for `vulkan_core.h` | Figure | Beside | Ratio | Target |\n|---|---|---|---|---|")
    for title, figure, beside, ratio, limit in rows:
        verdict = f"at most {limit}: {'met' if ratio <= limit else 'missed'}" if limit else ""
        print(f"| {title} | {figure} | {beside} | {ratio:.2f} | {verdict} |")


if __name__ == "__main__":
    main()
