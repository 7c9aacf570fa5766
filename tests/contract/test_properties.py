"""Random contracts never end in a traceback, and patterns agree with the shell."""

import json
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bindgen import contract
from bindgen.contract import schema
from bindgen.lower import lower
from bindgen.model import patterns
from bindgen.model.problems import BindgenError
from bindgen.parse import parse
from tests.contract.support import START, bound

WORDS = "db row count size values user visit first name result status errno self $1 $2 T_OK t_close NULL"
OTHERS = ["count * 2", "t_message(db)", "row.parent", "t_row_step", "utf-16", "always", "call", "handle"]
VALUES = st.sampled_from([True, True, False, 0, 1, -1, 1.5, [0, "first"], {}, *WORDS.split(), *OTHERS])


def rule(table):
    """Keys of a table of the schema, with values of the right kind."""
    leaves = {key: kind for key, kind in table.items() if isinstance(kind, schema.Leaf)}
    pairs = st.tuples(st.sampled_from(sorted(leaves)), VALUES)
    return st.lists(pairs, max_size=12).map(
        lambda found: dict([p for p in found if leaves[p[0]].accepts(p[1])][:3])
    )


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {inline(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random")
    return folder / "bindgen.toml", parse(bound(folder, "").library.sources)


@settings(max_examples=400)
@given(st.data())
def test_any_rule_binds_or_is_refused(place, data):
    path, header = place
    name = data.draw(st.sampled_from(sorted(header.functions)))
    count = len(header.functions[name].type.params)
    rules = data.draw(rule(schema.FUNCTION)) | {"result": data.draw(rule(schema.VALUE))}
    rules["params"] = {str(position + 1): data.draw(rule(schema.VALUE)) for position in range(count)}
    path.write_text(f"{START}[functions]\n{name} = {inline(rules)}\n")
    with suppress(BindgenError):
        rows = lower(contract.bind(contract.load(path), header)).rows
        assert {row.name for row in rows if row.kind == "function"} >= set(header.functions)


BRACES = st.recursive(
    st.text("abc_", max_size=2),
    lambda inner: st.tuples(inner, st.lists(inner, min_size=2, max_size=3), inner).map(
        lambda parts: f"{parts[0]}{{{','.join(parts[1])}}}{parts[2]}"
    ),
    max_leaves=8,
)


@settings(max_examples=40)
@given(BRACES)
def test_braces_expand_as_in_bash(pattern):
    echoed = subprocess.run(["bash", "-c", f"echo x{pattern}"], capture_output=True, text=True, check=True)
    assert set(patterns.alternatives(f"x{pattern}")) == set(echoed.stdout.split())
