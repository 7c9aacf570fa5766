"""Why code cannot be compiled, or cannot go on."""

from bindgen.compiler.script.library.declare import Unsupported
from bindgen.model.problems import BindgenError


class Mismatch(Unsupported):
    """CPython would raise `raises` here. It is refused, unless the value might be of a type that serves."""

    def __init__(self, cause: str, raises: type[Exception] = TypeError, fix: str = "") -> None:
        super().__init__(cause, fix or f"mend it: CPython would raise {raises.__name__} here")
        # With a fix of its own, it may be only compiled code that cannot do it.
        self.raises, self.certain = raises, not fix


class Unbound(Unsupported):
    """A global name that has no value yet."""


class Undefined(BindgenError):
    """The code uses a global name that has no value yet, so it may compile later."""


class Unreachable(Exception):
    """What is being compiled never runs."""
