"""examples/embeddings, beside the `tokenizers` package and ONNX Runtime."""

import json
import runpy
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import zoo
from tests.examples import EXAMPLES, lines
from tests.examples.standalone import NO_PYTHON, assert_jar_links_no_python, assert_links_no_python
from tests.support import hosted, rust
from tests.support.java import run_main
from tests.support.process import bindgen, run

pytestmark = pytest.mark.full

EXAMPLE = EXAMPLES / "embeddings"
JAR = "dist/embeddings-0.1.0.jar"
LINES = lines.varied()
# Java gets every line. The other languages call the same C.
FEW = 60


def write(path, texts):
    path.write_text("".join(f"{text}\n" for text in texts), "utf-8")
    return path


def printed(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def token_ids(texts):
    tokenizer = tokenizers.Tokenizer.from_file(str(zoo.minilm("tokenizer.json"))).compile()
    return [
        each.ids
        for each in tokenizer.encode_batch(texts, padding=None, truncation=tokenizers.Truncation(256))
    ]


@pytest.fixture(scope="module")
def expected():
    """Each line runs alone, so that no padding or batching is shared with the pipeline."""
    session, vectors = onnxruntime.InferenceSession(zoo.minilm()), []
    for row in token_ids(LINES):
        ids = np.array([row])
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, feeds)[0][0].mean(axis=0, dtype=np.float64)
        vectors.append(mean / np.linalg.norm(mean))
    return np.array(vectors)


@pytest.fixture(scope="module")
def out(once):
    def build(folder):
        zoo.minilm()
        environment = {"MINILM": zoo.minilm("vocab.txt").parent, **rust.cargo_environment()}
        flags = ("--name", "embeddings", "--lang", "java,scala,clojure,rust", "--out", folder)
        bindgen("compile", f"{EXAMPLE / 'pipeline.py'}:embed,tokenize", *flags, env=environment)

    return once("embeddings", build)


@pytest.fixture
def few(tmp_path):
    return write(tmp_path / "lines.txt", LINES[:FEW])


def jvm(main, *arguments, out, path=(), transport="ffm"):
    where = {"classpath": [out / JAR, *path], "name": "embeddings", "transport": transport}
    return printed(run_main(main, *arguments, **where, env=NO_PYTHON))


def assert_close(found, expected):
    np.testing.assert_allclose(np.array(found), expected, rtol=0, atol=1e-4, strict=True)


def test_the_tokenizer_in_cpython():
    vocabulary = zoo.minilm("vocab.txt").read_text("utf-8").splitlines()
    tokenizer = runpy.run_path(str(EXAMPLE / "wordpiece.py"))["Tokenizer"](vocabulary, 256)
    texts = [*LINES, "one\ntwo\r\nthree"]
    assert tokenizer.encode_all(texts) == token_ids(texts)


@given(st.lists(st.integers(2, 40) | st.integers(2, 256), max_size=300))
def test_batches_are_bounded(lengths):
    batches = list(runpy.run_path(str(EXAMPLE / "batching.py"))["batches"](lengths))
    assert sorted(at for batch in batches for at in batch) == list(range(len(lengths)))
    for sizes in ([lengths[at] for at in batch] for batch in batches):
        assert len(sizes) * max(sizes) <= min(512, sum(sizes) + 32)


def test_compiled_token_ids(out, tmp_path):
    texts = [*LINES, *(text for text in lines.characters() if text[1] not in "\r\n")]
    program = Path(__file__).parent / "programs/TokenIds.java"
    found = jvm(program, write(tmp_path / "lines.txt", texts), out=out)
    assert [text for text, a, b in zip(texts, found, token_ids(texts), strict=True) if a != b] == []
    assert {2, 256} <= set(map(len, found))


def test_java_on_every_line(out, expected, tmp_path):
    assert len(set(LINES)) >= 1000
    assert_close(jvm(EXAMPLE / "java/Embed.java", write(tmp_path / "lines.txt", LINES), out=out), expected)
    assert_jar_links_no_python(out / JAR, tmp_path)


def test_java_17(out, expected, few):
    assert_close(jvm(EXAMPLE / "java/Embed.java", few, out=out, transport="jna"), expected[:FEW])


def test_no_texts(out, tmp_path):
    assert jvm(EXAMPLE / "java/Embed.java", write(tmp_path / "lines.txt", []), out=out) == []


def test_scala(out, expected, few, tmp_path):
    (jar,) = out.glob("dist/*_3-0.1.0.jar")
    hosted.scalac("3", tmp_path, EXAMPLE / "scala", path=[out / JAR, jar])
    assert_close(jvm("Embed", few, out=out, path=[jar, tmp_path, *hosted.scala_library("3")]), expected[:FEW])


def test_clojure(out, expected, few):
    (jar,) = out.glob("dist/*-cl*-0.1.0.jar")
    path = [jar, EXAMPLE / "clojure", *hosted.classpath(f"org.clojure:clojure:{hosted.CLOJURE_VERSION}")]
    assert_close(jvm("clojure.main", "-m", "embed", few, out=out, path=path), expected[:FEW])


def test_rust(out, expected, few, tmp_path):
    program = rust.build(rust.application(tmp_path, out / "rust", EXAMPLE / "rust/main.rs"))
    assert_close(printed(run(program, few, env=NO_PYTHON)), expected[:FEW])
    assert_links_no_python(program)
