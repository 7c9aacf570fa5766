"""Drafting small headers, and reading back what the contract then says of a function."""

import tomllib
from pathlib import Path

import bindgen
from bindgen import contract
from bindgen.contract.matching import function_rules
from bindgen.parse import parse

SHELF = Path(__file__).parent / "shelf"
PRELUDE = """
#include <stddef.h>
typedef struct ab_db ab_db;
typedef struct ab_item ab_item;
ab_db *ab_db_new(void);
void ab_db_free(ab_db *db);
ab_item *ab_item_new(void);
void ab_item_free(ab_item *item);

"""


class Drafted:
    def __init__(self, folder, header=None, **options):
        if header is not None:
            (folder / "ab.h").write_bytes(header.encode() if isinstance(header, str) else header)
        self.result = bindgen.init(folder / "ab.h", out=folder, **options)
        self.path = self.result.path
        self.text = self.path.read_text("utf-8-sig")
        self.values = tomllib.loads(self.text)
        self.reasons = {row.name: row.reason for row in self.result.declarations if row.kind == "function"}
        self.safe = {name for name, reason in self.reasons.items() if reason is None}

    def rules(self, name):
        """The keys that hold for a function: its own, `result`, and each parameter's by position."""
        loaded = contract.load(self.path)
        found = function_rules(loaded.document.root, parse(loaded.library.sources), [])[name]
        slots = {"result": found.result, **{each.position: each.rule for each in found.params}}
        own = {key: found.rule[key] for key in found.rule.given("errors", "keep_result", "end")}
        given = {slot: {key: rule[key] for key in rule.given(*rule.values)} for slot, rule in slots.items()}
        return own | {slot: keys for slot, keys in given.items() if keys}
