"""The model zoo, and what each language adds for training."""

import re
from pathlib import Path

import pytest

from tests.support import ROOT

# Never to be rewritten. Its model multiplies (pixel - 128) / 64 by 1 in version 1.9, and by 2 in 1.10.
FORMAT1 = Path(__file__).parent / "format1"
PROGRAMS = Path(__file__).parent / "programs"
DIGITS = ROOT / "examples/digits"


def manual(language):
    """The examples of docs/zoo.md."""
    page = (ROOT / "docs/zoo.md").read_text("utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))


def in_rust(*values):
    """A case for `make test-full`, since the crate's `zoo` feature compiles a TLS library."""
    return pytest.param(*values, marks=pytest.mark.full)
