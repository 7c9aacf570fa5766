"""Java's raw layer: the whole header under its C names, with the runtime that it stands on."""

from bindgen.backends.java.raw.files import raw_files

__all__ = ["raw_files"]
