"""What changed between two versions of a library, and whether callers of the old one survive it.

Both sides become an `Abi`, which is plain data, so a saved one and a header are compared alike.
"""

from bindgen.checks.diff.abi import Abi
from bindgen.checks.diff.compare import Change, compare
from bindgen.checks.diff.describe import describe

__all__ = ["Abi", "Change", "compare", "describe"]
