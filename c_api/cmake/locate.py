"""Prints where each named wheel is installed, as a CMake list of folders and metadata files. Imports none."""

import sys
from importlib import metadata

for name in sys.argv[1:]:
    try:
        wheel = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        print("NOTFOUND;NOTFOUND", end=";")
    else:
        record = next(file for file in wheel.files or () if file.match("*.dist-info/METADATA"))
        print(wheel.locate_file(""), record.locate(), sep=";", end=";")
