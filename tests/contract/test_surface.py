"""Tensors, conversions, modules and the other keys that the algebra fixture uses."""

import re
import shutil

import pytest

from bindgen.lower import lower
from bindgen.model import expr as e
from bindgen.model import shapes
from bindgen.model.problems import BindgenError
from bindgen.model.slots import Requirement, Reserved
from tests.contract.support import bind_file, function
from tests.support import ROOT

ALGEBRA = ROOT / "tests/fixtures/algebra"


@pytest.fixture(scope="module")
def api():
    return bind_file(ALGEBRA / "bindgen.toml")


def inputs(api, c_name):
    return {each.label: each for each in function(api, c_name).arguments.inputs}


def test_the_library_has_its_manager_and_data(api):
    assert (api.library.manager, api.library.data) == ("Workspace", (ALGEBRA / "weights.txt",))
    [folder] = function(api, "alg_model_new").arguments.computed
    assert folder.value.name == e.DATA_FOLDER


def test_each_kind_of_number_has_its_conversion(api):
    calls = lower(api).conversions("Vector")
    kinds = ["bool", "int", "uint", "float", "complex"]
    assert [(kind, call.function.c_name) for kind, call in calls.items()] == [
        (k, f"alg_from_{k}") for k in kinds
    ]
    assert [each.convert for each in inputs(api, "alg_add").values()] == [True, True]
    assert [each.convert for each in inputs(api, "alg_add_inplace").values()] == [False, True]


def test_a_name_need_be_unique_only_in_its_module(api):
    places = [(each.module, each.owner, each.name) for each in api.functions if each.c_name.endswith("_sum")]
    assert places == [(None, "Vector", "sum"), ("stats", None, "sum")]
    assert api.modules == ("stats", "tensor")


def test_roles(api):
    assert function(api, "alg_multiply").aliases_in("java") == ("mul", "times")
    assert {each.c_name for each in api.functions if each.constructor} == {"alg_vector_new", "alg_model_new"}
    assert (function(api, "alg_log1p").member, function(api, "alg_log1p").verbatim) == ("log1p", True)
    assert function(api, "alg_model_total").record == "Totals"
    assert [each.python_name for each in function(api, "alg_stats_bounds").outputs] == [None, "High"]
    assert [function(api, name).short_form for name in ("alg_sum", "alg_add")] == [True, False]
    assert [function(api, name).also_function for name in ("alg_sum", "alg_stats_sum")] == [True, False]


@pytest.mark.parametrize(
    ("c_name", "label", "value"),
    [
        ("alg_take", "at", (-2, -1)),
        ("alg_sum", "at", None),
        ("alg_sum", "start", None),
        ("alg_end", "skip", 1),
        ("alg_scale", "factor", 2),
        ("alg_clip", "min", None),
    ],
)
def test_defaults(api, c_name, label, value):
    assert repr(inputs(api, c_name)[label].default.value) == repr(value)


def test_a_tensor_fills_in_its_dimensions_and_later_ones_are_checked(api):
    run = function(api, "alg_model_run")
    assert list(inputs(api, "alg_model_run")) == ["model", "x", "mask"]
    [batch] = run.arguments.computed
    assert batch.value == e.Dimension("x", 0)
    columns, rows = e.Dimension("x", 1), e.Dimension("mask", 0)
    size = e.Raw("batch", batch.ctype)
    assert [(each.condition, each.pieces) for each in run.arguments.requirements] == [
        (e.Binary("==", columns, e.Number(3)), ("axis 1 of x has size ", columns, ", but must have size 3")),
        (
            e.Binary("==", rows, size),
            ("axis 0 of mask has size ", rows, ", but batch (axis 0 of x) is ", size),
        ),
    ]


def test_tensors_that_come_back(api):
    call = next(each for each in lower(api).calls if each.function.c_name == "alg_model_run")
    scores, found = call.function.outputs
    assert [each.tensor for each in call.prepare if isinstance(each, Reserved)] == [scores.shape, None, None]
    assert (scores.shape.memory, found.shape.fixed, call.owned) == (None, (None, 2), (found,))
    assert found.shape.dimensions[0].address.name == "found_0"


def test_sizes_are_checked_before_a_tensor_is_allocated(api):
    for call in lower(api).calls:
        kinds = [type(step) for step in call.prepare if isinstance(step, Requirement | Reserved)]
        assert kinds == sorted(kinds, key=lambda kind: kind is Reserved)
    [possible] = function(api, "alg_tensor_eye").arguments.requirements
    assert possible.condition == e.Binary(">=", possible.values[0], e.Number(0))


def test_element_types(api):
    assert {(each.dtype, each.stride) for each in api.tensors} == {
        *(("bool", 1), ("uint8", 1), ("int32", 4), ("int64", 8)),
        *(("float16", 2), ("bfloat16", 2), ("float32", 4), ("float64", 8)),
    }
    assert [each.shape.writable for each in inputs(api, "alg_tensor_accumulate").values()] == [True, False]


def test_the_tensor_example_binds(tmp_path):
    example = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/contract.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "model.h").write_text(re.search(r"^# (.*)", example, re.MULTILINE)[1])
    (tmp_path / "bindgen.toml").write_text(example)
    detect = function(bind_file(tmp_path / "bindgen.toml"), "detect")
    assert [shapes.described(each.shape) for each in (*detect.arguments.inputs, *detect.outputs)] == [
        "float32[3, height, width]",
        "float32[height / 2, width / 2]",
        "float32[found, 4]",
    ]


# Each replaces the first text of the fixture's contract with the second, whose line is to blame.
MISTAKES = [
    ('"Workspace"', '"workspace"', "cannot be 'workspace'", "capital"),
    ('"Workspace"', '"Outputs"', "two types are named `Outputs`", "rename"),
    ('["weights.txt"]', '["gone.txt"]', "does not exist", "relative"),
    ('["weights.txt"]', '["."]', "is not a file", "each file"),
    ('["weights.txt"]', '["weights.txt", "more/weights.txt"]', "would have one name", "rename"),
    ('"alg_from_{bool,int,uint,float,complex}"', '"alg_of"', "from one number", "a float or two"),
    ('"alg_from_{bool,int,uint,float,complex}"', '"alg_form_int"', "matches no function", "`alg_from_int`"),
    ('alg_at = { operator = "[]" }', "alg_at = { params.index.convert = true }", "not a handle", "remove"),
    ('record = "Totals"', "params.model.convert = true", "nothing makes a Model", "[handles.alg_model]"),
    ('{ operator = "+=", ', '{ operator = "+=", params.x1.convert = true, ', "changed in place", "remove"),
    ("convert = true, default = 2", 'convert = true, consumed = "always"', "after the call", "`convert`"),
    ("convert = true, default = 2", "default = 2", "default does not fit", "number"),
    ("default = [-2, -1]", "default = [0.5]", "0.5 does not fit", "one that does"),
    ("default = [-2, -1]", 'default = "NULL"', "default does not fit", "`nullable`"),
    ("default = [-2, -1]", "varargs = true", "exclude each other", "keep one"),
    ("params.values.varargs = true", "params.values = { varargs = true, default = [1] }", "one by one", "[]"),
    ('"vectors_count", varargs', '"vectors_count", one_or_many', "list of numbers", "remove"),
    ("params.reverse = { default = false }", "params.reverse.varargs = true", "list of handles", "remove"),
    ('alg_add = { operator = "+" }', 'alg_add = { operator = "+=" }', "operator `+=`", "no result"),
    ('alg_add = { operator = "+" }', 'alg_add = { operator = "abs" }', "operator `abs`", "unary"),
    ('alg_add = { operator = "+" }', "alg_add = { property = true }", "cannot be a property", "no other"),
    ('alg_add = { operator = "+" }', "alg_add = { constructor = true }", "already the constructor", "one"),
    ('alg_at = { operator = "[]" }', "alg_at = { constructor = true }", "cannot be a constructor", "`owned`"),
    ('alg_add = { operator = "+" }', 'alg_add = { aliases.java = "isEmpty" }', "`alg_is_empty`", "remove"),
    ('alg_add = { operator = "+" }', 'alg_add = { aliases.jaav = "plus" }', "unknown key", "`java`"),
    ('{ operator = "+=", ', '{ record = "Nothing", ', "nothing to put", "remove"),
    ('record = "Totals"', 'record = "Outputs"', "different fields", "of its own"),
    ('module = "stats"', 'module = "clip"', "something else called `clip`", "another name"),
    ('module = "stats"', 'module = "vector"', "something else called `vector`", "another name"),
    ('record = "Bounds"', 'method = "x"', "is in a module", "remove `method`"),
    ('["batch", 3]', '["btach", 3]', "`btach` has no value", "`batch`"),
    ('["batch", 3]', '["batch", -3]', "`-3` is no size", "not negative"),
    ('["batch", 3]', '["batch", "mask"]', "`mask` is no size", "integer"),
    ('["batch", 3]', str([1] * 33), "more than 32", "merge"),
    ('["batch", 3]', '"batch"', "cannot be 'batch'", "a list"),
    ('["batch", 3]', '["batch", 3], nullable = true', "`nullable` does not fit", "remove"),
    ('["batch", 3]', '["batch", 3], element = "float16"', "size of `float16`", "uint16_t"),
    ('out = true, shape = ["batch"]', 'out = true, shape = ["found_0"]', "`found_0` has no value", ""),
    ('free = "alg_positions_free", ', "", "not point to numbers", "`free`"),
    ('record = "Totals"', "params.model.shape = [1]", "not point to numbers", "`length`"),
    ("params.reverse = { default = false }", "params.reverse.shape = []", "not a pointer", "remove"),
    (
        "params.reverse = { default = false }",
        'params.reverse.fixed = "DATA_FOLDER"',
        "const char *",
        "remove",
    ),
]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = shutil.copytree(ALGEBRA, tmp_path_factory.mktemp("mistakes") / "algebra")
    (folder / "more").mkdir()
    (folder / "more/weights.txt").touch()
    return folder / "bindgen.toml"


@pytest.mark.parametrize(("right", "wrong", "cause", "fix"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_mistake_is_located_and_explained(copy, right, wrong, cause, fix):
    before, after = (ALGEBRA / "bindgen.toml").read_text("utf-8").split(right)
    copy.write_text(before + wrong + after)
    with pytest.raises(BindgenError) as raised:
        bind_file(copy)
    [problem] = raised.value.problems
    assert (problem.location.file, problem.location.line) == (str(copy), before.count("\n") + 1)
    assert cause in problem.cause
    assert fix in problem.fix


def test_the_data_folder_needs_data(copy):
    copy.write_text((ALGEBRA / "bindgen.toml").read_text("utf-8").replace('data = ["weights.txt"]', ""))
    with pytest.raises(BindgenError, match="no data folder"):
        bind_file(copy)
