"""The contract's `[package]`: description, licence, addresses, authors and notices."""

import re
from pathlib import Path

from bindgen.contract.rule import Rule
from bindgen.model.about import About, Author

MAX_TEXT_BYTES = 16 << 20

# XML cannot hold these, even escaped.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_FILE_NAME = re.compile(r"\w([\w .+-]*[\w+])?")
# A jar's META-INF has these of its own, and a CMake project's notices take the last.
_TAKEN = ("manifest.mf", "maven", "third-party-notices.txt")


def _line(rule: Rule, key: str, text: str) -> str:
    line = " ".join(text.split())
    if found := _NOT_TEXT.search(line):
        raise rule.misfit(key, f"`{key}` has the control character U+{ord(found[0]):04X}", "remove it")
    return line


def _address(rule: Rule, key: str) -> str:
    address = _line(rule, key, rule.get(key, ""))
    if address and not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", address):
        fix = "give one such as https://example.org/foo, with no user name or password"
        raise rule.misfit(key, f"`{key}` is not a public web address", fix)
    return address


def _license(rule: Rule) -> str:
    if "license" not in rule:
        return ""
    from packaging import licenses  # Few contracts need its list.

    try:
        return licenses.canonicalize_license_expression(rule["license"])
    except licenses.InvalidLicenseExpression:
        cause = f"{rule['license']!r:.80} is not an SPDX licence expression"
        fix = 'give one such as "MIT", "MIT OR Apache-2.0" or, for terms of your own, "LicenseRef-Foo"'
        raise rule.misfit("license", cause, fix) from None


def _author(rule: Rule, text: str) -> Author:
    line = _line(rule, "authors", text)
    if not (found := re.fullmatch(r"([^<>]+?)(?: ?<([^<>@\s]+@[^<>@\s]+)>)?", line)):
        raise rule.misfit("authors", f"{line!r:.80} is not an author", 'write "Name" or "Name <address>"')
    return Author(found[1], found[2] or "")


def _read(rule: Rule, key: str, path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise rule.misfit(key, f"{path} is over {MAX_TEXT_BYTES >> 20} MiB", "name a text file")
        return path.read_text("utf-8-sig")
    except OSError as error:
        cause = f"cannot read {path}: {error.strerror}"
        raise rule.misfit(key, cause, "name a file; paths are relative to the contract") from None
    except UnicodeDecodeError:
        raise rule.misfit(key, f"{path} is not UTF-8 text", "save it as UTF-8") from None


def _texts(rule: Rule, folder: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The licences and the notices."""
    notices = rule.table("notices")
    wanted = [(rule, "license_files", Path(each).name, each) for each in rule.each("license_files")]
    wanted += [(notices, title, f"NOTICE-{title}.txt", each) for title, each in notices.values.items()]
    texts: tuple[dict[str, str], dict[str, str]] = ({}, {})
    taken = set(_TAKEN)
    for table, key, name, path in wanted:
        text = _read(table, key, folder / path)
        if not _FILE_NAME.fullmatch(name) or ".." in name or len(name.encode()) > 200:
            fix = "use a short name of letters, digits, spaces and . + - _"
            raise table.misfit(key, f"a package cannot hold a file called {name!r:.80}", fix)
        if name.casefold() in taken:
            raise table.misfit(key, f"the package has another file called {name}", "rename this one")
        taken.add(name.casefold())
        texts[table is notices][name] = text
    return texts


def about(rule: Rule, folder: Path) -> About:
    repository = _address(rule, "repository")
    licenses, notices = _texts(rule, folder)
    return About(
        description=_line(rule, "description", rule.get("description", "")),
        license=_license(rule),
        homepage=_address(rule, "homepage") or repository,
        repository=repository,
        authors=tuple(_author(rule, each) for each in rule.each("authors")),
        readme=_read(rule, "readme", folder / rule["readme"]) if "readme" in rule else "",
        licenses=licenses,
        notices=notices,
    )
