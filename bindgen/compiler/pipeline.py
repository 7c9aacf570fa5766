"""The compiler's stages, in order."""

from pathlib import Path

from bindgen.compiler.emit.bundle import bundle_files, describe
from bindgen.compiler.frontends import graph, onnx
from bindgen.compiler.passes import optimise


def compile_file(path: Path, name: str, shapes: onnx.Shapes, portable: bool) -> dict[str, str | bytes]:
    """The bundle's files by their names. Nothing is written."""
    program = (graph.read if graph.is_safetensors(path) else onnx.read)(path, shapes)
    optimise(program)
    return bundle_files(describe(program, name, portable))
