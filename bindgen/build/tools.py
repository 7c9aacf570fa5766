"""Finding and running the programs that a build needs."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from bindgen.model.problems import BindgenError, Problem

# Is told of each step of a long build, in one line.
Progress: TypeAlias = Callable[[str], None]

_LINES_SHOWN = 40
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Tool:
    """Something to install. `find` gives its path; `fix` says how to get it.

    Without an `optional` tool a language still packages, if not every library or with every feature.
    """

    name: str
    purpose: str
    fix: str
    find: Callable[[], Path | None]
    optional: bool = False

    def require(self) -> Path:
        return require(self)[0]


def require(*tools: Tool) -> list[Path]:
    """The tools' paths, or one error that names all that are missing."""
    found = {tool: tool.find() for tool in tools}
    missing = [
        Problem(f"{tool.name} was not found; it is needed to {tool.purpose}", tool.fix)
        for tool, path in found.items()
        if path is None
    ]
    if missing:
        raise BindgenError(*missing)
    return [path for path in found.values() if path]


def on_path(*programs: str) -> Callable[[], Path | None]:
    """A `Tool.find` for the first of these programs on PATH."""
    return lambda: _first_on_path(programs)


def beside_python(program: str) -> Callable[[], Path | None]:
    """A `Tool.find` that prefers the copy in this Python's environment, which need not be on PATH."""
    return lambda: _first_on_path((str(Path(sysconfig.get_path("scripts"), program)), program))


def installed(package: str) -> Callable[[], Path | None]:
    """A `Tool.find` for a Python package, which it does not import."""
    return lambda: Path(spec.origin).parent if (spec := find_spec(package)) and spec.origin else None


def _first_on_path(programs: Iterable[str]) -> Path | None:
    return next((Path(found).absolute() for found in map(shutil.which, programs) if found), None)


def _cc_words() -> list[str]:
    return shlex.split(os.environ.get("CC", ""))


C_COMPILER = Tool(
    "a C compiler",
    "build C sources and the shim",
    "install one (Debian: apt install gcc), or name it in CC",
    lambda: _first_on_path(_cc_words()[:1] or ("cc", "gcc", "clang")),
    optional=True,
)
CMAKE = Tool(
    "CMake",
    "build a library that is a CMake project",
    "install it (Debian: apt install cmake)",
    beside_python("cmake"),
    optional=True,
)
NINJA = Tool(
    "Ninja", "build CMake projects sooner", "pip install ninja", beside_python("ninja"), optional=True
)


def c_compiler() -> list[str]:
    """The C compiler's command, with any arguments that CC gives it."""
    return [str(C_COMPILER.require()), *_cc_words()[1:]]


def run(
    command: Sequence[str | Path],
    *,
    doing: str,
    fix: str,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    noise: str = "(?!)",
    watch: Progress = lambda line: None,
) -> str:
    """Runs a command, with `env` added to ours, and returns its output and errors together.

    A failure becomes "<doing> failed", with the end of that output, less lines that match `noise`.
    `watch` sees each line as it comes.
    """
    printed = []
    try:
        with subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as done:
            try:
                for line in done.stdout or ():
                    printed.append(line)
                    watch(line)
            except BaseException:
                done.terminate()
                raise
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BindgenError(
            Problem(f"{doing} failed: cannot run {command[0]}: {error.strerror}", fix)
        ) from None
    output = "".join(printed)
    if done.returncode:
        # `cwd` is a scratch folder that will be gone when the message is read.
        output = _COLOUR.sub("", output.replace(f"{cwd}{os.sep}", "") if cwd else output)
        lines = [line for line in output.rstrip().splitlines() if not re.match(noise, line)]
        tail = "".join(f"\n    {line}" for line in lines[-_LINES_SHOWN:])
        cause = f"{doing} failed: {Path(command[0]).name} exited with status {done.returncode}{tail}"
        raise BindgenError(Problem(cause, fix))
    return output
