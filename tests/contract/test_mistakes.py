"""A wrong contract gets its file, its line, the cause and a fix."""

import pytest

from bindgen.model.problems import BindgenError
from tests.contract.support import HEADER, START, bind_file, bound

# The line to blame ends with `#!`.
MISTAKES = {
    "section": ("[function.t_sum] #!", "unknown key `function`", "`functions`"),
    "key": ("[functions.t_sum]\nparams.values = { lenght = 1 } #!", "unknown key `lenght`", "`length`"),
    "library key in a section": ('[functions.t_sum]\nlibrary = "t" #!', "unknown key", "above the first"),
    "kind of value": ('[functions.t_sum]\nshort = "yes" #!', "cannot be 'yes'", "true or false"),
    "after a long array": (
        '[functions.t_pair]\nrequires = [\n"first > 0",\n"second > 0",\n]\nshrot = true #!',
        "unknown key",
        "`short`",
    ),
    "second of a repeated table": (
        '[[functions."t_*"]]\n[[functions."t_*"]]\nraww = true #!',
        "raww",
        "`raw`",
    ),
    "characters": ("[functions.t_pair]\nrequires = \"first > 'ab'\" #!", "a form that", "use integers"),
    "syntax": ("[functions.t_sum #!", "not valid TOML", "syntax"),
    "function": ("[functions.t_summ] #!\nshort = true", "matches no function", "`t_sum`"),
    "one alternative": ('[functions."t_{sum,pear}"] #!', "`t_pear` matches no function", "`t_pair`"),
    "pattern": ('[functions."u_*"] #!', "matches no function", "optional"),
    "parameter": (
        "[functions.t_sum]\nparams.valeus = { length = 1 } #!",
        "no parameter of `t_sum`",
        "`values`",
    ),
    "position": (
        "[functions.t_sum]\nparams.3 = { fixed = 0 } #!",
        "`3` matches no parameter",
        "values, count",
    ),
    "parameter of a pattern": (
        '[functions."t_*"]\nparams.zzz = { fixed = 0 } #!',
        "matches no parameter",
        "it has",
    ),
    "handle": ("[handles.t_dbb] #!", "matches no struct or typedef", "`t_db`"),
    "destructor": ('[handles.t_image]\nfree = "t_pair" #!', "takes 2 arguments", "all its arguments"),
    "another type's destructor": ('[handles.t_node]\nfree = "t_close" #!', "another type", "signature"),
    "string on a number": (
        "[functions.t_pair]\nparams.first = { string = true } #!",
        "does not fit",
        "remove",
    ),
    "string on integers": ("[functions.t_sum]\nparams.values = { string = true } #!", "characters", "items"),
    "out through const": (
        "[functions.t_sum]\nparams.values = { out = true } #!",
        "cannot be written",
        "`out`",
    ),
    "length": (
        '[functions.t_sum]\nparams.values = { length = "cuont" } #!',
        "`cuont` has no value",
        "`count`",
    ),
    "expression": ('[functions.t_pair]\nrequires = "first > 0 and second" #!', "not a C expression", "&&"),
    "deep expression": (f'[functions.t_pair]\nrequires = "{"first + " * 60}1" #!', "levels deep", "simplify"),
    "fixed cycle": (
        '[functions.t_pair]\nparams.first = { fixed = "second" } #!\nparams.second = { fixed = "first" }',
        "its own value",
        "other names",
    ),
    "fixed too large": (
        "[functions.t_pair]\nparams.first = { fixed = 4294967296 } #!",
        "does not fit",
        "one that",
    ),
    "two owners": (
        '[functions.t_row_new]\nresult = { owned = true, borrowed = "db" } #!',
        "exclude",
        "keep one",
    ),
    "owned with no destructor": (
        "[handles.t_node]\n[handles.t_node.fields]\nnext = { owned = true } #!",
        "has no `free`",
        "[handles.t_node]",
    ),
    "pointer fixed to a number": (
        '[functions.t_fill]\nparams.buffer.string = true\nparams.size = { fixed = "2 * 8" } #!',
        "fixed to a number",
        "`inout`",
    ),
    "pointer fixed to a parameter": (
        '[functions.t_sum]\nparams.values = { fixed = "count" } #!',
        "fixed to a number",
        "`NULL`",
    ),
    "length that is out": (
        '[functions.t_fill]\nparams.buffer.length = "size"\nparams.size.out = true #!',
        "is not `out`",
        "`inout`",
    ),
    "inout string": (
        "[functions.t_fill]\nparams.buffer = { inout = true, string = true } #!",
        "would be lost",
        "`out`",
    ),
    "written without out": (
        '[functions.t_fill]\nparams.buffer = { length = 8, written = "result" } #!',
        "is not `out`",
        "add `out`",
    ),
    "skipped buffer of no length": (
        "[functions.t_fill]\nparams.buffer = { out = true, zero_terminated = true, skip = true } #!"
        "\nparams.size.fixed = 0",
        "how much room",
        "`length`",
    ),
    "copied buffer": (
        "[functions.t_fill]\nparams.buffer = { out = true, length = 8, copied = true, skip = true } #!"
        "\nparams.size.fixed = 0",
        "gives no pointer",
        "remove",
    ),
    "skipped struct to dispose of": (
        '[structs.t_text]\ndispose = "t_text_dispose"\nfields.chars.string = true\n'
        "[functions.t_text_get]\nparams.text = { out = true, skip = true } #!",
        "would leak",
        "`skip`",
    ),
    "owned result that is not kept": (
        '[errors.e]\nnull = true\nkeep_result = false\n[functions.t_row_new]\nerrors = "e"\n'
        "result.owned = true #!",
        "is not returned",
        "keep_result",
    ),
    "out on a callback's buffer": (
        '[functions.t_pull]\nparams.read = { lifetime = "call", callback = "read" }\n'
        '[callbacks.read]\nparams.1 = { out = true, length = "$2" } #!',
        "a buffer that C provides",
        "remove `out`",
    ),
    "fixed user data": (
        '[functions.t_each]\nparams.visit = { lifetime = "call", user_data = "user" }\n'
        'params.user.fixed = "NULL" #!',
        "user data",
        "remove",
    ),
    "fields of a union's struct": (
        '[structs.t_event.fields.data]\ntag = "kind"\ncases.T_A = "start"\n'
        "fields.start.fields.name.string = true #!",
        "section of their own",
        "[structs.t_event_data_start]",
    ),
    "convention": ('[functions.t_pair]\nerrors = "staus" #!', "no [errors.staus]", "`status`"),
    "status of void": ('[functions.t_nothing]\nerrors = "status" #!', "no status", "returns"),
    "status of a pointer": ('[functions.t_row_new]\nerrors = "status" #!', "cannot test", "returns"),
    "codes without errors": ('[functions.t_pair]\nabsent = "T_DONE" #!', "needs `errors`", "convention"),
    "message": (
        '[errors.e]\nok = 0\nmessage = "t_message(t_bd)" #!\n[functions.t_row_step]\nerrors = "e"',
        "`t_bd` has no value",
        "`t_db`",
    ),
    "until": (
        '[functions.t_row_bytes]\nresult = { bytes = "size", borrowed = "row", until = "t_pair" } #!',
        "takes no Row",
        "copied",
    ),
    "short with a callback": (
        '[functions.t_each]\nshort = true #!\nparams.visit = { lifetime = "call", user_data = "user" }',
        "takes a callback",
        "remove",
    ),
    "callback": ("[callbacks.visitor] #!", "no callback uses", "callback ="),
    "during": (
        '[functions.t_each]\nparams.visit = { lifetime = "call", user_data = "user", callback = "visit" }\n'
        '[callbacks.visit]\nduring = "t_eech" #!',
        "matches no function",
        "`t_each`",
    ),
    "instance": ('[instances.t_x]\nof = "t_pair" #!\nparameters = "int x"', "not variadic", "`parameters`"),
    "enum": ('[enums.E]\nmembers = "T_X*" #!', "no integer constant", "optional"),
    "dependency cycle": ('[handles.t_image]\ndepends_on = "t_image" #!', "is a cycle", "depends_on"),
    "huge pattern": (f'[functions."{"{a,b}" * 40}{"{c,d}" * 40}"] #!', "too large", "4096"),
}


@pytest.mark.parametrize(("rules", "cause", "fix"), MISTAKES.values(), ids=MISTAKES)
def test_mistake_is_located_and_explained(tmp_path, rules, cause, fix):
    with pytest.raises(BindgenError) as raised:
        bound(tmp_path, rules + "\n")
    [problem] = raised.value.problems
    line = next(number for number, text in enumerate((START + rules).split("\n"), 1) if text.endswith("#!"))
    assert (problem.location.file, problem.location.line) == (str(tmp_path / "bindgen.toml"), line)
    assert cause in problem.cause
    assert fix in problem.fix


def test_mistakes_are_shown_together(tmp_path):
    with pytest.raises(BindgenError) as raised:
        bound(tmp_path, "[functions.t_summ]\n[functions.t_pear]\n")
    assert [problem.location.line for problem in raised.value.problems] == [11, 12]


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ('headers = ["t.h"]', "`name` is missing"),
        ('name = "t"', "`headers` is missing"),
        ('name = "My Lib"\nheaders = "t.h"', "not a valid `name`"),
        ('format = 2\nname = "t"\nnew_key = 1', "has format 2"),
        ('name = "t"\nheaders = "t.h"\njava.package = "a;b"', "not a valid `package`"),
        ('name = "t"\nheaders = "t.h"\nversion = "1</version>"', "not a valid `version`"),
        ('name = "t"\nheaders = "t.h"\nsources = "gone.c"', "does not exist"),
        ('name = "t"\nheaders = "t.h"\npkg_config = "no-such-package"', "pkg-config does not know"),
        ('name = "t"\nheaders = "t.h"\ninit = "t_pair"', "without parameters"),
    ],
)
def test_mistake_about_the_library(tmp_path, start, cause):
    with pytest.raises(BindgenError, match=cause):
        bound(tmp_path, "", start=start)


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_other_encodings_are_named(tmp_path, encoding):
    (tmp_path / "bindgen.toml").write_text(START + "# café\n", encoding=encoding)
    with pytest.raises(BindgenError, match="not UTF-8"):
        bind_file(tmp_path / "bindgen.toml")


def test_contract_as_windows_saves_it(tmp_path):
    rules = '# café\n[functions.t_sum]\nparams.values = { length = "count" }\n'
    folder = tmp_path / "mes en-têtes"
    folder.mkdir()
    clean = bound(folder, rules)
    (folder / "t.h").write_text(HEADER, encoding="utf-8-sig", newline="\r\n")
    (folder / "bindgen.toml").write_text(START + rules, encoding="utf-8-sig", newline="\r\n")
    assert bind_file(folder / "bindgen.toml").functions == clean.functions
