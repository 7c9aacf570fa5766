"""Finding the shared library and its shim, and the symbols in them."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .cdata import backend
from .host import PLATFORM
from .version import complaint

_WINDOWS = sys.platform == "win32"
_PREFIX, _SUFFIX = {"darwin": ("lib", ".dylib"), "win32": ("", ".dll")}.get(sys.platform, ("lib", ".so"))
# LOAD_WITH_ALTERED_SEARCH_PATH: a DLL finds those that it needs in its own folder.
_BESIDE_IT = 8
_ADDRESS = backend.new_pointer_type(backend.new_void_type())


class MissingSymbolError(LookupError):
    """The header declares something that the library does not export."""


class Loader:
    """Loads `library`, a name or a file name, when its first symbol is wanted.

    A header whose functions are all inline is `header_only`: its shim may be all that there is.
    """

    def __init__(
        self,
        library: str,
        variable: str,
        shim: str | None = None,
        *,
        header_only: bool = False,
        folders: tuple[str, ...] = (),
    ) -> None:
        self.init: Callable[[], object] | None = None
        self.version: tuple[str, str, int, tuple[int, ...]] | None = None
        self._library = library
        self._variable = variable
        self._shim = shim
        self._header_only = header_only
        self._folders = folders
        self._lock = threading.RLock()
        self._loaded: dict[str, tuple[str, Any]] = {}
        self._dependencies: list[Any] = []

    def address(self, symbol: str, *, shimmed: bool = False) -> Any:
        """The symbol as a `void *`. Other threads wait here until `init` has returned."""
        with self._lock:
            if self._library not in self._loaded:
                self._load(self._library)
                try:
                    self._check_version()
                    if self.init:
                        self.init()
                except BaseException:
                    self._dependencies.append(self._loaded.pop(self._library))
                    raise
            name = self._shim if shimmed and self._shim else self._library
            if _WINDOWS and symbol == "free":
                # Elsewhere a library also gives the symbols of the C library that it uses.
                name = "ucrtbase.dll"
                self._loaded.setdefault(name, (name, self._open(name)))
            if name not in self._loaded:
                self._load(name)
            place, library = self._loaded[name]
        try:
            return library.load_function(_ADDRESS, symbol)
        except AttributeError:
            raise MissingSymbolError(f"{place} does not export {symbol}") from None

    def _check_version(self) -> None:
        file, library = self._loaded[self._library]
        if self.version and (found := complaint(file, library, *self.version)):
            raise OSError(f"{found}. Install a newer one, or set {self._variable} to one.")

    def _open(self, file: str) -> Any:
        if sys.platform == "win32":
            return backend.load_library(file, _BESIDE_IT if Path(file).is_absolute() else 0)
        # A shim that was not linked against the library finds its symbols among the global ones.
        scope = os.RTLD_GLOBAL if self._shim else os.RTLD_LOCAL
        return backend.load_library(file, os.RTLD_LAZY | os.RTLD_NODELETE | scope)

    def _load(self, name: str) -> None:
        tried = []
        for *dependencies, place in self._places(name):
            try:
                self._dependencies += [self._open(each) for each in dependencies]
                self._loaded[name] = place, self._open(place)
            except OSError as error:
                tried.append(f"\n  {error}")
            else:
                return
        if name != self._shim and self._header_only:
            self._loaded[name] = name, None
            return
        if name == self._shim:
            fix = f"build it with `bindgen package`, or from native/{name}.c into {self._variable}"
        else:
            fix = f"install it, or set {self._variable} to its file or folder"
        raise OSError(f"cannot load the library {name}; {fix}. Tried:{''.join(tried)}")

    def _places(self, name: str) -> Iterator[list[str]]:
        """Each way to load it, as files that end with the library itself."""
        file = name if _SUFFIX in name else f"{_PREFIX}{name}{_SUFFIX}"
        if value := os.environ.get(self._variable):
            named = Path(value).absolute()
            if named.is_dir() or name == self._shim:
                folder = named if named.is_dir() else named.parent
                yield [str(folder / file)]
                others = {".so": f"{file}.*", ".dylib": f"{Path(file).stem}.*.dylib", ".dll": f"lib{file}"}
                yield from ([str(each)] for each in sorted(folder.glob(others[_SUFFIX]), reverse=True))
            else:
                yield [str(named)]
        yield self._bundled(name, file)
        yield from ([str(Path(each, file))] for each in self._folders)
        yield [file]
        if file != name:
            from ctypes.util import find_library  # Slow to import, and seldom needed.

            if soname := find_library(name):
                yield [soname]

    def _bundled(self, name: str, file: str) -> list[str]:
        folder = Path(__file__).parent.parent / "native" / PLATFORM
        index = folder / "index"
        listed = index.read_text("utf-8").splitlines() if index.is_file() and name != self._shim else []
        files = [each for each in listed if each != f"{_PREFIX}{self._shim}{_SUFFIX}"]
        return [str(folder / each) for each in files or [file]]
