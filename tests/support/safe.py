"""A contract's whole Java package, compiled without Maven."""

from bindgen.backends import java
from bindgen.build.java import native_folder
from bindgen.build.native import build_natives
from bindgen.contract import bind, load
from bindgen.lower import lower
from bindgen.parse import parse
from tests.support.java import compile_project, write_files


def build_java(contract_path, folder):
    """Generates into `folder/java`, and returns `folder/classes`, which carries the native code too."""
    contract = load(contract_path)
    plan = lower(bind(contract, parse(contract.library.sources)))
    classes = compile_project(write_files(folder / "java", java.render(plan).files), folder / "classes")
    library = plan.api.library
    natives = build_natives(library, plan.native, plan.api.header.target, folder / "native")
    natives.copy_to(classes / native_folder(library.names.java_package))
    return classes
