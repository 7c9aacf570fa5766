"""What `targets` and `[platforms]` mean, and how the targets' models are made alike."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bindgen
from bindgen import BindgenError
from bindgen.api import pipeline
from bindgen.api.source import Source
from bindgen.backends.variants import all_keys
from bindgen.model.platforms import Platform, platform_of
from bindgen.parse import platform
from tests.platforms.support import PORTED, SIX, contract

TWO = 'targets = ["linux-x86_64", "windows-x86_64"]\n'


def rows(folder):
    return {row.name: row for row in pipeline.run(Source((folder,)))[0].rows}


@pytest.mark.parametrize(
    ("triple", "name"),
    [
        ("x86_64-unknown-linux-gnu", "linux-x86_64"),
        ("aarch64-linux-musl", "linux-aarch64"),
        ("arm64-apple-macosx11.0", "macos-aarch64"),
        ("x86_64-apple-darwin", "macos-x86_64"),
        ("x86_64-pc-windows-msvc", "windows-x86_64"),
        ("x86_64-w64-mingw32", "windows-x86_64"),
        ("x86_64-linux-gnux32", None),
        ("aarch64-linux-android", None),
        ("aarch64-apple-ios", None),
        ("riscv64-linux-gnu", None),
    ],
)
def test_the_platform_of_a_triple(triple, name):
    found = platform_of(triple)
    assert (found and found.name) == name


@pytest.mark.parametrize(
    ("library", "files"),
    [
        ("z", ["libz.so", "libz.dylib", "z.dll"]),
        ("libz.so.1", ["libz.so.1", "libz.dylib", "z.dll"]),
        ("libz.1.dylib", ["libz.so", "libz.1.dylib", "z.dll"]),
        ("zlib1.dll", ["libzlib1.so", "libzlib1.dylib", "zlib1.dll"]),
    ],
)
def test_a_library_has_a_file_on_each_system(library, files):
    assert [Platform(each, "x86_64").library_file(library) for each in ("linux", "macos", "windows")] == files


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ('targets = ["linux-x86_64", "riscv64-linux-gnu"]', "none of the platforms"),
        ('targets = ["macos-arm"]', "macos-aarch64"),
        ('targets = ["linux-arm64", "aarch64-linux-gnu"]', "are one platform"),
        (f"{TWO}[platforms.macos]\ndefines = []", "`macos` is none of the targets"),
        (f'{TWO}[platforms.windows]\ndefines = ["1"]', "is not a define"),
        (f'{TWO}[platforms.windows]\nsources = ["demo.h"]', "it has none"),
        (f'{TWO}[platforms.windows]\nlibrary = "./a.dll"', "this is a path"),
        ("[java]\nclassifiers = true", "no `targets`"),
    ],
)
def test_a_wrong_contract_is_refused_at_its_line(tmp_path, rules, words):
    with pytest.raises(BindgenError, match=words) as caught:
        rows(contract(tmp_path, "int f(void);", rules))
    assert caught.value.problems[0].location.line >= 3


def test_a_problem_names_its_target(tmp_path):
    with pytest.raises(BindgenError, match="for x86_64-windows-gnu: not here"):
        rows(contract(tmp_path, "#ifdef _WIN32\n#error not here\n#endif\n", TWO))


def test_without_the_cross_extra_the_message_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "find_spec", lambda _: None)
    for rules in (TWO, 'targets = ["macos-arm64"]'):
        with pytest.raises(BindgenError, match=r"pip install '\.\[cross\]'"):
            rows(contract(tmp_path, "#include <mach/mach_time.h>\n", rules))
    assert [each.path for each in bindgen.doctor("python") if "cross" in each.name] == [None]


def test_the_report_says_where_a_declaration_exists(tmp_path):
    bindgen.generate(PORTED, lang="python", out=tmp_path)
    declared = json.loads((tmp_path / "report.json").read_text())["declarations"]
    assert {
        row["name"]: row["platforms"]
        for row in declared
        if "platforms" in row and "ported" in row["name"].lower()
    } == {
        **dict.fromkeys(("ported_umask", "ported_fork_limit", "ported_page"), SIX[:4]),
        **dict.fromkeys(("PORTED_BINARY", "PORTED_CONSOLE", "ported_window"), SIX[4:]),
        **dict.fromkeys(("ported_wide_length", "ported_window_code"), SIX[4:]),
    }


UNLIKE = """
#ifdef _WIN32
float scale(void);
int pick(int a, int b);
typedef struct { int b; float a; } pair;
#define LIMIT 5
#else
double scale(void);
int pick(int a);
typedef struct { float a; int b; } pair;
#define LIMIT 6
#endif
int first(pair p);
int take(int most);
int alike(long value);
"""


def test_a_function_with_no_one_safe_form_stays_raw(tmp_path):
    found = rows(contract(tmp_path, UNLIKE, f'{TWO}functions.take.params.most.default = "LIMIT"'))
    reason = "its safe form on linux-x86_64 differs from that on windows-x86_64"
    functions = {name: row.reason for name, row in found.items() if row.kind == "function"}
    assert functions == {**dict.fromkeys(("scale", "pick", "first", "take"), reason), "alike": ""}


def test_a_declared_struct_with_no_one_form_is_refused(tmp_path):
    with pytest.raises(BindgenError, match="the safe form of `Pair` on linux-x86_64 differs"):
        rows(contract(tmp_path, UNLIKE, f"{TWO}[structs.pair]"))


def test_an_assembler_label_loses_the_underscore_of_macos(tmp_path):
    header = 'int old(void) __asm__("_old$NEW");'
    plan, _ = pipeline.run(Source((contract(tmp_path, header, 'targets = ["macos-x86_64"]'),)))
    assert plan.native.functions["old"].symbol == "old$NEW"


@settings(max_examples=60)
@given(st.lists(st.sets(st.integers(0, 9)).map(sorted), min_size=1, max_size=4))
def test_merged_members_keep_their_order(tables):
    keys = all_keys(tables)
    assert sorted(keys) == sorted({key for table in tables for key in table})
    assert [key for key in keys if key in tables[0]] == tables[0]
