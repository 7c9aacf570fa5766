"""`generate`, `inspect` and `doctor`."""

import json
import re
import shlex
import sys
from collections import Counter

import pytest

import bindgen as api
from bindgen.cli.arguments import parser
from tests.cli.tally import HEADER, contents, snapshot, write_tally
from tests.support import ROOT
from tests.support.java import write_files
from tests.support.process import bindgen, run
from tests.support.toolchains import jdk22

MANUAL = (ROOT / "docs/commands.md").read_text("utf-8")


def test_output_depends_on_neither_place_nor_hash_seed(tally, tmp_path):
    other = write_tally(tmp_path / "elsewhere/deeper")
    bindgen("generate", "--lang", "all", cwd=tally, env={"PYTHONHASHSEED": 1})
    bindgen("generate", other, "--lang", "all", "--out", "out", cwd=tmp_path, env={"PYTHONHASHSEED": 2})
    files = contents(tally / "bindings")
    assert files == contents(tmp_path / "out")
    for path in (tmp_path, ROOT, sys.prefix):
        assert [name for name, content in files.items() if f"{path}/".encode() in content] == []


def test_generating_again_touches_nothing(generated):
    before = snapshot(generated)
    bindgen("generate", cwd=generated)
    assert snapshot(generated) == before


def test_stale_files_go_and_the_users_stay(generated):
    own = {"java/src/main/java/tally/Mine.java": b"mine", "notes.txt": b"mine"}
    write_files(generated / "bindings", own)
    for out in ("bindings", "fresh"):
        bindgen("generate", "tally.h", "--name", "renamed", "--out", out, cwd=generated)
    assert contents(generated / "bindings") == contents(generated / "fresh") | own
    assert not (generated / "bindings/java/src/main/java/tally/raw").exists()


def test_overlay_is_copied_in_and_removed_with_its_source(tally):
    write_files(tally / "overlay", {"java/extra/a.bin": b"\0\xff", "other/b.txt": ""})
    assert "java/extra/a.bin" in api.generate(tally, out=tally / "out").files
    assert (tally / "out/java/extra/a.bin").read_bytes() == b"\0\xff"
    assert not list((tally / "out").rglob("b.txt"))
    (tally / "overlay/java/extra/a.bin").unlink()
    api.generate(tally, out=tally / "out")
    assert not (tally / "out/java/extra").exists()


def test_report_and_summary(tally):
    lines = bindgen("generate", cwd=tally).stdout.splitlines()
    report = json.loads((tally / "bindings/report.json").read_text())
    assert list(report) == ["version", "files", "declarations"]
    assert set(report["files"]) == {f"java/{name}" for name in contents(tally / "bindings/java")}
    rows = {row.pop("name"): row for row in report["declarations"]}
    assert rows["tally_add"] == {
        "kind": "function",
        "status": "safe",
        "reason": None,
        "location": "tally.h:3",
    }
    assert (rows["TALLY_START"]["kind"], rows["TALLY_START"]["location"]) == ("constant", "start.h:1")
    assert rows["tally_sum"]["status"] == "raw"

    counts = Counter(row["status"] for row in rows.values())
    assert lines[0] == "Source: bindgen.toml"
    assert f"Declarations: {counts['safe']} safe, {counts['raw']} raw, {counts['skipped']} skipped" in lines
    assert "  functions: 3 safe, 1 raw, 0 skipped" in lines
    assert rows["tally_sum"]["reason"] == "a pointer with no extent: give `params.values` length or single"
    assert "     1  a pointer with no extent (tally_sum)" in lines


@pytest.mark.parametrize("source", ["tally.h", "bindgen.toml"])
def test_include_folders_and_defines(tally, source):
    write_files(tally, {"more/more.h": "", "tally.h": HEADER + "#include <more.h>\nint NAMED(void);\n"})
    assert "tally_named" in bindgen("inspect", source, "-I", "more", "-DNAMED=tally_named", cwd=tally).stdout


def test_inspect_names_the_rule_and_writes_nothing(tally):
    with (tally / "bindgen.toml").open("a") as contract:
        contract.write('[functions."tally_su*"]\nparams.values = { length = "count" }\n')
    before = snapshot(tally)
    text = bindgen("inspect", cwd=tally).stdout
    assert re.search(r"safe +function tally_sum .*\n.*\(values: .*\n +rule: .*tally_su\*", text), text
    assert snapshot(tally) == before


def test_inspect_prints_strict_json(tally):
    (tally / "start.h").write_text(
        '#define FAR (1.0 / 0.0)\n#define TEXT "caf\\xe9"\nstruct p { char a; int b; };\n'
    )
    model = json.loads(bindgen("inspect", "--json", cwd=tally).stdout, parse_constant=pytest.fail)
    assert model["header"]["records"]["p"]["layout"]["size"] == 8
    assert {"FAR", "TEXT", "tally_add"} <= {row["name"] for row in model["declarations"]}


def test_a_reader_may_stop_early(tmp_path):
    command = ("sh", "-c", '"$0" -m bindgen inspect sqlite3.h --json | head -1', sys.executable)
    done = run(*command, cwd=tmp_path, env={"PYTHONPATH": ROOT})
    assert (done.stdout, done.stderr) == ("{\n", "")


def test_doctor_shows_where_tools_are():
    assert re.search(rf"found +JDK 22 or later +{re.escape(str(jdk22().home))}\n", bindgen("doctor").stdout)


def test_help_loads_no_stage():
    imported = run(sys.executable, "-X", "importtime", "-m", "bindgen", "--help", cwd=ROOT).stderr
    assert "bindgen.cli" in imported
    assert not re.search(r"jinja2|clang|bindgen\.api", imported)


def test_the_manuals_examples_run(tmp_path):
    [commands] = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
    for line in commands.splitlines():
        bindgen(*shlex.split(line)[1:], cwd=tmp_path)
    [program] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert run(sys.executable, "-c", program, cwd=tmp_path, env={"PYTHONPATH": ROOT}).stdout == ""


def test_the_manual_lists_every_command_and_flag():
    commands = re.findall(r"^    (\w+) ", parser().format_help(), re.MULTILINE)
    assert "generate" in commands
    for command in commands:
        flags = re.findall(r"\[(--?\w\w+|-[A-Z])", bindgen(command, "--help").stdout)
        assert [name for name in (command, *flags) if f"`{name}" not in MANUAL] == []


def test_data_files_lie_in_each_project_that_loads_the_library(tally):
    contract = (tally / "bindgen.toml").read_text()
    write_files(
        tally, {"bindgen.toml": f'data = ["tables/zwölf a.bin"]\n{contract}', "tables/zwölf a.bin": b"\0\xff"}
    )
    bindgen("generate", "--lang", "all", cwd=tally)
    copies = {
        name: data for name, data in contents(tally / "bindings").items() if name.endswith("zwölf a.bin")
    }
    assert sorted(name.partition("/")[0] for name in copies) == ["java", "python", "rust"]
    assert set(copies.values()) == {b"\0\xff"}
