"""The runtime: plain Java sources, the same for every library but for its name and package."""

import re
from functools import cache

from bindgen.templating import TEMPLATES

_PLACEHOLDERS = re.compile("bindgen_package|bindgen_name")

# Each folder of templates/java/, and the source root that it fills. Maven compiles java22 for Java 22.
_ROOTS = {"runtime": "src/main/java", "runtime22": "src/main/java22"}


def source_path(package: str, relative: str, root: str = "src/main/java") -> str:
    """Where a file such as `raw/C.java` belongs in the Maven project."""
    return f"{root}/{package.replace('.', '/')}/{relative}"


@cache
def _sources() -> list[tuple[str, str, str]]:
    found = []
    for name, root in _ROOTS.items():
        folder = TEMPLATES / "java" / name
        for path in sorted(folder.rglob("*.java")):
            found.append((root, path.relative_to(folder).as_posix(), path.read_text(encoding="utf-8")))
    return found


def runtime_files(package: str, name: str) -> dict[str, str]:
    """Every runtime source, by its path below the Maven project."""
    filled = {"bindgen_package": package, "bindgen_name": name}
    return {
        source_path(package, relative, root): _PLACEHOLDERS.sub(lambda found: filled[found[0]], text)
        for root, relative, text in _sources()
    }
