"""Builds the wheels: one a platform, if there are native libraries. It needs no tool and no network."""

import base64
import csv
import hashlib
import io
import sys
import tomllib
import zipfile
from pathlib import Path

from bindgen.backends.python.naming import package_name
from bindgen.backends.python.project import package_folder
from bindgen.build.job import Built, Job
from bindgen.build.notices import add_notices, license_texts
from bindgen.build.tools import Tool
from bindgen.build.wheel_metadata import metadata
from bindgen.build.wheel_tags import platform_tag
from bindgen.model.about import LICENSES
from bindgen.model.library import Library

TOOLS: tuple[Tool, ...] = (Tool("Python", "write the wheel", "install it", lambda: Path(sys.executable)),)

# The earliest time that a zip file can hold.
_TIME = (1980, 1, 1, 0, 0, 0)


def data_folder(library: Library) -> str:
    return Path(package_folder(library), "data").as_posix()


def build(job: Job) -> Built:
    home, notices = job.folder / package_folder(job.library) / "native", add_notices(job)
    copies = {platform: natives.copy_to(home / platform.name) for platform, natives in job.natives.items()}
    added = {file for files in copies.values() for file in files}
    wheels = [
        _wheel(
            job,
            platform_tag(platform, job.natives[platform], portable=bool(job.library.targets)),
            added - set(own),
        )
        for platform, own in copies.items()
        if added
    ]
    package, wanted = package_name(job.library), job.library.names.python_package
    notes = [] if package == wanted else [f"Python has a use for the name {wanted}, so import {package}"]
    return Built(tuple(wheels or [_wheel(job, "any", set())]), (*sorted(added), *notices), tuple(notes))


def _wheel(job: Job, platform: str, left_out: set[Path]) -> Path:
    texts = license_texts(job.folder)
    project = tomllib.loads((job.folder / "pyproject.toml").read_text("utf-8"))["project"]
    stem = f"{project['name'].replace('-', '_').lower()}-{project['version']}"
    tag = f"py3-none-{platform}"

    source = job.folder / "src"
    paths = sorted(path for path in source.rglob("*") if path.is_file() and path not in left_out)
    files = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    files[f"{stem}.dist-info/METADATA"] = metadata(project, job.library.about, texts)
    files |= {f"{stem}.dist-info/licenses/{LICENSES}/{name}": text for name, text in texts.items()}
    files[f"{stem}.dist-info/WHEEL"] = _headers(
        "Wheel-Version: 1.0",
        "Generator: bindgen",
        f"Root-Is-Purelib: {str(platform == 'any').lower()}",
        f"Tag: {tag}",
    )
    files[f"{stem}.dist-info/RECORD"] = _record(files, f"{stem}.dist-info/RECORD")

    wheel = job.folder / f"{stem}-{tag}.whl"
    # Weights hardly compress, and trying takes seconds.
    data = Path(data_folder(job.library)).relative_to("src")
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, _TIME)
            entry.external_attr = 0o100644 << 16
            archive.writestr(
                entry, content, zipfile.ZIP_STORED if Path(name).parent == data else zipfile.ZIP_DEFLATED
            )
    return wheel


def _headers(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow((name, f"sha256={digest}", len(content)))
    rows.writerow((own_name, "", ""))
    return text.getvalue().encode()
