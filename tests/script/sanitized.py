"""`python -m tests.script.sanitized PYTEST_ARGUMENTS` runs tests under the sanitizers."""

import ctypes
import gc
import os
import subprocess
import sys
import tempfile

import pytest


def environment():
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    return {
        "BINDGEN_SCRIPT_SANITIZE": "1",
        "LD_PRELOAD": runtime,
        # The leak check cannot see references that lie in Python's own arenas.
        "PYTHONMALLOC": "malloc",
        "ASAN_OPTIONS": "leak_check_at_exit=0:allocator_may_return_null=1:malloc_context_size=4",
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }


def leaks():
    """Frees every program, and gives LeakSanitizer's reports of the memory that one of them allocated."""
    from bindgen.compiler.script.host.program import LOADED

    gc.collect()
    for program in list(LOADED):
        program.native.close()
    with tempfile.TemporaryFile("w+") as report:
        errors = os.dup(2)
        os.dup2(report.fileno(), 2)
        ctypes.CDLL(None)["__lsan_do_recoverable_leak_check"]()
        os.dup2(errors, 2)
        report.seek(0)
        text = report.read()
    assert "fatal error" not in text, text
    return [block for block in text.split("\n\n") if _is_ours(block)]


def _is_ours(block):
    """The frame that called malloc is a program's."""
    callers = [line for line in block.splitlines() if line.lstrip().startswith("#1 ")]
    return "leak of" in block and any(" in py_" in line or "/bindgen/script/" in line for line in callers)


def main(arguments):
    if os.environ.get("BINDGEN_SCRIPT_SANITIZE") != "1":
        command = [sys.executable, "-m", "tests.script.sanitized", *arguments]
        os.execve(sys.executable, command, os.environ | environment())
    # A sanitizer's report would be lost with the process if the file descriptor were captured.
    status = pytest.main(["--capture=sys", *arguments])
    found = leaks()
    print(*found[:10], f"{len(found)} leaks in compiled code", sep="\n\n")
    return int(status) or int(bool(found))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
