"""Running programs."""

import os
import subprocess
import sys

from tests.support import ROOT

TIMEOUT_SECONDS = 900


def run(*command, cwd=None, env=None, status=0):
    """Runs a command and asserts its exit status, unless `status` is None.

    `env` adds to the environment, and None as a value removes a variable.
    """
    merged = {**os.environ, **(env or {})}
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={name: str(value) for name, value in merged.items() if value is not None},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    if status is not None and done.returncode != status:
        shown = " ".join(done.args)[:500]
        output = f"{done.stdout[-6000:]}\n{done.stderr[:6000]}"
        raise AssertionError(f"exit status {done.returncode}, not {status}: {shown}\n{output}")
    return done


def bindgen(*arguments, cwd=None, env=None, status=0):
    """Runs this checkout's command line. A traceback always fails the test."""
    environment = {"PYTHONPATH": ROOT, **(env or {})}
    done = run(sys.executable, "-m", "bindgen", *arguments, cwd=cwd, env=environment, status=status)
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return done
