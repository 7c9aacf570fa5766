"""The class that extracts the library's data files, which the pipeline puts among the jar's resources."""

import hashlib

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.runtime import source_path
from bindgen.model.library import Library
from bindgen.templating import render


def data_files(library: Library) -> dict[str, str]:
    """The digest is worked out here, so that a program that has extracted them need not read them again."""
    if not library.data:
        return {}
    package = library.names.java_package
    digest = hashlib.sha256()
    for path in library.data:
        with path.open("rb") as file:
            digest.update(path.name.encode() + b"/" + hashlib.file_digest(file, "sha256").digest())
    source = render(
        "java/safe/BindgenData.java.j2",
        package=package,
        digest=digest.hexdigest()[:32],
        names=[string_literal(path.name) for path in library.data],
        sizes=[path.stat().st_size for path in library.data],
    )
    return {source_path(package, "internal/BindgenData.java"): source}
