"""Python: a cffi package with a raw and a safe layer."""

from bindgen.backends.python.platforms import merged
from bindgen.backends.python.project import package_folder, project_files
from bindgen.backends.python.raw import raw_files
from bindgen.backends.python.safe import safe_files
from bindgen.backends.variants import platform_plans
from bindgen.lower import Plan
from bindgen.model.project import Project


def render(plan: Plan) -> Project:
    library = plan.api.library
    if library.platforms:
        modules = merged(library, {platform: _modules(own) for platform, own in platform_plans(plan).items()})
    else:
        modules = _modules(plan)
    files = {f"{package_folder(library)}/{name}": text for name, text in modules.items()}
    return Project("python", {**project_files(plan.api), **plan.native.shim_files, **files})


def _modules(plan: Plan) -> dict[str, str]:
    return {**raw_files(plan), **safe_files(plan)}
