import pytest

from tests.support.toolchains import TOOLS


@pytest.fixture(scope="package", autouse=True)
def _lasting_zig_cache():
    """zig takes minutes to build Windows' C runtime, so that outlasts a run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZIG_GLOBAL_CACHE_DIR", str(TOOLS / "zig"))
        yield
