"""The Java backend: a Maven project with the raw and the safe layer."""

from bindgen.backends.java.data import data_files
from bindgen.backends.java.project import project_files
from bindgen.backends.java.raw import raw_files
from bindgen.backends.java.safe import safe_files
from bindgen.backends.java.safe.names import manager_name
from bindgen.lower import Plan
from bindgen.model.project import Project


def render(plan: Plan) -> Project:
    library = plan.api.library
    files: dict[str, str | bytes] = {
        **project_files(library),
        **plan.native.shim_files,
        **raw_files(library, plan.api.header, plan.native, manager_name(library)),
        **data_files(library),
        **safe_files(plan),
    }
    return Project("java", files)
