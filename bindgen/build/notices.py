"""The licence texts of a package."""

import shutil
from pathlib import Path

from bindgen.build.job import Job
from bindgen.model.about import LICENSES


def add_notices(job: Job) -> tuple[Path, ...]:
    """Puts the notices that the native build left beside those that the contract names."""
    folder = job.folder / LICENSES
    notices = {file.name: file for each in job.natives.values() for file in each.notices}
    if notices:
        folder.mkdir(exist_ok=True)
    return tuple(shutil.copyfile(file, folder / file.name) for file in notices.values())


def license_texts(project: Path) -> dict[str, bytes]:
    """Every text that a project has by now, an overlay's too, by its path below the folder for them."""
    files = filter(Path.is_file, sorted((project / LICENSES).rglob("*")))
    return {file.relative_to(project / LICENSES).as_posix(): file.read_bytes() for file in files}
