"""Builds the Clojure jar, which holds sources, as is usual there."""

import shutil
import zipfile
from pathlib import Path

from bindgen.backends.clojure.project import artifact
from bindgen.backends.java.project import PLUGIN_VERSIONS
from bindgen.build.jdk import JDK
from bindgen.build.job import Built, Job
from bindgen.build.maven import MAVEN, maven
from bindgen.build.notices import license_texts

TOOLS = (JDK, MAVEN)

# A fixed time stamp, so that the same sources give the same jar.
_TIME = (2000, 1, 1, 0, 0, 0)


def build(job: Job) -> Built:
    library, source = job.library, job.folder / "src"
    group, name = library.names.java_group, artifact(library)
    pom = Path(shutil.copyfile(job.folder / "pom.xml", job.folder / f"{name}-{library.version}.pom"))
    jar = pom.with_suffix(".jar")
    entries = {
        "META-INF/MANIFEST.MF": b"Manifest-Version: 1.0\r\n\r\n",
        f"META-INF/maven/{group}/{name}/pom.xml": pom.read_bytes(),
    }
    entries |= {f"META-INF/{path}": text for path, text in license_texts(job.folder).items()}
    files = filter(Path.is_file, sorted(source.rglob("*")))
    entries |= {file.relative_to(source).as_posix(): file.read_bytes() for file in files}
    with zipfile.ZipFile(jar, "w") as archive:
        for path, content in entries.items():
            archive.writestr(zipfile.ZipInfo(path, _TIME), content, zipfile.ZIP_DEFLATED)
    if not job.install:
        return Built((jar, pom))
    goal = f"org.apache.maven.plugins:maven-install-plugin:{PLUGIN_VERSIONS['install']}:install-file"
    maven(job.folder, goal, f"-Dfile={jar}", f"-DpomFile={pom}")
    note = f"installed {group}:{name}:{library.version} in the local Maven repository"
    return Built((jar, pom), notes=(note,))
