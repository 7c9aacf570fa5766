"""The tutorial works as written, and the manual's links lead somewhere."""

import gzip
import re
import shlex
import sys

import pytest

from tests.support import ROOT
from tests.support.process import run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_tutorial(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    command = f'bindgen() {{ {shlex.quote(sys.executable)} -m bindgen "$@"; }}'
    printed = ""
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            script = f"set -euo pipefail\n{command}\n{block}"
            printed = run("bash", "-c", script, cwd=tmp_path, env={"PYTHONPATH": ROOT}).stdout
        elif kind == "text":
            assert block in printed
        else:
            (tmp_path / {"toml": "bindgen.toml", "java": "Main.java"}[kind]).write_text(block)
    assert gzip.decompress((tmp_path / "hello.gz").read_bytes()) == b"Hello from Java"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
