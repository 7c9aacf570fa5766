"""Compiling C."""

from bindgen.build.tools import c_compiler
from tests.support.process import run


def shared_library(output, *sources, flags=()):
    """Compiles `sources` into `output`, such as `libfoo.so`, which is also its soname."""
    output.parent.mkdir(parents=True, exist_ok=True)
    shared = ("-shared", "-fPIC", "-pthread", f"-Wl,-soname,{output.name}")
    run(*c_compiler(), "-O1", "-g", *shared, "-o", output, *sources, *flags)
    return output


def c_output(folder, source, flags=()):
    """What this C program prints: the compiler as an oracle."""
    (folder / "oracle.c").write_text(source, "utf-8")
    run(*c_compiler(), "-o", folder / "oracle", folder / "oracle.c", *flags)
    return run(folder / "oracle").stdout
