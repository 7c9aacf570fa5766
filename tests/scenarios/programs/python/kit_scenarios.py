"""The kit scenarios. Importing each module runs its own, in the table's order."""

from importlib import import_module

for module in ("kit_values", "kit_handles", "kit_memory"):
    import_module(module)
