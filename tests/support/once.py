"""Building something once a test run, however many workers want it."""

import fcntl
import shutil


class Once:
    """The `once` fixture: `once("zlib-java", build)` calls `build(folder)` and returns that folder.

    Later calls with the key, from any worker, wait for the first and share its folder: only read it.
    """

    def __init__(self, root):
        self._root = root
        root.mkdir(exist_ok=True)

    def __call__(self, key, build):
        folder, done = self._root / key, self._root / f"{key}.done"
        with (self._root / f"{key}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                done.touch()
        return folder
