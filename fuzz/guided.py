"""Runs a Python harness under atheris. Its command is `python -m MODULE FOLDER [libFuzzer's arguments]`."""

import hashlib
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

from bindgen.model.problems import BindgenError


def fuzz(
    seeds: Iterable[bytes], attempt: Callable[[bytes], None], mutated: Callable[[bytes, Random], bytes | None]
) -> None:
    """Any exception but `BindgenError` is a fault. Starting is slow, so it notes each kind and goes on."""
    folder = Path(sys.argv[1])
    for number, seed in enumerate(seeds):
        (folder / "seeds" / str(number)).write_bytes(seed)
    seen = set()

    def checked(data: bytes) -> None:
        try:
            with suppress(BindgenError):
                attempt(data)
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__} at {last.filename}:{last.lineno}"
            if kind not in seen:
                seen.add(kind)
                path = folder / "faults" / f"crash-{hashlib.sha1(data).hexdigest()}"
                path.write_bytes(data)
                traceback.print_exc()
                print(f"SUMMARY: {kind}\nTest unit written to {path}", file=sys.stderr, flush=True)

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        random = Random(seed)
        made = mutated(data, random) if random.randrange(8) else None
        return made if made and len(made) <= most else bytes(atheris.Mutate(data, most))

    atheris.Setup([sys.argv[0], *sys.argv[2:]], checked, custom_mutator=mutate)
    atheris.Fuzz()
