import pytest

from tests.support import ROOT, rust


@pytest.fixture(scope="session")
def crate(once):
    """`crate("examples/zstd")` is that contract's crate, which clippy has passed."""

    def get(contract):
        def build(folder):
            rust.clippy(rust.generate(folder, ROOT / contract / "bindgen.toml"))

        return once("rust-" + contract.replace("/", "-"), build) / "bindings/rust"

    return get
