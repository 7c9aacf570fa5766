import pytest

from tests.kernels.library import Kernels, build


@pytest.fixture(
    scope="session",
    params=[
        "vector",
        "portable",
        *(pytest.param(each, marks=pytest.mark.full) for each in ("avx2", "baseline")),
    ],
)
def kernels(request, once):
    return Kernels(once(f"kernels-{request.param}", lambda folder: build(folder, request.param)))
