"""A draft's ownership rules, as the safe layer applies them."""

import random

from bindgen import contract
from bindgen.contract.matching import function_rules
from bindgen.parse import parse

OWNERSHIP = ("owned", "borrowed", "static", "free", "consumed", "retained_by", "lifetime", "copied", "retain")
LIBRARIES = {
    "libgit2": ("git2.h", "git2"),
    "libarchive": ("archive_entry.h", "archive"),
    "zstd": ("zstd.h", "zstd"),
}


def ownership_rules(path, safe):
    """`{"function.slot": keys}` for the safe functions, and `{"type": destructor}`."""
    loaded = contract.load(path)
    root = loaded.document.root
    found = {
        key: f"{verb} = {rule[verb]}"
        for kind, verb in (("handles", "free"), ("structs", "dispose"))
        for key, rule in root.tables(kind)
        if verb in rule
    }
    for name, rules in function_rules(root, parse(loaded.library.sources), []).items():
        for slot, rule in [("result", rules.result), *((each.position, each.rule) for each in rules.params)]:
            if name in safe and (keys := rule.given(*OWNERSHIP)):
                found[f"{name}.{slot}"] = " ".join(keys)
    return found


def drawn(rules, count, seed):
    return sorted(random.Random(seed).sample(sorted(rules), count))
