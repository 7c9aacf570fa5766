"""Compiled models beside ONNX Runtime. Each side is a C program, and they take turns."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from benchmarks import tools, zoo
from benchmarks.table import duration, markdown, verdict
from bindgen.build.tools import c_compiler

SOURCES = tools.HERE / "inference"
TURNS = 7
TURN_SECONDS = 0.4
COMPILE_SECONDS = 60
PERCEPTRON = (32, 64, 32, 10)

Inputs = Mapping[str, NDArray[np.generic]]


@dataclass(frozen=True)
class Case:
    label: str
    inputs: Inputs
    output: tuple[int, ...]
    times_faster: float = 1


@dataclass(frozen=True)
class Figures:
    start_up: float
    run: float
    kilobytes: float


@dataclass(frozen=True)
class Built:
    """`seconds` covers `bindgen compile` and the C compiler, and `size` the library and its weights."""

    program: Path
    bundle: Path
    seconds: float
    size: int


def tokens(length: int) -> Case:
    ids = np.random.default_rng(0).integers(1000, 30000, (1, length))
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return Case(f"MiniLM, {length} tokens", inputs, (1, length, 384))


def picture(label: str) -> Case:
    return Case(
        label, {"image": np.random.default_rng(0).normal(size=(1, 3, 224, 224)).astype(np.float32)}, (1, 1000)
    )


def _models(out: Path) -> Iterator[tuple[str, Path, Sequence[Case]]]:
    yield "MiniLM", zoo.minilm(), [tokens(16), tokens(128)]
    for depth in (18, 50):
        yield f"ResNet-{depth}", zoo.exported(f"resnet{depth}.a1_in1k"), [picture(f"ResNet-{depth}")]
    # The second shows how the lead shrinks once reading the weights, and not the call, takes the time.
    for sizes, target in ((PERCEPTRON, 5), ((784, 128, 10), 1)):
        onnx.save(zoo.perceptron(sizes), path := out / "perceptron.onnx")
        label = f"MLP {'-'.join(map(str, sizes))}"
        features = np.random.default_rng(0).normal(size=(1, sizes[0])).astype(np.float32)
        yield label, path, [Case(label, {"features": features}, (1, sizes[-1]), target)]


def build_ours(model: Path, out: Path) -> Built:
    start, bundle, library = time.perf_counter(), out / "c", out / "libtimed.so"
    tools.run(
        sys.executable,
        "-m",
        "bindgen",
        "compile",
        model,
        "--name",
        "timed",
        "--out",
        out,
        cwd=tools.HERE.parent,
    )
    tools.run(*c_compiler(), "-O2", "-fPIC", "-shared", "-pthread", *bundle.glob("*.c"), "-lm", "-o", library)
    seconds, weights = time.perf_counter() - start, list(bundle.glob("*.safetensors"))
    signature = json.loads((bundle / "signature.json").read_text())
    sizes = {
        size: f"given[{k}].shape[{axis}]"
        for k, port in enumerate(signature["inputs"])
        for axis, size in enumerate(port["shape"])
    }
    arguments = [f"given[{k}].data" for k in range(len(signature["inputs"]))]
    arguments += [sizes[name] for name in signature["dimensions"]]
    flags = [f"-I{bundle}", f"-DARGUMENTS={','.join(arguments)}", *["-DHAS_WEIGHTS_FILE"] * len(weights)]
    tools.run(
        *c_compiler(), "-O2", *flags, SOURCES / "timer.c", SOURCES / "ours.c", library, "-o", out / "ours"
    )
    return Built(out / "ours", bundle, seconds, sum(file.stat().st_size for file in (library, *weights)))


def build_peer(out: Path) -> tuple[Path, Path]:
    """The program, and the library of the wheel that it runs."""
    wheel = distribution("onnxruntime")
    library = Path(str(wheel.locate_file(f"onnxruntime/capi/libonnxruntime.so.{wheel.version}")))
    (out / "libonnxruntime.so.1").unlink(missing_ok=True)
    (out / "libonnxruntime.so.1").symlink_to(library)
    headers = next((zoo.TOOLS / "onnxruntime/include").rglob("onnxruntime_c_api.h")).parent
    sources = (SOURCES / "timer.c", SOURCES / "peer.c", library)
    tools.run(*c_compiler(), "-O2", f"-I{headers}", *sources, f"-Wl,-rpath,{out}", "-o", out / "peer")
    return out / "peer", library


def compare(
    ours: Built, peer: Path, model: Path, case: Case, threads: int, turns: int = TURNS
) -> list[tuple[Figures, Figures]]:
    """Our figures and the peer's, turn by turn. Their answers must agree."""
    out, given = ours.program.parent, []
    for name, values in case.inputs.items():
        values.tofile(out / f"{name}.input")
        given += [name, values.dtype.name, ",".join(map(str, values.shape)), str(out / f"{name}.input")]
    output = json.loads((ours.bundle / "signature.json").read_text())["outputs"][0]["name"]

    def turn(program: Path, path: Path) -> Figures:
        options = map(
            str, (threads, TURN_SECONDS, output, np.prod(case.output), out / f"{program.name}.output")
        )
        return Figures(*map(float, tools.run(program, path, *options, *given).split()))

    found = [(turn(ours.program, ours.bundle), turn(peer, model)) for _ in range(turns)]
    answers = (np.fromfile(out / f"{side}.output", np.float32) for side in ("ours", "peer"))
    np.testing.assert_allclose(next(answers), next(answers), rtol=0, atol=1e-4)
    return found


def _medians(turns: Sequence[tuple[Figures, Figures]], of: Callable[[Figures], float]) -> tuple[float, float]:
    return statistics.median(of(ours) for ours, _ in turns), statistics.median(of(peer) for _, peer in turns)


def run(out: Path) -> str:
    out.mkdir(parents=True, exist_ok=True)
    (peer, library), speeds, costs = build_peer(out), [], []
    for number, (label, model, cases) in enumerate(_models(out)):
        tools.say(f"compiling and timing {label}")
        ours = build_ours(model, out / str(number))
        for case, threads in ((case, threads) for case in cases for threads in (2, 1)):
            turns = compare(ours, peer, model, case, threads)
            ratio = statistics.median(theirs.run / own.run for own, theirs in turns)
            times = map(duration, _medians(turns, lambda each: each.run))
            target = f"≥ {case.times_faster:g}×", verdict(ratio >= case.times_faster)
            speeds.append((case.label, str(threads), *times, f"{ratio:.3g}×", *target))
        sizes = ours.size, library.stat().st_size + model.stat().st_size
        limit = (
            f" (under {COMPILE_SECONDS} s: {verdict(ours.seconds < COMPILE_SECONDS)})"
            if label == "MiniLM"
            else ""
        )
        costs.append(
            (
                label,
                " / ".join(map(duration, _medians(turns, lambda each: each.start_up))),
                " / ".join(f"{size / 1024:.1f}" for size in _medians(turns, lambda each: each.kilobytes)),
                " / ".join(f"{size / 2**20:.1f}" for size in sizes),
                f"{ours.seconds:.1f} s{limit}",
            )
        )
    speed = ("Model, at batch 1", "Threads:", "bindgen:", "ONNX Runtime:", "As fast:", "Target", "Result")
    cost = ("bindgen / ONNX Runtime", "To the first answer:", "Peak MiB:", "MiB to ship:", "To compile:")
    version = distribution("onnxruntime").version
    tables = f"{markdown(speeds, speed)}\n\n{markdown(costs, cost)}"
    return f"\nCompiled models beside ONNX Runtime {version}.\n\n{tables}"
