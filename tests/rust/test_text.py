"""Properties of the text that the backend writes, and the manual's examples."""

import re

from hypothesis import given
from hypothesis import strategies as st

from bindgen.backends.rust.comments import prose
from bindgen.backends.rust.names import KEYWORDS, Namespace
from bindgen.backends.rust.pretty import laid_out
from tests.support import ROOT, rust

WORDS = st.text("abcxyz_", min_size=1, max_size=30)
EXPRESSIONS = st.recursive(
    WORDS
    | st.sampled_from(['"a, (b; {"', "a < b", "a | b", "a && b || c", "a(b).c().d", "Vec::<u8>::new()"]),
    lambda inner: (
        st.builds(lambda name, parts: f"{name}({', '.join(parts)})", WORDS, st.lists(inner, max_size=4))
        | st.builds("call(|a, b| {{ let c = {}; {} }})".format, inner, inner)
        | st.builds("if {} {{ {} }} else {{ {} }}".format, WORDS, inner, inner)
        | st.builds("({} + 1) * 2".format, inner)
    ),
    max_leaves=12,
)


@given(EXPRESSIONS)
def test_layout_changes_only_spaces_and_the_commas_of_calls(code):
    def tokens(text):
        return re.sub(r"\s", "", text).replace(",)", ")")

    laid = laid_out(f"let value = {code};")
    assert tokens(laid) == tokens(f"let value = {code};")
    assert "+1,)" not in re.sub(r"\s", "", laid), "parentheses became a tuple"


@given(st.text("`~ \t\r\n->#1.a\u202e[]", max_size=40))
def test_no_comment_opens_a_block(text):
    for line in prose(text):
        assert line.isprintable()
        assert not re.match(r"\s|```|~~~|[-+>#]|\d+[.)]", line)


@given(st.lists(st.sampled_from(["type", "type_", "self", "self_", "a$", "a_", "1", "_1", "_", "Some"])))
def test_names_are_distinct_and_usable(names):
    namespace = Namespace()
    claimed = [namespace.claim(name) for name in names]
    assert len(set(claimed)) == len(names)
    assert all(name.removeprefix("r#").isidentifier() and name not in KEYWORDS for name in claimed)


def test_the_manual_runs(crate, tmp_path):
    page = (ROOT / "docs/rust.md").read_text("utf-8")
    blocks = [each for each in re.findall(r"```rust\n(.*?)```", page, re.DOTALL) if "sqlite::" in each]
    source = f'fn main() -> sqlite::Result<()> {{ {"".join(blocks)} println!("{len(blocks)}"); Ok(()) }}'
    assert rust.run_program(tmp_path, crate("examples/sqlite"), source) == "2\n"
