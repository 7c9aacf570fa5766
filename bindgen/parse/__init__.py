"""Headers to the C model. No other package imports clang."""

from bindgen.parse.reader import libclang_version, parse

__all__ = ["libclang_version", "parse"]
