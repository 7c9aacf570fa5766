"""Runs ONNX's own node tests, with every input given at run time.

    python -m tests.compiler.node_suite [--symbolic | --constant | --table] [-v] [--show]
        [OPERATOR | PATTERN]...

A pattern, such as 'test_resize_*', matches the names of tests.
"""

import argparse
import fnmatch
import os
import pickle
import signal
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnx

from bindgen import BindgenError
from bindgen.build.cache import cache_folder
from tests.compiler import operator_table
from tests.compiler.running import Model, RunError, compiled, library

BATCH = 64
SECONDS = 60


@dataclass(frozen=True)
class Case:
    name: str
    operators: frozenset
    model: bytes
    data_sets: list
    rtol: float
    atol: float


@dataclass(frozen=True)
class Outcome:
    """`status` is passed, refused, or one of the faults: wrong, failed (at run time) and crashed."""

    case: Case
    status: str
    detail: str = ""


@cache
def all_cases():
    """Generating them takes many seconds, so they are kept."""
    path = cache_folder("node-suite") / f"cases-{onnx.__version__}.pickle"
    if not path.exists():
        from onnx.backend.test.loader import load_model_tests

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            found = load_model_tests(kind="node")
        rows = [
            (
                c.name,
                frozenset(n.op_type for n in c.model.graph.node),
                c.model.SerializeToString(),
                c.data_sets,
                c.rtol,
                c.atol,
            )
            for c in found
        ]
        private = path.with_suffix(f".{os.getpid()}")
        private.write_bytes(pickle.dumps(rows))
        private.replace(path)
    return [Case(*row) for row in pickle.loads(path.read_bytes())]


def select(words):
    def wanted(case):
        plain = "_expanded" not in case.name
        return any((plain and word in case.operators) or fnmatch.fnmatch(case.name, word) for word in words)

    return [case for case in all_cases() if not words or wanted(case)]


def _array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value


def prepared(case, mode=None):
    """The model, with a dimension of its own for each of its inputs' (symbolic), or no inputs (constant)."""
    model = onnx.ModelProto.FromString(case.model)
    for value, given in zip(model.graph.input, case.data_sets[0][0], strict=False):
        if not value.type.HasField("tensor_type"):
            continue
        if mode == "constant":
            model.graph.initializer.append(
                onnx.numpy_helper.from_array(np.asarray(_array(given)), value.name)
            )
        sizes = value.type.tensor_type.shape.dim
        if mode == "symbolic" and not (
            len(sizes) == 1 and value.type.tensor_type.elem_type == onnx.TensorProto.INT64
        ):
            for size in sizes:
                size.Clear()
    return model


def run(cases, mode=None):
    """Yields each case's outcome."""
    for start in range(0, len(cases), BATCH):
        built = []
        for case in cases[start : start + BATCH]:
            try:
                built.append((case, compiled(prepared(case, mode), case.name.lower().replace("-", "minus"))))
            except BindgenError as error:
                yield Outcome(case, "refused", error.problems[0].cause)
            except Exception:
                yield Outcome(case, "crashed", traceback.format_exc(-4))
        yield from _called(built, mode)


def _called(built, mode):
    if not built:
        return
    try:
        path = library([bundle for _, bundle in built])
    except AssertionError as error:
        if len(built) == 1:
            yield Outcome(built[0][0], "crashed", str(error))
        else:
            yield from _called(built[: len(built) // 2], mode)
            yield from _called(built[len(built) // 2 :], mode)
        return
    while built:
        # A child runs them until one kills it.
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            with os.fdopen(writer, "wb", buffering=0) as stream:
                for case, bundle in built:
                    signal.alarm(SECONDS)
                    stream.write(pickle.dumps(_judged(case, bundle, path, mode)))
            os._exit(0)
        os.close(writer)
        with os.fdopen(reader, "rb") as stream:
            while stream.peek():
                yield Outcome(built.pop(0)[0], *pickle.load(stream))
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if built:
            yield Outcome(built.pop(0)[0], "crashed", f"the process ended with status {status}")


def _judged(case, bundle, path, mode):
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "weights.safetensors").write_bytes(bundle.graph.weights.file)
            model = Model(path, bundle.name, folder=folder if bundle.graph.weights.file else None)
        for inputs, outputs in case.data_sets[: 1 if mode == "constant" else None]:
            found = model.run(*([] if mode == "constant" else map(_array, inputs)))
            for actual, expected in zip(found, map(np.asarray, map(_array, outputs)), strict=True):
                assert_close(actual, expected, case.rtol, case.atol)
    except RunError as error:
        return "failed", str(error)
    except Exception as error:
        return "wrong", str(error).strip()[:700] or repr(error)
    return ("passed",)


def assert_close(actual, expected, rtol, atol):
    """As ONNX's own runner judges, which allows bfloat16 two units in the last place."""
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), (
        f"{actual.dtype}{actual.shape} is not {expected.dtype}{expected.shape}"
    )
    if expected.dtype.kind in "biu":
        np.testing.assert_array_equal(actual, expected)
    else:
        rtol = max(rtol, 2**-6) if expected.dtype.name == "bfloat16" else rtol
        np.testing.assert_allclose(actual.astype(np.float64), expected.astype(np.float64), rtol, atol)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--symbolic", dest="mode", action="store_const", const="symbolic")
    parser.add_argument("--constant", dest="mode", action="store_const", const="constant")
    parser.add_argument("-v", action="store_true", help="also list the refusals")
    parser.add_argument("--show", action="store_true", help="print the C")
    parser.add_argument("--table", action="store_true", help="rewrite the table in docs/operators.md")
    options = parser.parse_args()
    if options.table and (options.words or options.mode):
        parser.error("the table is of all the tests, as they are")
    counts, outcomes = Counter(), []
    for outcome in run(select(options.words), options.mode):
        outcomes.append(outcome)
        counts[outcome.status] += 1
        if outcome.status != "passed" and (options.v or outcome.status != "refused"):
            print(f"{outcome.status}: {outcome.case.name}: {outcome.detail}", flush=True)
        if options.show and outcome.status != "refused":
            print(compiled(prepared(outcome.case, options.mode)).own_files()["model.c"])
    if options.table:
        operator_table.PAGE.write_text(operator_table.page(outcomes))
    print(", ".join(f"{count} {status}" for status, count in counts.most_common()))
    return int(not counts.keys() <= {"passed", "refused"})


if __name__ == "__main__":
    sys.exit(main())
