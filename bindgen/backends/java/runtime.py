"""The runtime: plain Java sources, the same for every library but for its name, package and manager."""

import re
from collections.abc import Mapping
from functools import cache

from bindgen.templating import TEMPLATES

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


def declared_or_imported() -> set[str]:
    """The names that mean some other type in a file of the runtime."""
    pattern = re.compile(r"(?:class|record|interface|enum) ([A-Z]\w*)|^import [\w.]+\.(\w+);", re.MULTILINE)
    return {"".join(found) for _, _, text in _sources() for found in pattern.findall(text)}


def _filled(text: str, words: Mapping[str, str]) -> str:
    placeholders = "|".join(word if word.startswith("bindgen_") else rf"\b{word}\b" for word in words)
    return re.sub(placeholders, lambda found: words[found[0]], text)


def optional_class(package: str, stem: str, name: str) -> str:
    """A class of templates/java/optional/, which only some packages have, under the name that it has here."""
    text = (TEMPLATES / "java/optional" / f"{stem}.java").read_text(encoding="utf-8")
    return _filled(text, {"bindgen_package": package, stem: name})


def runtime_files(package: str, name: str, manager: str) -> dict[str, str]:
    """Every runtime source, by its path below the Maven project."""
    words = {"bindgen_package": package, "bindgen_name": name, "Manager": manager}
    return {
        source_path(package, _filled(relative, words), root): _filled(text, words)
        for root, relative, text in _sources()
    }
