"""Imports the user's module, as `python file.py` would run it."""

import importlib
import linecache
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from bindgen.model.problems import BindgenError, Location, Problem


@contextmanager
def imported(path: Path) -> Iterator[ModuleType]:
    """Afterwards the interpreter forgets it, and the modules beside it, so that an edit is seen next time."""
    if not path.is_file():
        raise BindgenError(Problem("there is no such file", "check the path", Location(str(path))))
    file = path.resolve()
    known, before = set(sys.modules), (sys.path[:], sys.argv, sys.dont_write_bytecode)
    sys.path.insert(0, str(file.parent))
    sys.argv, sys.dont_write_bytecode = [str(path)], True
    importlib.invalidate_caches()
    linecache.checkcache()
    try:
        yield _executed(path, file)
    finally:
        for name in sorted(set(sys.modules) - known, reverse=True):
            if _is_beside(name, file):
                del sys.modules[name]
        sys.path[:], sys.argv, sys.dont_write_bytecode = before


def _is_beside(name: str, file: Path) -> bool:
    top = name.partition(".")[0]
    spec = getattr(sys.modules.get(top), "__spec__", None)
    places = [getattr(spec, "origin", None), *(getattr(spec, "submodule_search_locations", None) or ())]
    return any(place and Path(place).parent == file.parent for place in places)


def _executed(path: Path, file: Path) -> ModuleType:
    name = file.stem.replace(".", "_")
    while name in sys.modules or name in sys.stdlib_module_names:
        name += "_"
    loader = SourceFileLoader(name, str(file))
    spec = spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    try:
        exec(loader.source_to_code(loader.get_data(str(file)), str(file)), vars(module))
    except (BindgenError, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise BindgenError(_problem(error, path, file)) from None
    return module


def _problem(error: BaseException, path: Path, file: Path) -> Problem:
    """It is placed at the last line of the user's own that ran."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    text = str(error)
    if isinstance(error, SyntaxError):
        places, text = [*places, (error.filename or "", error.lineno)], error.msg
    location = Location(str(path))
    for name, line in places:
        if Path(name).is_relative_to(file.parent) and "site-packages" not in Path(name).parts:
            location = Location(str(path if name == str(file) else name), line or 0)
    if isinstance(error, SystemExit):
        fix = 'move what runs as a program under `if __name__ == "__main__":`'
        return Problem(f"the module exited while it was imported, with {error.code!r}", fix, location)
    cause = f"importing the module raised {type(error).__name__}{text and ': '}{text}"
    if re.search("null bytes|'utf-8' codec can't decode", text) and type(error) in (SyntaxError, ValueError):
        return Problem(cause, "save the file as UTF-8", location)
    return Problem(cause, f"mend it, so that `python {path.name}` runs", location)


def exports_of(module: ModuleType, names: Sequence[str], path: Path) -> dict[str, object]:
    members = vars(module)
    own = [name for name, value in members.items() if getattr(value, "__module__", None) == module.__name__]
    public = [name for name in own if not name.startswith("_")]
    if not names:
        fix = f"name what to compile, as in {path.name}:{','.join(public[-3:]) or 'predict'}"
        raise BindgenError(Problem("no entry is given", fix, Location(str(path))))
    for name in names:
        if name not in members:
            close = get_close_matches(name, list(members), n=1)
            fix = f"did you mean `{close[0]}`?" if close else f"it has {', '.join(public) or 'no functions'}"
            raise BindgenError(Problem(f"the module has no `{name}`", fix, Location(str(path))))
    return {name: members[name] for name in names}
