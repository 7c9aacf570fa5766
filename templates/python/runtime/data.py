"""The files that travel inside the package."""

import os
from pathlib import Path

from .cdata import ffi
from .memory import address_of

_PATH = ffi.new("char[]", os.fsencode(Path(__file__).absolute().parent.parent / "data"))

# The path of their folder, as a C string.
FOLDER = address_of(_PATH)
