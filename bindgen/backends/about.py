"""The package's description, licence and authors, as a POM and a TOML file spell them."""

import json
import re
from dataclasses import dataclass
from html import escape

from bindgen.model.library import Library
from bindgen.templating import render

README = "README.md"


@dataclass(frozen=True, slots=True)
class _License:
    name: str
    url: str


def toml(value: str | list[str]) -> str:
    """JSON's strings are TOML's too, unless they escape half of a surrogate pair."""
    return json.dumps(value, ensure_ascii=False)


def readme_file(library: Library) -> dict[str, str]:
    return {README: library.about.readme} if library.about.readme else {}


def _pom_text(text: str) -> str:
    """Maven would take `${` for a property, and has no escape for it but another property."""
    return escape(text, quote=False).replace("${", "${dollar}{")


def _licenses(expression: str) -> list[_License]:
    """Several licences in a POM are a choice, so an expression that is more than a choice stays whole."""
    names = [expression] if re.search(r"\(| AND ", expression) else filter(None, expression.split(" OR "))
    listed = re.compile(r"(?!LicenseRef-)[\w.-]+")
    return [
        _License(name, f"https://spdx.org/licenses/{name}.html" if listed.fullmatch(name) else "")
        for name in names
    ]


def pom_about(library: Library, language: str) -> str:
    """The POM's elements from `description` to `properties`."""
    about = library.about
    return render(
        "maven/about.xml.j2",
        about=about,
        description=about.description or f"{language} bindings for the C library {library.name}.",
        licenses=_licenses(about.license),
        text=_pom_text,
        dollar="${"
        in " ".join(map(str, (about.description, about.homepage, about.repository, *about.authors))),
        java=language != "Scala",
    ).rstrip("\n")
