"""Python: a cffi package with a raw and a safe layer."""

from bindgen.backends.python.project import package_folder, project_files
from bindgen.backends.python.raw import raw_files
from bindgen.backends.python.safe import safe_files
from bindgen.lower import Plan
from bindgen.model.project import Project


def render(plan: Plan) -> Project:
    library = plan.api.library
    modules = {**raw_files(plan), **safe_files(plan)}
    files = {f"{package_folder(library)}/{name}": text for name, text in modules.items()}
    return Project("python", {**project_files(plan.api), **plan.native.shim_files, **files})
