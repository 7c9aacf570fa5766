"""A contract is read, bound to the test kit's header, lowered and rendered. What is rendered must parse."""

import ast
import copy
import re
import sys
import tomllib
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any
from xml.etree import ElementTree

import atheris
import tomli_w

# Only these stages are traced, since following the templates would slow each input many times over.
with atheris.instrument_imports(include=["bindgen.contract"]):
    from bindgen import contract as contracts
    from bindgen.contract import schema

from bindgen.build.languages import LANGUAGES
from bindgen.lower import lower
from bindgen.model import patterns
from bindgen.parse import parse
from fuzz import ROOT, guided, trees

KIT = ROOT / "tests/fixtures/kit/bindgen.toml"
TEXT = KIT.read_text()
RULES = tomllib.loads(TEXT)
HEADER = parse(contracts.load(KIT).library.sources)
FILE = Path(sys.argv[1]) / "bindgen.toml"
TOKENS = """* ? [ ] { } , {a,b} [z-a] ( ) () . .. / -> & - + % << == ! _ __ é ² ٣ #x /* // </a> {{
0 1 -1 1e999 0x 08 1/0 1<<99 'ab' L'a' 1.5 0b1 1u (int)1 sizeof(int) 1,2 1;2 {1} a[0] 1?2:3 1)+(2 1),y=(2
class self this new type fn def None close toString Object String Error result sizeof NULL"""
AWKWARD = (*TOKENS.split(), "", *" \0\n\r\\'\"\u2028", '"""', "*/", "\\u000a", "a" * 300)
PARSERS: dict[str, Callable[[str], object]] = {
    ".py": ast.parse,
    ".toml": tomllib.loads,
    ".xml": ElementTree.fromstring,
}


def _strings(tree: Any) -> list[str]:
    return sorted(
        {each for at, key in trees.places(tree) for each in (key, at[key]) if isinstance(each, str)}
    )


WORDS = [*_strings(RULES), *HEADER.records, *HEADER.enums, *HEADER.constants, *HEADER.typedefs]


def _functions(text: str) -> dict[str, Any]:
    """An input is bound only to the functions that it names, which makes it quick."""
    named = set(re.findall(r"\w+", text))
    return {name: each for name, each in HEADER.functions.items() if name in named}


def attempt(data: bytes) -> None:
    FILE.write_bytes(data)
    contract = contracts.load(FILE)
    if any(each.name not in HEADER.prototypes for each in contract.library.sources.prototypes):
        return  # Clang would have to read it.
    header = replace(HEADER, functions=_functions(contract.document.text))
    plan = lower(contracts.bind(contract, header))
    # Rendering costs ten times the rest, so inputs take turns at the languages, and some have none.
    for language in LANGUAGES[zlib.crc32(data) % (2 * len(LANGUAGES)) :][:1]:
        for name, text in language.render(plan).files.items():
            if isinstance(text, str):
                text.encode()
                PARSERS.get(Path(name).suffix, len)(text)


def _optional(rule: Any) -> Any:
    """The same rule, which need not match anything."""
    if isinstance(rule, list):
        return [_optional(each) for each in rule]
    made = {key: value for key, value in rule.items() if key != "except"}
    made["optional"] = True
    if "types" in made:
        made["types"] = {key: _optional(each) for key, each in made["types"].items()}
    return made


def _about(name: str) -> dict[str, Any]:
    """The kit's rules for one function, and for what those rules and its types mention."""
    whole: dict[str, Any] = {"name": "kit", "headers": ["kit.h"], "strip_prefix": "kit_", "functions": {}}
    wanted, before = {name}, set[str]()
    while wanted != before:
        before = set(wanted)
        for function in sorted(before & {*HEADER.functions, *HEADER.prototypes}):
            whole["functions"].setdefault(function, {})
            wanted |= set(re.findall(r"\w+", repr(HEADER.functions.get(function))))
        for section, table in RULES.items():
            for key, rule in table.items() if isinstance(table, dict) else ():
                if section == "enums" or any(patterns.matches(each, key) for each in _of(section, before)):
                    whole.setdefault(section, {})[key] = _optional(rule)
                    wanted |= set(re.findall(r"\w+", repr(_optional(rule))))
    return whole


def _of(section: str, names: set[str]) -> set[str]:
    return names & {*HEADER.functions, *HEADER.prototypes} if section == "functions" else names


def seeds() -> Iterator[bytes]:
    for name in (*HEADER.functions, *HEADER.prototypes):
        yield tomli_w.dumps(_about(name)).encode()


def _add(table: dict[str, Any], kind: Any, random: Random, words: list[str]) -> None:
    """Gives some table below this one a key and a value that the schema allows."""
    named = isinstance(kind, schema.Named)
    inner = [key for key, each in table.items() if isinstance(each, dict) and (named or key in kind)]
    key = random.choice(inner if inner and random.randrange(4) else words if named else list(kind))
    below = kind.each if named else kind[key]
    if not isinstance(below, schema.Leaf):
        if isinstance(table.setdefault(key, {}), dict):
            _add(table[key], below, random, words)
        return
    choices = [*re.findall(r'"(.*?)"', below.description) * 20, *words]
    for _ in range(40):
        value = [trees.leaf(random, choices) for _ in range(random.randint(1, 2))]
        if below.accepts(chosen := value[0] if random.randrange(4) else value):
            table[key] = copy.deepcopy(chosen)
            return


def mutated(data: bytes, random: Random) -> bytes | None:
    try:
        rules = tomllib.loads(data.decode())
    except (ValueError, RecursionError):
        return None
    near = [each.name for function in _functions(data.decode()).values() for each in function.type.params]
    near = [each for each in near if each] + _strings(rules)
    words = [*random.choices(near or WORDS, k=12), *random.choices(WORDS, k=3), *random.choices(AWKWARD, k=8)]
    if random.randrange(3):
        _add(rules, schema.CONTRACT, random, words)
    else:
        trees.change(rules, random, words)
    return tomli_w.dumps(rules).encode()


guided.fuzz(seeds(), attempt, mutated)
