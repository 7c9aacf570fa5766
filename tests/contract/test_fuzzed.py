"""Contracts that once gave a traceback."""

import pytest

from bindgen.lower import lower
from bindgen.model.problems import BindgenError
from tests.contract.support import bound


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('headers = "t.h"\n[structs.t_text]\ndispose = "typo"', r":4: .*there is no function `typo`"),
        (f'headers = "t.h"\nsources = "{"a" * 300}"', "does not exist"),
        (f'headers = "{"a" * 300}"', "aaaa"),
    ],
    ids=["dispose", "long source", "long header"],
)
def test_it_is_refused(tmp_path, rules, cause):
    with pytest.raises(BindgenError, match=cause):
        bound(tmp_path, rules, start='name = "t"\n')


def test_a_path_may_start_with_two_slashes(tmp_path):
    api = bound(tmp_path, "", start=f'name = "t"\nheaders = "/{tmp_path}/t.h"')
    assert lower(api).api.library.sources.headers == (str(tmp_path / "t.h"),)
