"""NumPy's functions that are made of others."""

from bindgen.compiler.script.library.arrays import arranging, basics, numerics, searching, signals

__all__ = ["arranging", "basics", "numerics", "searching", "signals"]
