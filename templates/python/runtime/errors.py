"""Exceptions, and where those go that have no caller."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence

# With this set, handles remember where they were made and closed.
DEBUG = os.environ.get("BINDGEN_PACKAGE_DEBUG", "0") not in ("", "0")

handler: Callable[[BaseException], object] | None = None


class BindgenPackageError(Exception):
    """A failure that the library reported, with its `code`, its `message` and the C `function`.

    Some libraries also give their own `type_name` for it, and the source `file` and `line` where it arose.
    """

    type_name: str | None = None
    file: str | None = None
    line: int | None = None

    def __init__(self, function: str, code: int, message: str) -> None:
        Exception.__init__(self, function, code, message)  # Another base may read its arguments otherwise.
        self.function = function
        self.code = code
        self.message = message

    def __str__(self) -> str:
        where = f" ({self.function} gave {self.code})" if self.function else ""
        if self.file:
            where = f" ({self.file}:{self.line or 0})"
        return (self.message or "the call failed") + where


class HandleError(RuntimeError):
    """A handle or manager cannot be used in this way, by this thread, now. C was not called."""


class ClosedError(HandleError, ValueError):
    """A handle or manager was used after it was closed or consumed, or after its borrow ended."""


def failure(
    function: str,
    code: int,
    message: str = "",
    kinds: Mapping[int, type[BindgenPackageError]] | None = None,
    details: tuple[str, str, int] | None = None,
) -> BindgenPackageError:
    error = (kinds or {}).get(code, BindgenPackageError)(function, code, message)
    if details:
        error.type_name, error.file, error.line = details[0] or None, details[1] or None, details[2] or None
    return error


def unexpected(what: str) -> BindgenPackageError:
    """For a value that the contract rules out."""
    return BindgenPackageError("", 0, f"the library gave {what}")


def joined(*pieces: object) -> str:
    return "".join(map(str, pieces))


def deprecated(name: str, advice: str) -> None:
    warnings.warn(f"{name} is deprecated{advice and ': '}{advice}", DeprecationWarning, stacklevel=3)


def report(errors: Sequence[BaseException]) -> None:
    """Hands failures that have no caller to the handler, or else logs them."""
    for error in errors:
        try:
            if handler is None:
                _log(error)
            else:
                handler(error)
        except Exception as second:
            _log(second)


def _log(error: BaseException) -> None:
    import logging  # Slow to import, and seldom needed.

    logging.getLogger(__name__.rpartition("._runtime")[0]).error("a failure had no caller", exc_info=error)


def raise_first(errors: Sequence[BaseException]) -> None:
    """Raises the first, with the others as its notes."""
    for later in errors[1:]:
        errors[0].add_note(f"Also: {type(later).__name__}: {later}")
    if errors:
        raise errors[0]
