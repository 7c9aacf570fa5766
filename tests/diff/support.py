"""Comparing two texts as versions of one library."""

import bindgen
from tests.support.java import write_files

START = 'name = "lib"\nheaders = ["lib.h"]\nlibrary = "lib"\n'


def version(folder, header, contract=None):
    """The path to give to `diff`."""
    write_files(folder, {"lib.h": header} | ({} if contract is None else {"bindgen.toml": START + contract}))
    return folder / ("lib.h" if contract is None else "bindgen.toml")


def saved(source):
    path = source.with_name("abi.json")
    path.write_text(bindgen.inspect(source).to_abi())
    return path


def lines(comparison):
    return [f"{each.verdict} {each.name}: {each.what}" for each in comparison.changes]


def edited(text, old, new):
    assert text.count(old) == 1, old
    return text.replace(old, new)
