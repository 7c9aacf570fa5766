"""A wheel's METADATA."""

from collections.abc import Iterable, Mapping
from email.headerregistry import Address
from typing import Any

from bindgen.model.about import LICENSES, About


def metadata(project: Mapping[str, Any], about: About, texts: Iterable[str]) -> bytes:
    """`project` is that table of pyproject.toml, and `texts` are the files in its folder of licences."""
    addresses = (Address(each.name, *each.email.split("@")) for each in about.authors if each.email)
    fields = [
        ("Metadata-Version", "2.4"),
        ("Name", project["name"]),
        ("Version", project["version"]),
        ("Summary", project["description"]),
        *(("Project-URL", f"{label}, {url}") for label, url in project.get("urls", {}).items()),
        ("Author", ", ".join(each.name for each in about.authors if not each.email)),
        ("Author-email", ", ".join(map(str, addresses))),
        ("License-Expression", about.license),
        *(("License-File", f"{LICENSES}/{name}") for name in texts),
        ("Requires-Python", project["requires-python"]),
        *(("Requires-Dist", each) for each in project["dependencies"]),
        ("Description-Content-Type", "text/markdown" if about.readme else ""),
    ]
    head = "".join(f"{name}: {value}\n" for name, value in fields if value)
    return (f"{head}\n{about.readme}" if about.readme else head).encode()
