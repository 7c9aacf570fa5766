"""A side of a comparison as a process, which answers a line of words between tabs with a line."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

# Like our side, a peer then keeps the memory that it frees, and does not fault it in again at each call.
KEEPING = {"MALLOC_TRIM_THRESHOLD_": str(2**31), "MALLOC_MMAP_MAX_": "0"}

Side = Callable[..., str]


@contextmanager
def started(*command: str | Path, **variables: str) -> Iterator[Side]:
    """The process is stopped between requests, as its idle threads would spin on the other side's cores."""
    pipe, environment = subprocess.PIPE, os.environ | variables
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:

        def ask(*words: object) -> str:
            assert process.stdout
            process.send_signal(signal.SIGCONT)
            print(*words, sep="\t", file=process.stdin, flush=True)
            reply = process.stdout.readline().strip() or sys.exit(f"{command[-1]} has ended")
            process.send_signal(signal.SIGSTOP)
            return reply

        try:
            yield ask
        finally:
            process.send_signal(signal.SIGCONT)
