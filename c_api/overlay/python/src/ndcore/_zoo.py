"""Finding and loading models by name."""

from __future__ import annotations

import os
from typing import NamedTuple, Self

import ndcore as xp


class ZooEntry(NamedTuple):
    """A model that can be loaded."""

    name: str
    version: str
    task: str


class ModelZoo:
    """The models that one index lists. Any number of threads may use it, and its models outlive it."""

    def __init__(
        self,
        location: str | os.PathLike[str],
        cache: str | os.PathLike[str] | None = None,
        *,
        timeout: float = 30,
    ) -> None:
        """Reads the index in a folder, in a jar or zip (perhaps followed by `!/folder`), or at an address.

        `cache` is where checked copies of its files are kept. `timeout` is how many seconds a server may be
        silent.
        """
        from ._sources import source_at

        location = os.fspath(location)
        self._source = source_at(location, timeout)
        with xp.NDManager() as manager:
            self._catalog = manager.detach(xp.Catalog(location, self._source.fetch, cache, manager=manager))

    def load(
        self,
        name: str | None = None,
        version: str | None = None,
        task: str | None = None,
        *,
        manager: xp.NDManager | None = None,
    ) -> xp.Model:
        """The highest version of the one model that matches. None matches anything."""
        from ._sources import sha256

        return self._catalog.load(self._source.fetch, sha256, name, version, task, manager=manager)

    def list(
        self, name: str | None = None, version: str | None = None, task: str | None = None
    ) -> list[ZooEntry]:
        """The models that match, by name and then from the highest version down."""
        return [ZooEntry(*each) for each in zip(*self._catalog.find(name, version, task), strict=True)]

    def close(self) -> None:
        """Frees the index now, and not on the last reference."""
        self._catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
