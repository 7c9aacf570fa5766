"""The examples: their contracts, and their programs against outside oracles."""

from dataclasses import dataclass
from pathlib import Path

from tests.support import ROOT
from tests.support.java import run_main

EXAMPLES = ROOT / "examples"


@dataclass(frozen=True)
class JavaExample:
    """A generated `package` (a jar or a folder of classes), and the programs compiled against it."""

    name: str
    package: Path
    programs: Path

    def run(self, main, *arguments, transport, **how):
        classpath = [self.programs, self.package]
        return run_main(main, *arguments, classpath=classpath, name=self.name, transport=transport, **how)
