"""The Java backend: a Maven project with the raw and the safe layer."""

from bindgen.backends.java.data import data_files
from bindgen.backends.java.platforms import merged
from bindgen.backends.java.project import project_files
from bindgen.backends.java.raw import raw_files
from bindgen.backends.java.safe import safe_files
from bindgen.backends.java.safe.names import manager_name
from bindgen.backends.variants import platform_plans
from bindgen.lower import Plan
from bindgen.model.project import Project


def render(plan: Plan) -> Project:
    library = plan.api.library
    files: dict[str, str | bytes] = {
        **project_files(library),
        **plan.native.shim_files,
        **data_files(library),
    }
    if plan.others:
        each = {platform: _sources(own) for platform, own in platform_plans(plan).items()}
        return Project("java", files | merged(library.names.java_package, each))
    return Project("java", files | _sources(plan))


def _sources(plan: Plan) -> dict[str, str]:
    api = plan.api
    raw = raw_files(api.library, api.header, plan.native, manager_name(api.library), api.version_check)
    return raw | safe_files(plan)
