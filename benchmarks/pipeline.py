"""The embeddings example from Java, beside `tokenizers` and ONNX Runtime from Python. The sides take turns.

Each side starts with a number of threads. It answers `FILE SIZE` by embedding the file's lines, SIZE to a
call, and giving the seconds that this took. With a third word it saves the vectors in a file of that name.
"""

import statistics
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks import texts, tools, zoo
from benchmarks.jvm import JVM_OPTIONS, jdk_with_ffm
from benchmarks.sides import KEEPING, Side, started
from benchmarks.table import duration, markdown, verdict

TURNS = 7


def cases() -> Iterator[tuple[str, list[str], int]]:
    """A label, the texts, and how many go to a call."""
    sentences = texts.sentences(64)
    yield "One sentence", sentences[:16], 1
    yield "8 sentences", sentences[:24], 8
    yield "64 sentences", sentences, 64
    yield "4 texts of 256 tokens", [" ".join(sentences[at::4]) for at in range(4)], 4


def row(sides: tuple[Side, Side], out: Path, lines: list[str], size: int) -> tuple[str, ...]:
    (file := out / "texts.txt").write_text("\n".join(lines), "utf-8")
    answers = []
    for side in sides:
        side(file, size, out / "vectors")
        answers.append(np.fromfile(out / "vectors", ">f4").reshape(len(lines), 384))
    np.testing.assert_allclose(answers[0], answers[1], rtol=0, atol=1e-4)
    turns = [[float(side(file, size)) * size / len(lines) for side in sides] for _ in range(TURNS)]
    times = (duration(statistics.median(each)) for each in zip(*turns, strict=True))
    speed = statistics.median(theirs / ours for ours, theirs in turns)
    return *times, f"{speed:.3g}×", "≥ 1×", verdict(speed >= 1)


def rows(jar: Path, out: Path, threads: int) -> Iterator[tuple[str, ...]]:
    java = (jdk_with_ffm().program("java"), *JVM_OPTIONS, "-cp", jar, tools.HERE / "java/Embedding.java")
    peer = (sys.executable, "-P", tools.HERE / "pipeline_peer.py", zoo.minilm(), zoo.minilm("tokenizer.json"))
    with started(*java, str(threads)) as ours, started(*peer, str(threads), **KEEPING) as theirs:
        for label, lines, size in cases():
            yield label, str(threads), *row((ours, theirs), out, lines, size)


def run(out: Path) -> str:
    tools.say("compiling and timing the pipeline")
    entry, flags = f"{tools.EMBEDDINGS / 'pipeline.py'}:embed", ("--name", "embeddings", "--lang", "java")
    tools.run(sys.executable, "-m", "bindgen", "compile", entry, *flags, "--out", out, cwd=tools.HERE.parent)
    found = [each for threads in (2, 1) for each in rows(out / "dist/embeddings-0.1.0.jar", out, threads)]
    heading = ("A call of `embed`", "Threads:", "From Java:", "The peer:", "As fast:", "Target", "Result")
    peers = f"tokenizers {version('tokenizers')} and ONNX Runtime {version('onnxruntime')}"
    return f"\nThe pipeline on JDK {jdk_with_ffm().version}, beside {peers}.\n\n{markdown(found, heading)}"
