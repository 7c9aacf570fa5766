"""What Python's class has and the library's does not is refused as missing, not as the user's mistake."""

from bindgen.compiler.script.library.declare import Unsupported, folds


def lacks(cls: type, original: type) -> None:
    for name in dir(original):
        if not name.startswith("_") and not hasattr(cls, name):
            _refuse(cls, name)


def _refuse(cls: type, name: str) -> None:
    @folds((cls, f".{name}"))
    def refuse(_: object) -> None:
        raise Unsupported(
            f"compiled code has no {cls.__name__}.{name}", "write it with what the manual lists"
        )
