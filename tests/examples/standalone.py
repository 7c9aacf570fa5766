"""Checks that a pipeline's packages do without Python."""

import zipfile

from tests.support.process import run

NO_PYTHON = {"PATH": "/nonexistent", "PYTHONPATH": None, "PYTHONHOME": None}


def assert_links_no_python(binary):
    needed = [line.split()[0] for line in run("ldd", binary).stdout.splitlines()]
    symbols = run("nm", "--dynamic", "--undefined-only", "--format=just-symbols", binary).stdout.split()
    assert any(name.startswith("libc.") for name in needed)
    assert not [name for name in needed if "python" in name]
    assert not [name for name in symbols if name.startswith(("Py", "_Py"))]


def assert_jar_links_no_python(jar, folder):
    with zipfile.ZipFile(jar) as archive:
        (library,) = (name for name in archive.namelist() if name.endswith(".so"))
        assert_links_no_python(archive.extract(library, folder))
