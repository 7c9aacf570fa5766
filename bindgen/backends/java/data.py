"""The library's data files, as resources of the jar."""

import hashlib

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.runtime import source_path
from bindgen.model.library import Library
from bindgen.templating import render


def data_files(library: Library) -> dict[str, str | bytes]:
    """The digest is worked out here, so that a program that has extracted them need not read them again."""
    if not library.data:
        return {}
    package = library.names.java_package
    contents = {path.name: path.read_bytes() for path in library.data}
    digest = hashlib.sha256()
    for name, content in contents.items():
        digest.update(f"{name}/{len(content)}/".encode())
        digest.update(content)
    source = render(
        "java/safe/BindgenData.java.j2",
        package=package,
        digest=digest.hexdigest()[:32],
        names=[string_literal(name) for name in contents],
        sizes=[len(content) for content in contents.values()],
    )
    files: dict[str, str | bytes] = {source_path(package, "internal/BindgenData.java"): source}
    for name, content in contents.items():
        files[source_path(package, f"data/{name}", "src/main/resources")] = content
    return files
