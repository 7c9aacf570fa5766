"""One package from the modules of each target: the first's are in their places, and hidden by the others'."""

import re
from collections.abc import Mapping

from bindgen.backends.variants import grouped
from bindgen.model.library import Library
from bindgen.model.platforms import Platform
from bindgen.templating import render


def merged(library: Library, modules: Mapping[Platform, Mapping[str, str]]) -> dict[str, str]:
    base = next(iter(modules.values()))
    files, folders = dict(base), dict[Platform, str]()
    for own, platforms in grouped(
        {platform: _differing(each, base) for platform, each in modules.items()}
    ).items():
        folder = platforms[0].identifier if own else ""
        files |= {f"_platforms/{folder}/{name}": text for name, text in own}
        folders |= dict.fromkeys(platforms, folder)
    listed = {platform.name: folders[platform] for platform in modules}
    files["_platform.py"] = render("python/_platform.py.j2", name=library.name, folders=listed)
    first = "from . import _platform  # noqa: F401\n\n# isort: split\n"
    files["__init__.py"] = re.sub(r"^(?=from \.)", first, base["__init__.py"], count=1, flags=re.MULTILINE)
    return files


def _differing(own: Mapping[str, str], base: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """The modules that differ. A subpackage is found as a whole, so it comes whole."""
    assert own["__init__.py"] == base["__init__.py"], "every target has the same names"
    code = {name: text for name, text in own.items() if name.endswith(".py")}
    tops = {name.partition("/")[0] for name, text in code.items() if base.get(name) != text}
    return tuple((name, text) for name, text in code.items() if name.partition("/")[0] in tops)
