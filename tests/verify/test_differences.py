"""Faults planted in generated sources, in the header and in the library are each named."""

import shutil

import pytest

from tests.cli.tally import contents
from tests.support.process import bindgen
from tests.support.raw import CONSTRUCTS

ALLOW = ("--allow-missing", "case_*not_exported")
JAVA = "java/src/main/java/constructs/raw"
PYTHON = "python/src/constructs/raw"

# For each language: a file, some text in it, and what replaces that.
PLANTED = {
    "java": [
        (f"{JAVA}/case_pair.java", "OFFSET_b = 8L", "OFFSET_b = 4L"),
        (f"{JAVA}/case_bits.java", "address(), 3L, 15", "address(), 4L, 15"),
        (f"{JAVA}/case_bits.java", "Bits.signed(", "Bits.unsigned("),
        (f"{JAVA}/C.java", "CASE_CAST = 65534", "CASE_CAST = -2"),
        (f"{JAVA}/C.java", "CASE_TWICE =", "CASE_THRICE ="),
        (f"{JAVA}/case_line.java", "ALIGN = 64L", "ALIGN = 32L"),
    ],
    "rust": [
        ("rust/src/sys/types.rs", "#[repr(C)]\n#[derive(Clone, Copy, Debug)]\npub struct case_pair ",
         "#[repr(C, packed(4))]\n#[derive(Clone, Copy, Debug)]\npub struct case_pair "),
        ("rust/src/sys/types.rs", "_bits, 3, 15", "_bits, 4, 15"),
        ("rust/src/sys/types.rs", "signed_bits(&self._bits, 0, 3)", "bits(&self._bits, 0, 3)"),
        ("rust/src/sys/constants.rs", "CASE_CAST: u16 = 65534", "CASE_CAST: i16 = -2"),
        ("rust/src/sys/constants.rs", "CASE_TWICE:", "CASE_THRICE:"),
        ("rust/src/sys/types.rs", "align(64)", "align(32)"),
    ],
    "python": [
        (f"{PYTHON}/_types.py", '("b", "double", 8)', '("b", "double", 4)'),
        (f"{PYTHON}/_types.py", '"unsigned", 3, 15', '"unsigned", 4, 15'),
        (f"{PYTHON}/_types.py", '"signed", 0, 3', '"unsigned", 0, 3'),
        (f"{PYTHON}/_symbols.py", '"CASE_CAST": 65534', '"CASE_CAST": -2'),
        (f"{PYTHON}/_symbols.py", '"CASE_TWICE":', '"CASE_THRICE":'),
        (f"{PYTHON}/_types.py", "(64, 64,", "(64, 32,"),
    ],
}  # fmt: skip
CAUGHT = [
    "case_pair.b: offset: expected 8, found 4",
    "case_bits.wide: bits read: expected 3 to 17, found 4 to 18",
    "case_bits.wide: bits written: expected 3 to 17, found 4 to 18",
    "case_bits.low: value of all ones: expected -1, found 7",
    "CASE_TWICE: declaration: expected present, found absent",
    "struct case_line: alignment: expected 64, found 32",
]


@pytest.fixture
def out(once, tmp_path):
    def build(folder):
        bindgen("generate", CONSTRUCTS, "--lang", "java,rust,python", "--out", folder)

    return shutil.copytree(once("constructs-to-verify", build), tmp_path / "out")


def plant(out, *faults):
    for file, right, wrong in faults:
        text = (out / file).read_text("utf-8")
        assert right in text
        (out / file).write_text(text.replace(right, wrong), "utf-8")


def named(done):
    return [line for line in done.stdout.splitlines() if ": expected " in line]


def test_every_package_in_out_is_checked_and_left_alone(out):
    before = contents(out)
    done = bindgen("verify", CONSTRUCTS, "--out", out, *ALLOW)
    assert "Checked java, rust, python in" in done.stdout
    assert done.stdout.endswith("No differences\n")
    assert contents(out) == before


@pytest.mark.parametrize("language", PLANTED)
def test_planted_faults_are_named(language, out):
    plant(out, *PLANTED[language])
    lines = named(bindgen("verify", CONSTRUCTS, "--out", out, "--lang", language, *ALLOW, status=1))
    assert {f"{language}: {each}" for each in CAUGHT} <= set(lines)
    assert any(line.startswith(f"{language}: CASE_CAST: value: expected 65534, found ") for line in lines)
    assert not [line for line in lines if "case_span" in line or "CASE_TOP" in line]


def test_a_java_accessor_that_ignores_its_offset_is_named(out):
    plant(out, (f"{JAVA}/case_pair.java", "putDouble(address() + OFFSET_b", "putDouble(address() + 4"))
    done = bindgen("verify", CONSTRUCTS, "--out", out, "--lang", "java", *ALLOW, status=1)
    assert "java: case_pair.b: offset: expected 8, found 4" in named(done)


def test_a_false_assertion_in_a_crate_is_named(out):
    plant(out, ("rust/src/sys/types.rs", " b at 8;", " b at 4;"))
    done = bindgen("verify", CONSTRUCTS, "--out", out, "--lang", "rust", *ALLOW, status=1)
    assert named(done) == ["rust: case_pair.b: assertion that its offset is 4: expected true, found false"]


def test_missing_symbols_are_named_unless_allowed(out):
    allow = ("--allow-missing", "case_not_exported")
    assert named(bindgen("verify", CONSTRUCTS, "--out", out, "--lang", "python", *allow, status=1)) == [
        f"library: {name}: symbol: expected {name}, found none in libconstructs.so"
        for name in ("case_union_not_exported", "case_variable_not_exported")
    ]


def test_a_contract_denies_or_skips_what_the_library_lacks(tmp_path):
    (tmp_path / "maths.h").write_text("double cos(double);\nint lacking(void);\nextern int gone;\n")
    contract = 'name = "maths"\nheaders = ["maths.h"]\nlibrary = "libm.so.6"\n'
    (tmp_path / "bindgen.toml").write_text(contract)
    assert len(named(bindgen("verify", "--lang", "python", cwd=tmp_path, status=1))) == 2
    (tmp_path / "bindgen.toml").write_text(f'{contract}deny = ["gone"]\nfunctions.lacking.skip = "absent"\n')
    bindgen("verify", cwd=tmp_path)


def test_the_oracle_is_the_c_compiler_and_not_the_model(tmp_path):
    (tmp_path / "p.h").write_text(
        "struct p { char a; int b; };\n#ifndef OTHER\n#define ONLY_HERE 1\n#endif\n"
    )
    env = {"CC": "gcc -fpack-struct=2 -DOTHER"}
    assert named(bindgen("verify", "p.h", "--lang", "python", cwd=tmp_path, env=env, status=1)) == [
        "python: ONLY_HERE: declaration: expected absent, found present",
        "python: struct p: size: expected 6, found 8",
        "python: struct p: alignment: expected 2, found 4",
        "python: p.b: offset: expected 2, found 4",
    ]


def test_a_package_older_than_its_header_differs(tmp_path):
    (tmp_path / "p.h").write_text("struct p { int a; };\n")
    bindgen("generate", "p.h", "--lang", "python", cwd=tmp_path)
    (tmp_path / "p.h").write_text("struct p { short a; };\nstatic inline int added(void) { return 1; }\n")
    lines = named(bindgen("verify", "p.h", cwd=tmp_path, status=1))
    assert "python: p.a: size: expected 2, found 4" in lines
    assert "python: added: declaration: expected present, found absent" in lines


def test_a_missing_compiler_is_status_2_and_writes_nothing(tmp_path):
    done = bindgen("verify", CONSTRUCTS, cwd=tmp_path, env={"CC": "no-such-compiler"}, status=2)
    assert "a C compiler was not found" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_missing_library_is_status_2(tmp_path):
    (tmp_path / "p.h").write_text("int f(void);\n")
    done = bindgen("verify", "p.h", "--library", "nowhere", "--lang", "python", cwd=tmp_path, status=2)
    assert "libnowhere.so" in done.stderr
    assert "P_LIBRARY_PATH" in done.stderr


def test_a_package_that_does_not_compile_is_status_2(out):
    plant(out, ("rust/src/sys/constants.rs", "= 65534;", "= 65534"))
    done = bindgen("verify", CONSTRUCTS, "--out", out, "--lang", "rust", status=2)
    assert "constants.rs" in done.stderr
