"""`logging` and `warnings.warn`. They write to the standard error, as they do until they are configured."""

import logging
import warnings
from typing import Any

from bindgen.compiler.script.library.declare import (
    IMPLEMENTATIONS,
    UNKNOWN,
    Call,
    Unsupported,
    folds,
    implements,
    snapshot,
    stands_for,
)
from bindgen.compiler.script.library.getters import itself
from bindgen.compiler.script.library.lacking import lacks
from bindgen.compiler.script.library.printing import print_error

_WARNED: set[str] = set()


@stands_for(logging.Logger)
class Logger:
    def __init__(self, name: str, least: int) -> None:
        self.name, self._least = name, least

    def _revived_(self) -> object:
        return logging.getLogger(self.name)

    def isEnabledFor(self, level: int) -> bool:
        return level >= self._least

    def log(self, level: int, msg: Any, *args: Any, **_: Any) -> None:
        if level >= self._least:
            print_error(str(msg) % args if args else msg)

    def debug(self, msg: Any, *args: Any, **_: Any) -> None:
        self.log(logging.DEBUG, msg, *args)

    def info(self, msg: Any, *args: Any, **_: Any) -> None:
        self.log(logging.INFO, msg, *args)

    def warning(self, msg: Any, *args: Any, **_: Any) -> None:
        self.log(logging.WARNING, msg, *args)

    def error(self, msg: Any, *args: Any, **_: Any) -> None:
        self.log(logging.ERROR, msg, *args)

    def critical(self, msg: Any, *args: Any, **_: Any) -> None:
        self.log(logging.CRITICAL, msg, *args)

    warn, exception = warning, error


lacks(Logger, logging.Logger)


@snapshot(logging.Logger, logging.RootLogger)
def _saved(live: logging.Logger) -> Logger:
    levels = range(logging.CRITICAL + 1)
    return Logger(live.name, next(filter(live.isEnabledFor, levels), len(levels)))


@folds(logging.getLogger)
def _named(name: Any = None) -> Call:
    if name is UNKNOWN:
        raise Unsupported("a logger's name is not a constant", "get it at the top of the module")
    return Call(itself, logging.getLogger(name))


def _of_root(method: Any) -> None:
    @implements(getattr(logging, method.__name__))
    def log(*args: Any, **_: Any) -> None:
        method(logging.root, *args)


for _method in (Logger.log, Logger.debug, Logger.info, Logger.warning, Logger.error, Logger.critical):
    _of_root(_method)
implements(logging.exception)(IMPLEMENTATIONS[logging.error][0])


@implements(warnings.warn)
def warn(message: Any, category: Any = UserWarning, stacklevel: int = 1) -> None:
    line = f"{(type(message) if isinstance(message, Warning) else category).__name__}: {message}"
    if line not in _WARNED:
        _WARNED.add(line)
        print_error(line)
