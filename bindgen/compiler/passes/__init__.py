"""The passes over a whole program, in order. Shapes, constants and layouts were settled as it was built."""

from bindgen.compiler.ir.statements import Program
from bindgen.compiler.passes.dead_code import remove_dead_code
from bindgen.compiler.passes.epilogues import fuse_epilogues
from bindgen.compiler.passes.fusion import fuse_maps
from bindgen.compiler.passes.packing import pack_weights


def optimise(program: Program) -> None:
    for each in (remove_dead_code, fuse_maps, remove_dead_code, fuse_epilogues, pack_weights):
        each(program)
