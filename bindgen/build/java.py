"""Builds the Java jar, with the native libraries inside."""

from pathlib import Path

from bindgen.build.jdk import FFM_JDK, JDK
from bindgen.build.job import Built, Job
from bindgen.build.maven import MAVEN, artifacts, maven
from bindgen.build.notices import add_notices
from bindgen.model.library import Library
from bindgen.model.platforms import Platform, host

TOOLS = (JDK, FFM_JDK, MAVEN)


def native_folder(package: str, platform: Platform | None = None) -> Path:
    """Where a jar keeps a platform's libraries, or this one's."""
    return Path(*package.split("."), "native", (platform or host()).name)


def data_folder(library: Library) -> str:
    return Path("src/main/resources", *library.names.java_package.split("."), "data").as_posix()


def build(job: Job) -> Built:
    names = job.library.names
    added = add_notices(job)
    for platform, natives in job.natives.items():
        added += natives.copy_to(
            job.folder / "src/main/resources" / native_folder(names.java_package, platform)
        )
    maven(job.folder, "install" if job.install else "package")
    notes = []
    if FFM_JDK.find() is None:
        notes.append(f"the jar is JNA-only, as {FFM_JDK.name} was not found; for FFM, {FFM_JDK.fix}")
    if job.install:
        coordinates = f"{names.java_group}:{names.java_artifact}:{job.library.version}"
        notes.append(f"installed {coordinates} in the local Maven repository")
    main, *rest = artifacts(job.folder, names.java_artifact, job.library.version)
    classified = [
        main.with_stem(f"{main.stem}-{each.name}") for each in job.natives if job.library.classifiers
    ]
    return Built((main, *rest, *classified), added, tuple(notes))
