"""The tutorial works as written, and the manual's links lead somewhere."""

import gzip
import re

import pytest

from tests.manual import shell
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_tutorial(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    printed = ""
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            printed = shell(block, tmp_path)
        elif kind == "text":
            assert block in printed
        else:
            (tmp_path / {"toml": "bindgen.toml", "java": "Main.java"}[kind]).write_text(block)
    assert gzip.decompress((tmp_path / "hello.gz").read_bytes()) == b"Hello from Java"


def anchors(page):
    """As GitHub makes them from headings."""
    text = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in targets if anchor and anchor not in anchors(file)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in readme] == []
