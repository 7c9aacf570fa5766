"""The README's first screen works as written, and its chart is current."""

import re
from xml.etree import ElementTree

import pytest

from benchmarks import chart
from tests.manual import blocks, java_main, shell
from tests.support import rust
from tests.support.java import TRANSPORTS, run_main
from tests.support.process import run

TABLES = """
| Benchmark | Peer | Ratio |
| --- | --- | --: |
| JNA, safe call | JNA interface | 20× as fast |
| JNA, safe call | JNA interface, reused | 0.25× |
| JNA, allocation |  |  |

| Benchmark | Speed | Speed |
| --- | --: | --: |
| Training step | 3× | 0.5× |
"""


@pytest.mark.full
def test_the_two_commands_give_the_java_and_the_rust(tmp_path):
    shell(blocks("README.md", "sh")[0], tmp_path, rust.cargo_environment())
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    run("git", "init", "--initial-branch=trunk", cwd=tmp_path)
    run("git", *author, "commit", "--allow-empty", "--message=First", cwd=tmp_path)

    [example] = blocks("README.md", "java")
    main = java_main(tmp_path, example, "java.nio.file.Path", "git2.Repository")
    jar = tmp_path / "bindings/dist/git2-0.1.0.jar"
    for transport in TRANSPORTS:
        done = run_main(main, classpath=[jar], name="git2", transport=transport, cwd=tmp_path)
        assert done.stdout == "refs/heads/trunk\n"

    [example] = blocks("README.md", "rust")
    source = f"fn main() -> git2::Result<()> {{\n{example}Ok(()) }}"
    program = rust.build(rust.application(tmp_path / "application", tmp_path / "bindings/rust", source))
    assert run(program, cwd=tmp_path).stdout == "refs/heads/trunk\n"


def test_the_chart_is_current():
    drawn = chart.draw(chart.PAGE.read_text("utf-8"))
    assert chart.CHART.read_text("utf-8") == drawn, "run `python -m benchmarks.chart`"
    assert ElementTree.fromstring(drawn).findall("{*}circle")


def test_the_chart_reads_costs_and_speeds():
    assert chart.speeds(TABLES, chart.Line("", "", "Ratio", "JNA interface")) == [4, 20]
    assert chart.speeds(TABLES, chart.Line("", "", "Speed")) == [0.5, 3]
    with pytest.raises(ValueError, match=re.escape("no row of performance.md")):
        chart.speeds(TABLES, chart.Line("", "", "Speed", "renamed"))
