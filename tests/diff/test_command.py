"""`diff` as a command, and the files that it reads."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bindgen as api
from tests.diff.support import lines, version
from tests.support import ROOT
from tests.support.process import bindgen, run

FROZEN = Path(__file__).parent / "format1"
SAVED = (FROZEN / "abi.json").read_text()


def test_the_manuals_examples_run(tmp_path):
    page = (ROOT / "docs/diff.md").read_text("utf-8")
    command = f'bindgen() {{ {shlex.quote(sys.executable)} -m bindgen "$@"; }}'
    options, printed = {"cwd": tmp_path, "env": {"PYTHONPATH": ROOT}}, None
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            printed = run("bash", "-c", f"set -euo pipefail\n{command}\n{block}", **options).stdout
        elif kind == "text":
            assert printed == block
        else:
            run(sys.executable, "-c", block, **options)
    assert printed.endswith("0 breaks, 1 addition, 1 compatible change, 2 allowed breaks\n")


def test_bad_input_is_status_2(tmp_path):
    done = bindgen("diff", FROZEN / "abi.json", version(tmp_path, "int f(;\n"), status=2)
    assert done.stdout == ""
    assert "lib.h:1" in done.stderr


def test_defines_apply_to_both_sides(tmp_path):
    old, new = (version(tmp_path / name, f"#ifdef MORE\nint {name}(void);\n#endif\n") for name in "fg")
    assert lines(api.diff(old, new, defines=["MORE"])) == ["break f: removed", "addition g: added"]


def test_the_whole_model_is_a_saved_one(tmp_path):
    (tmp_path / "model.json").write_text(api.inspect(FROZEN).to_json())
    assert api.diff(FROZEN / "abi.json", tmp_path / "model.json").changes == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved(encoding, tmp_path):
    (tmp_path / "ABI.JSON").write_text(SAVED, encoding, newline="\r\n")
    assert api.diff(FROZEN / "abi.json", tmp_path / "ABI.JSON").changes == ()


def test_targets_are_compared_one_by_one(tmp_path):
    def save(name, **others):
        data = json.loads(SAVED)
        data["targets"] |= others
        (tmp_path / name).write_text(json.dumps(data))
        return tmp_path / name

    changes = api.diff(save("a.json", one={}, two={}), save("b.json", one={"function db_sum": None})).changes
    assert [(each.verdict, each.name, each.targets) for each in changes] == [
        ("break", "two", ()),
        ("break", "db_sum", ("one",)),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAVED.replace('"version": 1', '"version": 2'), "has version 2.*\n.*upgrade bindgen"),
        (SAVED.replace('"size": 16', '"size": "16"'), "damaged at `struct point`"),
        (SAVED.replace("\n", "\n<<<<<<< HEAD\n", 1), r"abi.json:2: error: this is not JSON"),
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"version": 1, "files": [], "declarations": []}', "not a saved ABI"),
        ('{"version": 1, "header": {}, "declarations": []}', "from an earlier bindgen"),
        (None, "cannot read"),
    ],
    ids=["newer", "damaged", "conflict", "empty", "deep", "report", "earlier", "absent"],
)
def test_refusals(text, message, tmp_path):
    if text is not None:
        (tmp_path / "abi.json").write_text(text)
    with pytest.raises(api.BindgenError, match=message):
        api.diff(tmp_path / "abi.json", FROZEN / "abi.json")


@given(st.data())
def test_a_damaged_file_is_compared_or_refused(tmp_path_factory, data):
    saved = json.loads(SAVED)
    holder = saved["targets"][saved["main"]]
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 3))):
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, -1, "", "$0 (*", "struct point", [], {}, [""], True]))
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(saved))
    try:
        forth, back = api.diff(FROZEN / "abi.json", path), api.diff(path, FROZEN / "abi.json")
    except api.BindgenError as error:
        assert "damaged at" in str(error)
    else:
        assert all(each.what for each in forth.changes + back.changes)
        assert api.diff(path, path).changes == ()
