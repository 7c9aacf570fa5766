"""The Rust backend: a crate with `sys` and a safe layer."""

from bindgen.backends.rust.platforms import merged
from bindgen.backends.rust.project import linking, project_files
from bindgen.backends.rust.raw import raw_files
from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from bindgen.backends.rust.safe import safe_files
from bindgen.backends.rust.safe.context import Context
from bindgen.backends.variants import platform_plans
from bindgen.lower import Plan
from bindgen.model.project import Project


def render(plan: Plan) -> Project:
    library = plan.api.library
    if library.platforms:
        sources = merged(
            library.name, {platform: _sources(own) for platform, own in platform_plans(plan).items()}
        )
    else:
        sources = _sources(plan)
    return Project("rust", {**project_files(plan), **sources})


def _sources(plan: Plan) -> dict[str, str]:
    types = Types(plan.api.header)
    records = Records(types)
    lazy = linking(plan.api.library) == "lazy"
    return raw_files(plan, types, records, lazy=lazy) | safe_files(Context(plan, types, records, lazy=lazy))
