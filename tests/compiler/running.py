"""Building compiled models with the C compiler, and calling them through ctypes."""

import ctypes
import hashlib
import json
import math
import os
import subprocess
import tempfile
from functools import cache
from operator import add, eq, floordiv, gt, le, lt, mul, sub
from pathlib import Path

import ml_dtypes
import numpy as np
from pycparser import CParser, c_ast

from bindgen.build.cache import cache_folder
from bindgen.compiler.emit.bundle import KERNELS, RUNTIME, describe, shared_files
from bindgen.compiler.frontends import graph
from bindgen.compiler.frontends.onnx import translate
from bindgen.compiler.passes import optimise

STRICT = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror")
SANITIZE = ("-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error")
_KERNELS = ("gemm", "conv", "depthwise", "winograd", "pool", "softmax", "layer_norm", "attention")


class RunError(Exception):
    """The model's own message."""


def compiled(model, name="model", shapes=None, *, portable=False):
    """The bundle of an ONNX model, not yet written."""
    program = translate(model, Path(f"{name}.onnx"), shapes or {})
    optimise(program)
    return describe(program, name, portable)


def compiled_graph(path, shapes=None):
    """The bundle of a graph that ndcore has saved."""
    program = graph.read(path, shapes or {})
    optimise(program)
    return describe(program, "model", False)


def _cached(texts, suffix, build):
    path = cache_folder("node-suite") / (hashlib.sha256("\0".join(texts).encode()).hexdigest()[:32] + suffix)
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            build(Path(scratch), Path(scratch, "made"))
            Path(scratch, "made").replace(path)
    return path


def _cc(*arguments):
    done = subprocess.run([os.environ.get("CC", "cc"), *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:6000]


@cache
def _kernels():
    """One object of every kernel, which all the libraries of a test run link."""
    files = shared_files([f"{name}.h" for name in _KERNELS], portable=False)
    sources = [KERNELS / name for name in files if name.endswith(".c")]
    return _cached(files.values(), ".o", lambda _, made: _cc("-O1", "-fPIC", "-r", *sources, "-o", made))


def library(bundles, flags=("-O0", *STRICT, *SANITIZE)):
    """One shared library of many bundles, from one run of the C compiler. It is cached by their text."""
    files = {name: text for bundle in bundles for name, text in bundle.own_files().items()}
    runtime = [path.read_text() for path in sorted(RUNTIME.glob("*.h"))]

    def build(folder, made):
        for name, text in files.items():
            (folder / name).write_text(text)
        (folder / "all.c").write_text("".join(f'#include "{each.name}.c"\n' for each in bundles))
        includes = ("-iquote", RUNTIME, "-iquote", KERNELS)
        _cc(
            *flags, "-fPIC", "-shared", *includes, folder / "all.c", _kernels(), "-lm", "-pthread", "-o", made
        )

    return _cached([*files.values(), *runtime, _kernels().name, *flags], ".so", build)


def dtype_of(name):
    return np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)


class Model:
    """Calls a bundle by its JSON signature alone, as a user's own binding would."""

    def __init__(self, path, name, *, folder=None, threads=1, size=None):
        """`threads` is None for a portable bundle, and `size` is its model's if it allocates nothing."""
        library = ctypes.CDLL(str(path))
        self._function = lambda suffix: getattr(library, f"{name}_{suffix}")
        self._function("signature").restype = ctypes.c_char_p
        self.signature = json.loads(self._function("signature")())
        self._model = ctypes.create_string_buffer(size) if size else ctypes.c_void_p()
        options = [each for each in (folder and os.fsencode(folder), threads) if each is not None]
        self._checked("model_new", *options, ctypes.byref(self._model))

    def close(self):
        self._function("model_free")(self._model)

    def _checked(self, function, *arguments):
        error = ctypes.create_string_buffer(256)
        if self._function(function)(*arguments, error):
            raise RunError(error.value.decode(errors="replace"))

    def run(self, *inputs):
        sizes, inputs = {}, [np.array(each, order="C") for each in inputs]
        for port, x in zip(self.signature["inputs"], inputs, strict=True):
            assert x.dtype == dtype_of(port["type"]), (port, x.dtype)
            for size, actual in zip(port["shape"], x.shape, strict=True):
                assert (sizes.setdefault(size, actual) if isinstance(size, str) else size) == actual
        arguments = [ctypes.c_void_p(x.ctypes.data) for x in inputs]
        arguments += [ctypes.c_int64(sizes[name]) for name in self.signature["dimensions"]]
        outputs = []
        for port in self.signature["outputs"]:
            shape = [ctypes.c_int64() if size is None else formula(size, sizes) for size in port["shape"]]
            if None in port["shape"]:
                outputs.append((ctypes.c_void_p(), shape, dtype_of(port["type"])))
                arguments += [
                    ctypes.byref(each) for each in (outputs[-1][0], *shape) if not isinstance(each, int)
                ]
            else:
                outputs.append(np.full([max(size, 0) for size in shape], 77).astype(dtype_of(port["type"])))
                arguments.append(ctypes.c_void_p(outputs[-1].ctypes.data))
        self._checked("model_run", self._model, *arguments)
        return [self._taken(*each) if isinstance(each, tuple) else each for each in outputs]

    def _taken(self, pointer, shape, dtype):
        shape = [getattr(size, "value", size) for size in shape]
        content = ctypes.string_at(pointer, math.prod(shape) * dtype.itemsize)
        self._function("free")(pointer)
        return np.frombuffer(content, dtype).reshape(shape)


def formula(size, sizes):
    """The value of a dimension's C expression."""
    return _evaluated(_parsed(size), sizes) if isinstance(size, str) else size


@cache
def _parsed(text):
    return CParser().parse(f"int size = {text};").ext[0].init


def _evaluated(node, sizes):
    match node:
        case c_ast.Constant():
            return int(node.value)
        case c_ast.ID():
            return sizes[node.name]
        case c_ast.UnaryOp():
            return -_evaluated(node.expr, sizes)
        case c_ast.TernaryOp():
            return _evaluated(node.iftrue if _evaluated(node.cond, sizes) else node.iffalse, sizes)
    operation = {"+": add, "-": sub, "*": mul, "/": floordiv, "<": lt, "<=": le, ">": gt, "==": eq}[node.op]
    return int(operation(_evaluated(node.left, sizes), _evaluated(node.right, sizes)))
