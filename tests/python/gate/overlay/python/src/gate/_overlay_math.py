from . import _math_functions

__all__ = ["twice"]


def twice(x: int | str) -> int:
    return _math_functions.twice(int(x))
