"""A C program around a bundle, for sanitizers and WebAssembly."""

import json
import sys

import numpy as np

from tests.compiler.running import formula
from tests.support.process import run

C_TYPES = {"float32": "float", "int64": "int64_t", "bool": "bool"}
NODE = """
const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1", preopens: { "/bundle": process.argv[2] } });
const bytes = require("node:fs").readFileSync(process.argv[1]);
WebAssembly.instantiate(bytes, { wasi_snapshot_preview1: wasi.wasiImport })
    .then(({ instance }) => wasi.start(instance));
"""


def write_main(bundle, inputs, folder=None):
    """Writes `main.c` beside the bundle's folder. It runs twice, and prints each output on a line."""
    signature = json.loads((bundle / "signature.json").read_text())
    name, sizes, lines, arguments, shown = signature["name"], {}, [], [], []
    header = (bundle / f"{name}.h").read_text()
    for k, (port, x) in enumerate(zip(signature["inputs"], inputs, strict=True)):
        sizes |= dict(zip(port["shape"], x.shape, strict=True))
        values = ",\n".join(
            f"{each!r}f" if isinstance(each, float) else str(int(each)) for each in x.ravel().tolist()
        )
        lines.append(f"static const {C_TYPES[port['type']]} x{k}[] = {{{values}}};")
        arguments.append(f"x{k}")
    arguments += [str(sizes[each]) for each in signature["dimensions"]]
    for k, port in enumerate(signature["outputs"]):
        count = (
            "*".join(
                f"n{k}[{a}]" if size is None else str(formula(size, sizes))
                for a, size in enumerate(port["shape"])
            )
            or "1"
        )
        found = [f"&n{k}[{axis}]" for axis, size in enumerate(port["shape"]) if size is None]
        lines.append(
            f"static {C_TYPES[port['type']]} " + (f"*y{k}; int64_t n{k}[16];" if found else f"y{k}[{count}];")
        )
        arguments += [f"&y{k}", *found] if found else [f"y{k}"]
        shown.append(f'for (int64_t i = 0; turn && i < {count}; i++) printf("%.9g ", (double)y{k}[i]);')
        shown.append('if (turn) puts("");' + f" {name}_free(y{k});" * bool(found))
    options = f'"{folder or bundle}", ' * ("*folder" in header) + "3, " * ("int threads" in header)
    heap = f"{name}_model **model" in header
    model, body = "model" if heap else "&model", "\n".join(shown)
    lines.append(f"static {name}_model {'*' * heap}model; static {name}_error error;")
    (bundle.parent / "main.c").write_text(
        f'#include "c/{name}.h"\n#include <stdio.h>\nint main(void) {{\n'
        + "\n".join(lines)
        + f"""
        if ({name}_model_new({options}&model, &error)) return puts(error.message), 1;
        for (int turn = 0; turn < 2; turn++) {{
            if ({name}_model_run({model}, {", ".join(arguments)}, &error)) return puts(error.message), 1;
            {body}
        }}
        {name}_model_free({model});
        return 0;\n}}\n"""
    )
    return [bundle.parent / "main.c", *sorted(bundle.glob("*.c"))]


def _outputs(done):
    return [np.array(line.split(), float) for line in done.stdout.splitlines()]


def run_native(bundle, inputs, *compiler):
    run(*compiler, *write_main(bundle, inputs), "-lm", "-o", bundle.parent / "main")
    return _outputs(run(bundle.parent / "main"))


def run_webassembly(bundle, inputs):
    zig, module = (
        (sys.executable, "-m", "ziglang", "cc", "-target", "wasm32-wasi"),
        bundle.parent / "main.wasm",
    )
    run(*zig, "-std=c99", "-O2", *write_main(bundle, inputs, "/bundle"), "-o", module)
    return _outputs(run("node", "--experimental-wasi-unstable-preview1", "-e", NODE, module, bundle))
