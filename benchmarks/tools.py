"""Where the benchmarks live, and how they run programs."""

import sys
from pathlib import Path

from bindgen.build import tools

HERE = Path(__file__).parent
TALLY = HERE / "tally"
EMBEDDINGS = HERE.parent / "examples/embeddings"


def say(message: str) -> None:
    """Reports progress, apart from the results."""
    print(f"bench: {message}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return tools.run(command, cwd=cwd, doing="a benchmark", fix="`make bench` installs what they need")
