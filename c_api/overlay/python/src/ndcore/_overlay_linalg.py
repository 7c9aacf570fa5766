"""What the standard's `linalg` has beside the generated functions."""

from ._forms import matrix_norm, tensordot

__all__ = ["matrix_norm", "tensordot"]
