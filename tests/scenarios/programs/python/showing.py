"""Values in the table's notation."""

import dataclasses
from array import array


def shown(value):
    if value is None:
        return "none"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        return f"{value:.2f}"
    if dataclasses.is_dataclass(value):
        value = dataclasses.astuple(value)
    return (
        ",".join(map(shown, value)) if isinstance(value, list | tuple | bytes | bytearray | array) else value
    )


def show(name, *values):
    print(f"{name}={'|'.join(map(shown, values))}")
