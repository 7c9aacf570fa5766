"""The progress of a long build, on standard error."""

import sys
from collections.abc import Sequence
from typing import Self


class Progress:
    """Rewrites one line on a terminal, and adds a line a step elsewhere. The source is named first."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = sources
        self._terminal = sys.stderr.isatty()
        self.started = False

    def __call__(self, step: str) -> None:
        if not self.started:
            from bindgen.api.source import Source  # `--help` does not load the API.

            self.started = True
            print(f"Source: {Source(self._sources)}", flush=True)
        sys.stderr.write(f"\r{step}" if self._terminal else f"{step}\n")
        sys.stderr.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if self.started and self._terminal:
            print(file=sys.stderr)
