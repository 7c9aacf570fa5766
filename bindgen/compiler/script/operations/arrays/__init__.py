"""NumPy's arrays and scalars. Which dtype an operation gives is asked of NumPy itself."""

from bindgen.compiler.script.operations.arrays import (
    arranging,
    attributes,
    indexing,
    making,
    reductions,
    ufuncs,
)

__all__ = ["arranging", "attributes", "indexing", "making", "reductions", "ufuncs"]
