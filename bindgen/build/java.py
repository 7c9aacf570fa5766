"""Builds the Java jar, with the native libraries inside."""

from dataclasses import replace
from pathlib import Path

from bindgen.build.jdk import FFM_JDK, JDK
from bindgen.build.job import Built, Job, host_platform
from bindgen.build.maven import MAVEN, artifacts, maven
from bindgen.build.notices import add_notices
from bindgen.model.library import Library

TOOLS = (JDK, FFM_JDK, MAVEN)


def native_folder(package: str) -> Path:
    """Where a jar keeps this platform's libraries."""
    return Path(*package.split("."), "native", host_platform())


def data_folder(library: Library) -> str:
    return Path("src/main/resources", *library.names.java_package.split("."), "data").as_posix()


def build(job: Job) -> Built:
    names = job.library.names
    folder = job.folder / "src/main/resources" / native_folder(names.java_package)
    added = replace(job.natives, notices=()).copy_to(folder) + add_notices(job)
    maven(job.folder, "install" if job.install else "package")
    notes = []
    if FFM_JDK.find() is None:
        notes.append(f"the jar is JNA-only, as {FFM_JDK.name} was not found; for FFM, {FFM_JDK.fix}")
    if job.install:
        coordinates = f"{names.java_group}:{names.java_artifact}:{job.library.version}"
        notes.append(f"installed {coordinates} in the local Maven repository")
    return Built(artifacts(job.folder, names.java_artifact, job.library.version), added, tuple(notes))
