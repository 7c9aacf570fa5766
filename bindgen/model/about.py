"""What a package says of itself to a registry and to its users."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# The folder of every project that holds the licence and the notices.
LICENSES = "licenses"


@dataclass(frozen=True, slots=True)
class Author:
    name: str
    email: str = ""

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>" if self.email else self.name


@dataclass(frozen=True, slots=True)
class About:
    """Each string is one line, and empty if the contract does not give it. `license` is an SPDX expression.

    `licenses` and the `notices` of bundled libraries are texts, by their file names in the package.
    """

    description: str = ""
    license: str = ""
    homepage: str = ""
    repository: str = ""
    authors: tuple[Author, ...] = ()
    readme: str = ""
    licenses: Mapping[str, str] = field(default_factory=dict)
    notices: Mapping[str, str] = field(default_factory=dict)

    @property
    def files(self) -> dict[str, str]:
        """The texts, by their paths in a project."""
        return {f"{LICENSES}/{name}": text for name, text in {**self.licenses, **self.notices}.items()}

    @property
    def license_file(self) -> str:
        """The path of the first licence, if there is one."""
        return next((f"{LICENSES}/{name}" for name in self.licenses), "")
