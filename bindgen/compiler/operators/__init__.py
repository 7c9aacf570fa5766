"""ONNX's operators in terms of the IR, one family a file. Importing a family registers it."""

import pkgutil
from importlib import import_module

for _family in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_family.name}")
