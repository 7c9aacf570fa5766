"""Building the kernels, and calling them on NumPy arrays."""

import os
from dataclasses import dataclass
from pathlib import Path

import cffi
import numpy as np

from bindgen.build.tools import c_compiler
from tests.support import ROOT
from tests.support.process import run

KERNELS = ROOT / "c_api/kernels"
SOURCES = sorted(KERNELS.glob("*.c"))
PUBLIC = [
    "activation",
    "attention",
    "batch_norm",
    "conv",
    "conv_train",
    "depthwise",
    "gemm",
    "layer_norm",
    "pool",
    "softmax",
    "transpose",
    "winograd",
]
BUILDS = {
    "vector": (),
    "avx2": ("-DNDK_NO_AVX512",),
    "baseline": ("-DNDK_BASELINE",),
    "portable": ("-DNDK_PORTABLE", "-pedantic"),
}
# Set by the test that runs this folder again under a sanitizer, which then guards the arrays.
SANITIZE = os.environ.get("KERNELS_SANITIZE")
MARGIN = 0 if SANITIZE else 32


def build(folder, kind):
    """Even the smallest job goes to the threads."""
    checks = (f"-fsanitize={SANITIZE}", "-fno-sanitize-recover=all", "-g1", "-O1") if SANITIZE else ()
    common = (
        "-O2",
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fPIC",
        "-DNDK_EXPORT",
        "-DNDK_PARALLEL_WORK=0",
    )
    for source in (*SOURCES, Path(__file__).with_name("threads.c")):
        run(*c_compiler(), *common, *BUILDS[kind], *checks, f"-I{KERNELS}", "-c", source, cwd=folder)
    objects = sorted(folder.glob("*.o"))
    run(*c_compiler(), *checks, "-shared", "-pthread", "-o", folder / "libkernels.so", *objects, "-lm")


@dataclass
class Out:
    """An argument that the kernel writes: of this shape, or starting with these values."""

    start: object


@dataclass
class Scratch:
    """Stands for as much scratch as the kernel's `_scratch` function reports for these arguments."""

    arguments: tuple


class Kernels:
    def __init__(self, folder):
        headers = [word for name in PUBLIC for word in ("-include", KERNELS / f"{name}.h")]
        for standard in ("stddef.h", "stdint.h"):
            (folder / standard).touch()
        text = run(
            *c_compiler(), "-E", "-P", "-DNDK_EXPORT", f"-I{folder}", *headers, "-xc", os.devnull
        ).stdout
        self.ffi = cffi.FFI()
        self.ffi.cdef(text + "const ndk_context *three_threads(void);")
        self.lib = self.ffi.dlopen(str(folder / "libkernels.so"))
        self.contexts = (self.ffi.NULL, self.lib.three_threads())

    def __call__(self, name, *arguments):
        """Calls `ndk_NAME` on one thread and on three, and returns its outputs, which must be the same.

        A dict is a struct. An array is copied between margins of NaN, which must stay as they are. An
        `Out` that is given twice is one array.
        """
        serial, threaded = (self._call(name, context, arguments) for context in self.contexts)
        for one, other in zip(serial, threaded, strict=True):
            np.testing.assert_array_equal(one, other)
        return serial[0] if len(serial) == 1 else serial

    def scratch(self, name, threads, *arguments):
        return self._invoke(f"{name}_scratch", self.contexts[threads > 1], arguments)

    def _invoke(self, name, context, arguments):
        function = getattr(self.lib, f"ndk_{name}")
        types = self.ffi.typeof(function).args[1:]
        passed = [
            self.ffi.new(kind, value) if isinstance(value, dict) else value
            for kind, value in zip(types, arguments, strict=True)
        ]
        return function(context, *passed)

    def _call(self, name, context, arguments):
        buffers, outputs = [], {}

        def guarded(values):
            buffer = np.full(values.size + 2 * MARGIN, np.nan, np.float32)
            buffers.append(buffer)
            inner = buffer[MARGIN : MARGIN + values.size].reshape(values.shape)
            inner[...] = values
            return inner

        def convert(value):
            if isinstance(value, dict):
                return {key: convert(field) for key, field in value.items()}
            if isinstance(value, Scratch):
                value = np.full(self._invoke(f"{name}_scratch", context, value.arguments), np.nan)
            if isinstance(value, Out):
                start = value.start if isinstance(value.start, np.ndarray) else np.full(value.start, np.nan)
                array = outputs.setdefault(id(value), guarded(start))
            elif isinstance(value, np.ndarray):
                array = guarded(value)
            else:
                return self.ffi.NULL if value is None else value
            return self.ffi.cast("float *", array.ctypes.data)

        self._invoke(name, context, [convert(value) for value in arguments])
        for buffer in buffers:
            assert np.isnan(buffer[:MARGIN]).all() and np.isnan(buffer[buffer.size - MARGIN :]).all()
        return list(outputs.values())
