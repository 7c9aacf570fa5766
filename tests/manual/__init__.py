"""The README and the pages of docs/ that belong to no one part."""

import re
import shlex
import sys

from tests.support import ROOT
from tests.support.process import run


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def promised(example):
    """The lines that an example says it prints."""
    return re.findall(r"// prints (.*)", example)


def java_main(folder, body, *imports):
    """Writes `Main.java` around an example."""
    head = "".join(f"import {each};\n" for each in imports)
    main = f"class Main {{ public static void main(String[] arguments) {{\n{body}}} }}"
    (folder / "Main.java").write_text(head + main, "utf-8")
    return folder / "Main.java"


def shell(script, folder, env=None):
    """What the commands print, with this checkout as `bindgen`."""
    command = f'bindgen() {{ {shlex.quote(sys.executable)} -m bindgen "$@"; }}'
    script = f"set -euo pipefail\n{command}\n{script}"
    return run("bash", "-c", script, cwd=folder, env={"PYTHONPATH": ROOT, **(env or {})}).stdout
