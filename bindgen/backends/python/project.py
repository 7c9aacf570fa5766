"""What surrounds the generated modules: `pyproject.toml` and the runtime."""

import re
from dataclasses import dataclass

from bindgen.backends.about import README, readme_file, toml
from bindgen.backends.python.naming import package_name
from bindgen.model.about import LICENSES, Author
from bindgen.model.api import Api
from bindgen.model.library import Library
from bindgen.model.words import pascal
from bindgen.templating import TEMPLATES, render

_PHASES = {"alpha": "a", "a": "a", "beta": "b", "b": "b", "rc": "rc", "dev": ".dev", "post": ".post"}


@dataclass(frozen=True, slots=True)
class _Project:
    about: dict[str, str]
    distribution: str
    version: str
    top: str
    tensors: bool


def package_folder(library: Library) -> str:
    return "src/" + package_name(library).replace(".", "/")


def error_name(library: Library) -> str:
    return f"{pascal(library.name)}Error"


def python_version(version: str) -> str:
    """The version in the form that Python's tools ask for: `1.0-rc.1` is `1.0rc1`, and `1.0-x` is `1.0+x`."""
    match = re.fullmatch(r"v?(\d+(?:\.\d+)*)?(.*)", version.lower(), re.DOTALL | re.ASCII)
    assert match
    release = ".".join(str(int(part)) for part in (match[1] or "0").split("."))
    rest = re.findall(r"[a-z]+|[0-9]+", match[2])
    if rest and rest[0] in _PHASES and not match[2].startswith("+"):
        release += _PHASES[rest.pop(0)] + (str(int(rest.pop(0))) if rest and rest[0].isdigit() else "0")
    return f"{release}+{'.'.join(part.lstrip('0') or '0' for part in rest)}" if rest else release


def _author(author: Author) -> str:
    email = f", email = {toml(author.email)}" if author.email else ""
    return f"{{ name = {toml(author.name)}{email} }}"


def _about(library: Library) -> dict[str, str]:
    about = library.about
    keys: dict[str, str | list[str]] = {
        "description": about.description or f"Python bindings for the C library {library.name}",
        "readme": README if about.readme else "",
        "license": about.license,
        "license-files": [f"{LICENSES}/*"] if about.files else [],
        "urls.Homepage": about.homepage,
        "urls.Repository": about.repository,
    }
    authors = {"authors": f"[{', '.join(map(_author, about.authors))}]"} if about.authors else {}
    return {key: toml(value) for key, value in keys.items() if value} | authors


def project_files(api: Api) -> dict[str, str]:
    library, tensors = api.library, bool(api.tensors)
    package, folder = package_name(library), package_folder(library)
    names = library.names
    distribution = re.sub(r"[._-]+", "-", names.python_distribution or names.python_package).strip("-")
    version, top = python_version(library.version), package.partition(".")[0]
    project = _Project(_about(library), distribution, version, top, tensors)
    files = {"pyproject.toml": render("python/pyproject.toml.j2", project=project), f"{folder}/py.typed": ""}
    files |= library.about.files | readme_file(library)
    wanted = {"tensors.py": tensors, "data.py": bool(library.data)}
    for path in sorted((TEMPLATES / "python/runtime").glob("*.py")):
        if not wanted.get(path.name, True):
            continue
        text = re.sub(r"\bManager\b", library.manager, path.read_text("utf-8"))
        text = text.replace("BindgenPackageError", error_name(library))
        files[f"{folder}/_runtime/{path.name}"] = text.replace("BINDGEN_PACKAGE", library.name.upper())
    return files
