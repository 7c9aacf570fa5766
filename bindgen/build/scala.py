"""Builds a Scala jar for 2.13 and one for 3. Maven fetches the compilers."""

from bindgen.backends.scala.project import SCALAS, artifact
from bindgen.build.jdk import JDK
from bindgen.build.job import Built, Job
from bindgen.build.maven import MAVEN, artifacts, maven

TOOLS = (JDK, MAVEN)


def build(job: Job) -> Built:
    library = job.library
    # Java's module lets the others find its jar without installing it. The list leaves out their aggregator.
    modules = ",".join(["../java", *(scala.binary for scala in SCALAS)])
    maven(job.folder, "--projects", modules, "install" if job.install else "package")
    names = {scala.binary: artifact(library, scala) for scala in SCALAS}
    files = (each for at, name in names.items() for each in artifacts(job.folder / at, name, library.version))
    notes = (
        f"installed {library.names.java_group}:{name}:{library.version} in the local Maven repository"
        for name in names.values()
        if job.install
    )
    return Built(tuple(files), notes=tuple(notes))
