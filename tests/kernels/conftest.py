import pytest

from tests.kernels.library import BUILDS, Kernels, build


@pytest.fixture(scope="session", params=BUILDS)
def kernels(request, once):
    return Kernels(once(f"kernels-{request.param}", lambda folder: build(folder, BUILDS[request.param])))
