"""ndcore's Scala and Clojure jars: their manuals, and the edges of their overlays."""

import re
from pathlib import Path

import pytest

from tests.manual import blocks
from tests.support.hosted import QUICK, clojure, scala_library, scalac
from tests.support.java import run_main, write_files
from tests.support.ndcore import packaged

HERE = Path(__file__).parent


def manual(language):
    """Its examples, and the lines that they say they print."""
    pages = f"docs/ndcore-{language}.md", "docs/migrating.md"
    examples = "".join(each for page in pages for each in blocks(page, language))
    return examples, re.findall(r"(?://|;) prints (.*)", examples)


@pytest.mark.parametrize(("binary", "fixture"), [("2.13", "scala_jar"), ("3", "scala3_jar")])
def test_scala(request, jar, tmp_path, binary, fixture):
    examples, expected = manual("scala")
    source = (
        "import ndcore.scaladsl._\nobject Manual { def main(args: Array[String]): Unit =\n"
        f"scala.util.Using.resource(NDManager()) {{ implicit manager =>\n{examples}Checks.run()\n}} }}"
    )
    path = [jar, request.getfixturevalue(fixture)]
    scalac(binary, tmp_path, write_files(tmp_path, {"Manual.scala": source}), HERE / "scala", path=path)
    path += [tmp_path, *scala_library(binary)]
    done = run_main("Manual", classpath=path, name="ndcore", transport="ffm", options=QUICK)
    assert done.stdout.splitlines() == expected


@pytest.mark.full
@pytest.mark.parametrize("binary", ["2.13", "3"])
def test_the_scala_sources_are_clean(once, jar, tmp_path, binary):
    scalac(binary, tmp_path, packaged(once, "scala") / "scala/src", path=[jar])


def test_clojure_compiled_ahead_of_time(jar, clojure_jar, tmp_path):
    examples, expected = manual("clojure")
    write_files(tmp_path, {"manual.clj": examples})
    spaces = "ndcore.core ndcore.autograd ndcore.fft ndcore.linalg ndcore.nn ndcore.random"
    compiled = f'(binding [*compile-path* "."] (run! compile \'[{spaces}]))'
    files = ("-i", "manual.clj", "-i", HERE / "clojure/checks.clj")
    how = {"folder": tmp_path, "name": "ndcore", "path": [jar, clojure_jar, tmp_path], "cwd": tmp_path}
    assert clojure("-e", compiled, *files, **how).stdout.splitlines() == expected
