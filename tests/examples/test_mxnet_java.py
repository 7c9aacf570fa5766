"""The MXNet example."""

import pytest

from tests.support import toolchains


@pytest.mark.full
def test_an_operator_gives_its_result_or_the_last_error(mxnet_java, transport):
    done = mxnet_java.run("Product", transport=transport, env={"MXNET_LIBRARY_PATH": toolchains.mxnet()})
    product, _, refusal = done.stdout.partition("\n")
    assert product == "[2, 2] [7.0, 3.5, 16.0, 8.0]"
    assert refusal.startswith("refused: ")
    assert "dot shape error: [2,3] X [2,3]" in refusal
