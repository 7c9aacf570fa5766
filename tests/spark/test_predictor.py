"""SerializablePredictor, on a library that counts its live objects."""

import re
from pathlib import Path

import bindgen
from tests.support import ROOT
from tests.support.java import bundle, compile_project, javac, run_main
from tests.support.process import run

HERE = Path(__file__).parent

EXPECTED = f"""\
threads: [{8 * 3 * sum(range(100))}, 3, 1, 1]
another predictor: [4, 3, 1]
unload: [0, 6, 1]
empty: [false, 0]
lazy: [2, [2], 1]
batches: [[4, 6, 8, 10], [2, 2, 1], batchSize must be at least 1, and is 0]
failed load: [Loading the model failed: java.io.IOException: no weights, 0, 7, 2]
failed batch: [/ by zero, The batch has 1 inputs, and gave 0 predictions, 3, 1, 1]
caller's scope: [true, 6, 1, 1]
unload in flight: [1, 18, 0]
cancelled: [Loading the model failed: java.lang.InterruptedException, true, 2, 1]
class loaders: [30, 2]
collected: [true, 0]
"""


def test_predictor(tmp_path):
    bindgen.generate(HERE / "counted", out=tmp_path)
    classes, guest, library = (
        compile_project(tmp_path / "java"),
        tmp_path / "guest",
        tmp_path / "libcounted.so",
    )
    run("cc", "-shared", "-fPIC", HERE / "counted/counted.c", "-o", library)
    bundle(classes, "counted", library)
    javac(classes, HERE / "programs/Predicting.java")
    javac(guest, HERE / "programs/Guest.java", classpath=[classes])
    # Java 17 holds a deserialized class softly.
    options = ["-XX:SoftRefLRUPolicyMSPerMB=0"]
    done = run_main(
        "Predicting", guest, classpath=[classes], name="counted", transport="jna", options=options
    )
    assert done.stdout == EXPECTED


def test_the_manual_quotes_the_example():
    example = "".join((ROOT / "examples/spark/src/main/scala/Embed.scala").read_text().split())
    quoted = re.findall(r"```scala\n(.*?)```", (ROOT / "docs/spark.md").read_text("utf-8"), re.DOTALL)
    assert ["".join(block.split()) in example for block in quoted] == [True, True]
