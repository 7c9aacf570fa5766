"""ndcore's ABI only ever grows."""

import bindgen
from tests.diff.support import lines
from tests.support import ROOT

REFRESH = "python -m bindgen inspect c_api --abi > c_api/abi.json"


def test_ndcore_keeps_its_saved_abi():
    comparison = bindgen.diff(ROOT / "c_api/abi.json", ROOT / "c_api")
    found = "\n".join(lines(comparison))
    assert not comparison.breaks, f"This breaks ndcore's callers. Add a new declaration instead:\n{found}"
    assert not comparison.changes, f"Nothing breaks. To hold ndcore to this too, run `{REFRESH}`:\n{found}"
