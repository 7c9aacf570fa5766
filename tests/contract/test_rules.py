"""What stays raw, which rule wins, and what things are called."""

import pytest

from bindgen.lower import lower
from bindgen.model import shapes
from bindgen.model.expr import HandlePath
from tests.contract.support import bound, function


@pytest.mark.parametrize(
    ("rules", "name", "advice"),
    [
        ("", "t_open", "`params.name` string or length"),
        ("[functions.t_open]\nparams.name.string = true", "t_open", "`params.db` out"),
        (
            "[functions.t_open]\nparams.name.string = true\nparams.db.out = true",
            "t_open",
            "`params.db` owned",
        ),
        ("[functions.t_message]\nresult.string = true", "t_message", "copied, static, borrowed or free"),
        ("", "t_row_new", "`result` owned"),
        ("[functions.t_row_orphan]\nresult.owned = true", "t_row_orphan", "depends on a Db"),
        ("", "t_sum", "`params.values` length or single"),
        ("", "t_print", "[instances]"),
        ("", "t_each", "`params.visit` a lifetime"),
        ('[functions.t_each]\nparams.visit.lifetime = "handle"', "t_each", "needs user data"),
        ("[handles.t_image]", "t_sound_play", "`params.sound` length"),
        ("", "t_walk", "[handles.t_node] or [structs.t_node]"),
        ("[structs.t_node]", "t_walk", "holds itself"),
        ("[structs.t_options]", "t_run", "`fields.blob` length"),
        ("", "t_pick", "no `tag`"),
        (
            "[enums.t_mode]\nclosed = true\n[structs.t_event]\n"
            'fields.data = { tag = "kind", cases.T_A = "mode" }',
            "t_send",
            "closed enum",
        ),
        (
            '[structs.t_text]\ndispose = "t_text_dispose"\nfields.chars.string = true\n'
            "[functions.t_text_get]\nparams.text.inout = true",
            "t_text_get",
            "could free the copy",
        ),
        (
            '[handles.t_image]\nfree = "t_image_show"\nretain = "t_image_ref"\n'
            '[functions.t_image_use]\nparams.name = { string = true, retained_by = "image" }',
            "t_image_use",
            "another reference",
        ),
        ('[functions.t_nothing]\nraw = "it exits"', "t_nothing", "it exits"),
    ],
)
def test_what_is_not_explained_stays_raw(tmp_path, rules, name, advice):
    api = bound(tmp_path, rules)
    assert advice in api.verdicts[name].reason
    assert name not in {each.c_name for each in api.functions}


def test_a_destructor_is_safe_but_cannot_be_called(tmp_path):
    api = bound(tmp_path, "")
    assert api.verdicts["t_close"].reason == ""
    assert "t_close" not in {each.c_name for each in api.functions}


def test_a_name_overrides_a_pattern_wherever_it_stands(tmp_path):
    rules = '[functions.t_row_new]\nresult.borrowed = "db"\n[functions."t_*_new"]\nresult.owned = true\n'
    api = bound(tmp_path, rules)
    assert function(api, "t_row_new").outputs[0].shape.ownership == shapes.Borrowed(HandlePath("db"))
    assert api.verdicts["t_row_new"].rules == ('functions."t_*_new"', "functions.t_row_new")


def test_optional_rules_may_match_nothing(tmp_path):
    rules = "[functions.t_new]\noptional = true\n[handles.t_later]\noptional = true\n"
    assert bound(tmp_path, rules).functions == bound(tmp_path, "").functions


def test_until_makes_a_call_exclusive(tmp_path):
    rules = '[functions.t_row_bytes]\nresult = { bytes = "size", borrowed = "row", until = "t_row_step" }'
    api = bound(tmp_path, rules)
    [row] = function(api, "t_row_step").arguments.inputs
    assert (row.exclusive, row.invalidates) == (True, True)
    assert [each.label for each in function(api, "t_row_bytes").outputs] == ["result"]


def test_options_hide_the_length_of_a_pointer_that_has_no_rule(tmp_path):
    api = bound(tmp_path, '[structs.t_options]\ninit = "t_options_init"\nfields.depth = {}\n')
    assert [each.name for each in api.structs["Options"].fields] == ["depth"]


def test_names(tmp_path):
    api = bound(tmp_path, "")
    step = function(api, "t_row_step")
    assert (step.owner, step.member, step.receiver, step.name) == ("Row", "step", "row", "row_step")
    assert [function(api, name).member for name in ("t_rowCount", "t_rowid")] == ["count", "rowid"]
    assert [(each.name, each.verbatim) for each in api.functions if "alue" in each.c_name] == [
        ("getValue", True),
        ("get_value", True),
    ]


def test_skip_leaves_a_row(tmp_path):
    header = bound(tmp_path, '[functions.t_pair]\nskip = "not ours"').header
    assert "t_pair" not in header.functions
    assert [each.reason for each in header.skipped if each.name == "t_pair"] == ["not ours"]


def test_a_type_rule_may_have_alternatives(tmp_path):
    api = bound(
        tmp_path,
        '[functions."t_{sum,pair}"]\ntypes."{int,size_t}" = { fixed = 3 }\n'
        "[functions.t_sum]\nparams.values.length = 3",
    )
    assert function(api, "t_pair").arguments.inputs == ()
    assert [each.name for each in function(api, "t_sum").arguments.inputs] == ["values"]


def test_an_instance_gives_a_function_a_second_set_of_rules(tmp_path):
    rules = '[instances.t_plus_one]\nof = "t_pair"\n[functions.t_plus_one]\nparams.second.fixed = 1'
    api = bound(tmp_path, rules)
    again, original = function(api, "t_plus_one"), function(api, "t_pair")
    assert again.function.linkage == original.function.linkage
    assert (len(again.arguments.inputs), len(original.arguments.inputs)) == (1, 2)


def test_the_destructor_of_a_status_cannot_be_called(tmp_path):
    api = bound(tmp_path, '[handles.t_image]\n[errors.object]\nok = "NULL"\nfree = "t_image_show"')
    assert api.verdicts["t_image_show"].reason == ""
    assert "t_image_show" not in {each.c_name for each in api.functions}


def test_cases_that_no_member_tells_apart_are_named_after_their_constants(tmp_path):
    cases = 'T_MODE_ON = "", T_BUSY = "mode", T_DONE = "mode", T_B = ""'
    api = bound(tmp_path, f'[structs.t_event]\nfields.data = {{ tag = "kind", cases = {{ {cases} }} }}')
    [variant] = api.variants.values()
    assert [each.name for each in variant.cases] == ["ModeOn", "Busy", "Done", "B"]


def test_the_c_librarys_free_has_no_row(tmp_path):
    api = bound(tmp_path, '[functions.t_message]\nresult = { string = true, free = "free" }')
    statuses = {row.name: row.status for row in lower(api).rows}
    assert statuses["t_message"] == "safe"
    assert "free" not in statuses
