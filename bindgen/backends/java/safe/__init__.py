"""Java's safe layer: what the contract explains. `surface` has its names and types."""

from bindgen.backends.java.safe.files import safe_files

__all__ = ["safe_files"]
