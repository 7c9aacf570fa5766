"""What a run may and may not do to the output folder."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bindgen.build.output import MANIFEST, write_output
from bindgen.model.problems import BindgenError
from tests.cli.tally import contents, snapshot
from tests.support.java import write_files

NAMES = st.sampled_from(["a.txt", "b.txt", "x/a.txt", "x/y/a.txt", "z/é b.txt"])
RUNS = st.lists(st.tuples(st.sampled_from(["one", "two"]), st.dictionaries(NAMES, st.binary(max_size=1))))


@given(RUNS)
def test_output_is_the_last_run_of_each_group_and_the_users_files(runs):
    with tempfile.TemporaryDirectory() as folder:
        own = {"notes.txt": b"mine", "one/x/mine.txt": b"mine"}
        out, latest = write_files(Path(folder), own), {}
        for group, files in runs:
            latest[group] = {f"{group}/{name}": content for name, content in files.items()}
            write_output(out, {group: latest[group]})
            found = contents(out)
            del found[MANIFEST]
            assert found == own | latest.get("one", {}) | latest.get("two", {})
            assert all(any(path.iterdir()) for path in out.rglob("*") if path.is_dir())


def test_a_manifest_of_version_1_still_says_what_is_ours(tmp_path):
    """A frozen sample: users commit this file with their output."""
    old = "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4"
    frozen = f'{{"groups": {{"java": {{"java/A": "{old}", "java/B": "{old}"}}}}, "version": 1}}'
    write_files(tmp_path, {".bindgen-manifest.json": frozen, "java/A": "old", "java/B": "old"})
    write_output(tmp_path, {"java": {"java/A": "new"}})
    assert contents(tmp_path / "java") == {"A": b"new"}


def test_a_file_that_is_not_ours_stops_the_whole_run(tmp_path):
    write_output(tmp_path, {"g": {"a": "old"}})
    (tmp_path / "b").write_text("mine")
    before = snapshot(tmp_path)
    with pytest.raises(BindgenError, match="did not write it"):
        write_output(tmp_path, {"g": {"a": "new", "b": "new"}})
    assert snapshot(tmp_path) == before


def test_output_without_its_manifest_is_adopted_where_it_is_the_same(tmp_path):
    write_output(write_files(tmp_path, {"a": "same"}), {"g": {"a": "same"}})
    write_output(tmp_path, {"g": {"a": "new"}})
    assert (tmp_path / "a").read_text() == "new"


def test_an_edited_file_is_restored_unless_it_is_stale(tmp_path):
    write_output(tmp_path, {"g": {"current": "ours", "stale": "ours"}})
    write_files(tmp_path, {"current": "edited", "stale": "edited"})
    assert write_output(tmp_path, {"g": {"current": "ours"}}) == ["stale"]
    assert [(tmp_path / name).read_text() for name in ("current", "stale")] == ["ours", "edited"]


@pytest.mark.parametrize("listed", ["../outside/a", "{outside}/a", "link/a"])
def test_a_manifest_cannot_delete_outside(tmp_path, listed):
    out, outside = tmp_path / "out", write_files(tmp_path / "outside", {"a": "same"})
    write_output(out, {"g": {"a": "same"}})
    (out / "link").symlink_to(outside)
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["groups"]["g"][listed.format(outside=outside)] = manifest["groups"]["g"]["a"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(BindgenError, match="outside the output folder"):
        write_output(out, {"g": {}})
    assert (outside / "a").exists()


@pytest.mark.parametrize("link", ["x", "x/a"])
def test_nothing_is_written_through_a_link(tmp_path, link):
    out, outside = tmp_path / "out", write_files(tmp_path / "outside", {"x/a": "mine"})
    write_output(out, {"g": {"x/a": "old"}})
    (out / link).rename(out / "moved")
    (out / link).symlink_to(outside / link)
    with pytest.raises(BindgenError):
        write_output(out, {"g": {"x/a": "new"}})
    assert contents(outside) == {"x/a": b"mine"}


def test_the_output_folder_itself_may_be_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "out").symlink_to("real")
    write_output(tmp_path / "out", {"g": {"x/a": "new"}})
    assert (tmp_path / "real/x/a").read_text() == "new"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<<<<<<<", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "groups": 3}', "damaged"),
        ('{"version": 2}', "version 2"),
    ],
)
def test_an_unreadable_manifest_is_refused(tmp_path, text, expected):
    with pytest.raises(BindgenError, match=expected):
        write_output(write_files(tmp_path, {MANIFEST: text}), {"g": {"a": "new"}})
