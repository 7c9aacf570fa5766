"""Real headers and contracts compile, layout assertions included, and are clean under clippy and rustdoc."""

import pytest

from tests.support import rust, toolchains

FULL = pytest.mark.full


@pytest.mark.parametrize(
    "header",
    [
        "sqlite3.h",
        "zstd.h",
        "zlib.h",
        pytest.param("git2.h", marks=FULL),
        pytest.param("vulkan/vulkan_core.h", marks=FULL),
    ],
)
def test_a_header_with_no_contract(tmp_path, header):
    rust.clippy(rust.generate(tmp_path, header, "--name", "plain"))


@FULL
def test_mxnet_with_no_contract(tmp_path):
    include = toolchains.mxnet() / "include"
    rust.clippy(rust.generate(tmp_path, include / "mxnet/c_api.h", "--name", "mxnet", "-I", include))


@pytest.mark.parametrize(
    "contract", ["examples/sqlite", "tests/rust/corners", pytest.param("examples/libgit2", marks=FULL)]
)
def test_comments_stay_text(crate, contract):
    rust.cargo(crate(contract), "doc", "--no-deps", "--quiet", env={"RUSTDOCFLAGS": "-D warnings"})
    assert "running 0 tests" in rust.cargo(crate(contract), "test", "--doc").stdout
