"""The Rust backend: a crate with `sys` and a safe layer."""

from bindgen.backends.rust.project import linking, project_files
from bindgen.backends.rust.raw import raw_files
from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from bindgen.backends.rust.safe import safe_files
from bindgen.backends.rust.safe.context import Context
from bindgen.lower import Plan
from bindgen.model.project import Project


def render(plan: Plan) -> Project:
    types = Types(plan.api.header)
    records = Records(types)
    lazy = linking(plan.api.library) == "lazy"
    raw = raw_files(plan, types, records, lazy=lazy)
    safe = safe_files(Context(plan, types, records, lazy=lazy))
    return Project("rust", {**project_files(plan), **raw, **safe})
