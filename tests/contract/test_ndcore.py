"""ndcore's contract follows its header's conventions, so that new functions need no rules."""

import shutil

import pytest

from bindgen.lower import lower
from tests.contract.support import bind_file, function
from tests.support import ROOT

ADDED = """
nd_status nd_cube(const nd_array *x, nd_array **out);
nd_status nd_mix(const nd_array *x1, const nd_array *x2, nd_array **out);
nd_status nd_spread(const nd_array *x, const int64_t *axis, size_t axis_count, nd_dtype dtype, bool keepdims,
                    nd_array **out);
nd_status nd_rank_along(const nd_array *x, int64_t axis, nd_array *const **parts, size_t *parts_count);
nd_status nd_linalg_expm(const nd_array *x, nd_array **out);
"""


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ndcore")
    shutil.copytree(ROOT / "c_api/include", folder / "include")
    for name in ("bindgen.toml", "LICENSE"):
        shutil.copy(ROOT / "c_api" / name, folder)
    header = folder / "include/ndcore.h"
    header.write_text(header.read_text("utf-8") + ADDED)
    return bind_file(folder / "bindgen.toml")


def defaults(api, c_name):
    return {each.label: each.default.value for each in function(api, c_name).arguments.inputs if each.default}


def test_a_function_is_raw_only_where_the_contract_says_so(api):
    raw = {row.name: row.reason for row in lower(api).rows if row.kind == "function" and row.status != "safe"}
    assert "nd_from_dlpack" in raw
    assert {name: reason for name, reason in raw.items() if "each language wraps" not in reason} == {}
    assert [each.c_name for each in api.functions if each.name == each.c_name] == []


def test_each_status_has_an_error_of_its_own(api):
    failures = [(each.value,) for each in api.enums["Status"].members if each.value]
    assert [each.codes for each in api.errors] == failures


def test_new_functions_need_no_rules(api):
    rows = {row.name: row.signature.removesuffix(", can fail") for row in lower(api).rows}
    assert [rows[f"nd_{name}"] for name in ("cube", "spread", "rank_along", "linalg_expm")] == [
        "NDArray.cube(self) -> owned NDArray",
        "NDArray.spread(self, axis: [long]?, dtype: DataType, keepdims: bool) -> owned NDArray",
        "NDArray.rank_along(self, axis: long) -> [owned NDArray]",
        "linalg.expm(x: NDArray) -> owned NDArray",
    ]
    assert defaults(api, "nd_spread") == {"axis": None, "dtype": -1, "keepdims": False}
    assert defaults(api, "nd_rank_along") == {"axis": -1}
    assert function(api, "nd_spread").arguments.inputs[1].one_or_many
    assert function(api, "nd_cube").also_function
    assert all(each.convert for each in function(api, "nd_mix").arguments.inputs)
