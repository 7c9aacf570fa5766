"""Headers to the C model. No other package imports clang."""

from bindgen.parse.reader import libclang_version, parse
from bindgen.parse.targets import parse_targets

__all__ = ["libclang_version", "parse", "parse_targets"]
