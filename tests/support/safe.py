"""A contract's whole Java package, compiled without Maven."""

from bindgen.api import generate, pipeline
from bindgen.api.source import Source
from bindgen.build.native import build_natives
from tests.support.java import bundle, compile_project


def build_java(contract_path, folder):
    """Generates into `folder/java`, and returns `folder/classes`, which carries the native code too."""
    generate(contract_path, lang="java", out=folder)
    plan, _ = pipeline.run(Source((contract_path,)))
    classes = compile_project(folder / "java", folder / "classes")
    library = plan.api.library
    natives = build_natives(library, plan.native, plan.api.header.target, folder / "native")
    bundle(classes, library.names.java_package, *natives.files)
    return classes
