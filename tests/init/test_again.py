"""Running `init` on a contract that exists."""

import pytest

import bindgen
from tests.init.support import PRELUDE, Drafted

OLD = (
    PRELUDE
    + "enum { AB_OK, AB_ERROR = -1 };\n"
    + "".join(f"int ab_db_open_{each}(ab_db *db, const char *key);\n" for each in "abcde")
    + "void ab_db_close(ab_db *db);\nvoid ab_sum(const void *data, size_t size);\n"
)
NEW = """
typedef struct ab_job ab_job;
int ab_job_create(ab_db *db, ab_job **out);
void ab_job_free(ab_job *job);
void ab_item_destroy(ab_item *item);
int ab_db_count(ab_db *db, const char *data, size_t size);
int ab_db_open_f(ab_db *db, const char *key);
"""


def _edited(drafted, old, new):
    assert old in drafted.text
    drafted.path.write_text(drafted.path.read_text().replace(old, new))


def test_nothing_new_changes_nothing(tmp_path):
    first = Drafted(tmp_path, OLD)
    stamp = first.path.stat().st_mtime_ns
    again = Drafted(tmp_path)
    assert (again.result.created, again.result.changed, again.text) == (False, False, first.text)
    assert again.path.stat().st_mtime_ns == stamp


@pytest.mark.parametrize(
    ("start", "newline", "end"),
    [("", "\n", "\n"), ("\ufeff", "\r\n", "\r\n"), ("", "\n", ""), ("", "\r", "\r")],
)
def test_edits_and_deletions_stay_byte_for_byte(tmp_path, start, newline, end):
    first = Drafted(tmp_path, OLD)
    _edited(first, 'free = "ab_db_free"', 'free = "ab_db_free"  # vérifié\nname = "Store"')
    kept = [each for each in first.path.read_text().split("\n\n") if "ab_sum" not in each]
    mine = (start + "\n\n".join(kept).rstrip().replace("\n", newline) + end).encode()
    first.path.write_bytes(mine)

    again = Drafted(tmp_path, OLD + NEW)
    content = again.path.read_bytes()
    assert content.startswith(mine)
    assert len(content.splitlines()) == content.count(newline.encode())
    assert "ab_sum" not in again.safe
    assert {"ab_job_create", "ab_job_free", "ab_db_count", "ab_db_open_f"} <= again.safe
    assert again.result.doubted == ("ab_item_destroy",)
    assert bindgen.inspect(tmp_path).declarations == again.result.declarations
    assert Drafted(tmp_path).path.read_bytes() == content


def test_new_functions_get_what_a_fresh_draft_gives(tmp_path):
    (tmp_path / "fresh").mkdir()
    assert 'functions."ab_*"' in Drafted(tmp_path, OLD).text
    again, fresh = Drafted(tmp_path, OLD + NEW), Drafted(tmp_path / "fresh", OLD + NEW)
    assert again.safe == fresh.safe
    for name in ("ab_job_create", "ab_db_count", "ab_db_open_f"):
        assert again.rules(name) == fresh.rules(name)


def test_new_rules_use_a_renamed_convention(tmp_path):
    first = Drafted(tmp_path, OLD)
    _edited(first, "errors.status", "errors.mine")
    _edited(first, '"status"', '"mine"')
    again = Drafted(tmp_path, OLD + NEW)
    assert again.rules("ab_job_create")["errors"] == "mine"
    assert "status" not in again.values["errors"]


def test_a_deleted_handle_stays_deleted(tmp_path):
    first = Drafted(tmp_path, "typedef struct ab_x ab_x; int ab_size(ab_x *x); void ab_go(void);")
    _edited(first, "[handles.ab_x]", "")
    again = Drafted(
        tmp_path,
        "typedef struct ab_x ab_x; int ab_size(ab_x *x); ab_x *ab_x_new(void); void ab_x_free(ab_x *);",
    )
    assert "handles" not in again.values
    assert again.safe == set()
    assert bindgen.inspect(tmp_path).declarations == again.result.declarations


def test_a_destructor_that_comes_later_is_not_callable(tmp_path):
    header = "typedef struct ab_x ab_x; int ab_size(ab_x *x);"
    Drafted(tmp_path, header)
    assert Drafted(tmp_path, header + "void ab_x_free(ab_x *x);").safe == {"ab_size"}


def test_the_destructor_that_the_user_replaced_is_not_callable(tmp_path):
    _edited(Drafted(tmp_path, OLD), 'free = "ab_db_free"', 'free = "ab_db_close"')
    again = Drafted(tmp_path)
    assert again.result.doubted == ("ab_db_free",)
    _edited(again, again.text[again.text.index("[functions.ab_db_free]") :].partition("\n\n")[0], "")
    assert not Drafted(tmp_path).result.changed


def test_the_users_own_rules_win(tmp_path):
    first = Drafted(tmp_path, OLD)
    first.path.write_text(first.text + '\n[functions."ab_job_*"]\nraw = "not for us"\noptional = true\n')
    again = Drafted(tmp_path, OLD + NEW)
    assert again.reasons["ab_job_create"] == "not for us"


def test_a_contract_written_without_init(tmp_path):
    mine = 'name = "ab"\nheaders = ["ab.h"]\n\n[handles.ab_db]\nfree = "ab_db_close"\n'
    (tmp_path / "bindgen.toml").write_text(mine)
    again = Drafted(tmp_path, OLD)
    assert again.text.startswith(mine)
    assert again.values["handles"]["ab_db"] == {"free": "ab_db_close"}
    assert {"ab_db_new", "ab_item_new", "ab_sum"} <= again.safe
    assert "ab_db_free" not in again.safe
    assert not Drafted(tmp_path).result.changed


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("void ab_sum(const void *data, size_t size);", "", "ab_sum"),
        ("const void *data, size_t size);\n", "const void *bytes, size_t size);\n", "data"),
        ("ab_item *ab_item_new(void);\nvoid ab_item_free(ab_item *item);", "", "ab_item_free"),
    ],
)
def test_rules_for_what_has_gone_are_named_and_left(tmp_path, old, new, word):
    first = Drafted(tmp_path, OLD)
    again = Drafted(tmp_path, OLD.replace(old, new) + "void ab_say(const void *p, size_t n);")
    assert again.text.startswith(first.text)
    assert "ab_say" in again.safe
    problem = next(each for each in again.result.stale if word in each.cause)
    assert word in again.text.splitlines()[problem.location.line - 1]
    assert problem.fix
