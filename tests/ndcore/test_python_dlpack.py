"""DLPack with NumPy and PyTorch, in a process of its own, which must also exit cleanly."""

import sys
from pathlib import Path

import pytest

from tests.support import toolchains
from tests.support.process import run

SHARED = ["to_the_peer", "from_the_peer", "every_data_type", "while_an_exception_is_pending"]


def check(python, site, peer, cases):
    program = Path(__file__).with_name("dlpack_cases.py")
    done = run(python, "-X", "dev", program, peer, *cases, env={"PYTHONPATH": site})
    assert done.stdout == "".join(f"{case} 0\n" for case in cases)
    assert "Exception ignored" not in done.stderr


def test_with_numpy(python_site):
    more = ["keywords", "read_only", "unconsumed_and_refused_capsules", "on_a_native_thread"]
    check(sys.executable, python_site, "numpy", SHARED + more)


@pytest.mark.full
def test_with_pytorch(python_site):
    check(toolchains.torch_python(), python_site, "torch", SHARED)


def test_ndcore_does_not_import_numpy(python_site):
    program = (
        "import sys, ndcore as xp; print(xp.from_dlpack(xp.asarray(b'a')).tolist(), 'numpy' in sys.modules)"
    )
    assert run(sys.executable, "-c", program, env={"PYTHONPATH": python_site}).stdout == "[97] False\n"
