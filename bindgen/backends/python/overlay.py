"""What a library's overlay adds to its package, learnt by reading its source and not by running it."""

import ast
from pathlib import Path

from bindgen.backends.python.project import package_folder
from bindgen.model.api import Api
from bindgen.model.problems import BindgenError, Location, Problem


class Overlay:
    """`classes` are those that `_classes.py` defines, each in place of the generated one of its name.

    `error_bases` are the names that `_error_bases.py` assigns, each a second base for the error of that name.
    """

    def __init__(self, api: Api) -> None:
        self._folder = api.overlay and api.overlay / "python" / package_folder(api.library)
        statements = self._statements("_classes") or []
        self.classes = {each.name for each in statements if isinstance(each, ast.ClassDef)}
        assigned = [each for each in self._statements("_error_bases") or () if isinstance(each, ast.Assign)]
        self.error_bases = {
            name.id for each in assigned for name in each.targets if isinstance(name, ast.Name)
        }

    def exports(self, module: str) -> list[str] | None:
        """A module's `__all__`: empty unless that is a plain list of names, and None with no such module."""
        statements = self._statements(module)
        for each in statements or ():
            match each:
                case ast.Assign([ast.Name("__all__")], ast.List(items) | ast.Tuple(items)):
                    names = [item.value for item in items if isinstance(item, ast.Constant)]
                    return [str(name) for name in names] if len(names) == len(items) else []
        return None if statements is None else []

    def _statements(self, module: str) -> list[ast.stmt] | None:
        path: Path | None = self._folder and self._folder / f"{module}.py"
        if not path or not path.is_file():
            return None
        try:
            return ast.parse(path.read_bytes()).body
        except (SyntaxError, ValueError, OSError) as error:
            where = Location(str(path), getattr(error, "lineno", None) or 0)
            cause = f"this overlay file cannot be read as Python: {getattr(error, 'msg', error)}"
            raise BindgenError(Problem(cause, "correct it", where)) from None
