"""The kit is a fair judge: with the other fixtures it leaves out no key, and it notices each misuse."""

import re
import signal
import tomllib

import pytest

from bindgen.build.tools import c_compiler
from tests.scenarios.languages import FIXTURES
from tests.support import ROOT
from tests.support.process import run

KIT = FIXTURES / "kit"
STORE = 'kit_store *s; kit_store_open("s", &s);'
MISUSES = {
    "kit_box *b = kit_box_new(1); kit_box_free(b); kit_box_free(b);": "double free",
    'char *text = kit_greet("a", "b"); kit_free(text); kit_free(text);': "double free",
    "kit_box *b = kit_box_new(1); kit_box_free(b); kit_box_new(2); kit_box_value(b);": "use after free",
    "kit_box_free(kit_box_zero());": "static memory freed",
    "kit_box *b = kit_box_new(1); kit_box_shadow(b); kit_box_free(b);": "freed before what depends on it",
    f"{STORE} kit_cursor_open(s); kit_store_close(s);": "freed before what depends on it",
    f"{STORE} START(kit_store_wait, s); kit_await_waiter(); kit_store_put(s, 1);": "concurrent use",
    "START(kit_pen_stroke, kit_pen_new()); pthread_join(thread, 0);": "used off its own thread",
    "kit_tally t; kit_tally_init(&t, 0); kit_tally moved = t; kit_tally_add(&moved, 1);": "the tally moved",
}
PROGRAM = """
#include "kit.h"
#include <pthread.h>
#include <stdlib.h>
#define START(f, x) pthread_t thread; pthread_create(&thread, 0, (void *(*)(void *))(void (*)(void))f, x)
int main(int count, char **words) { switch (atoi(words[count - 1])) { CASES } }
"""


@pytest.fixture(scope="module")
def misuser(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misuse")
    cases = "\n".join(f"case {number}: {{ {steps} break; }}" for number, steps in enumerate(MISUSES))
    (folder / "main.c").write_text(PROGRAM.replace("CASES", cases))
    sources = (folder / "main.c", *sorted(KIT.glob("src/*.c")))
    run(
        *c_compiler(),
        "-Wall",
        "-Wextra",
        "-Werror",
        "-I",
        KIT,
        "-o",
        folder / "main",
        *sources,
        "-lm",
        "-pthread",
    )
    return folder / "main"


@pytest.mark.parametrize(("number", "complaint"), list(enumerate(MISUSES.values())))
def test_misuse_aborts(misuser, number, complaint):
    assert complaint in run(misuser, number, status=-signal.SIGABRT).stderr


def keys_in(value):
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from keys_in(each)


def test_the_contracts_use_every_documented_key():
    reference = (ROOT / "docs/contract.md").read_text("utf-8").partition("\n## Functions\n")[2]
    first_cells = re.findall(r"^\| (`.*?) \|", reference, re.MULTILINE)
    documented = {key for cell in first_cells for key in re.findall(r"`\[?([a-z_]+)[^`]*`", cell)}
    assert len(documented) > 70
    contracts = [
        (FIXTURES / name / "bindgen.toml").read_text("utf-8") for name in ("kit", "algebra", "ledger")
    ]
    assert documented <= set(keys_in([tomllib.loads(each) for each in contracts]))
