"""One set of Java sources from those of each target.

Members that are alike stay as they are. One that differs chooses by `BindgenPlatform`'s constants, which
the JIT compiler folds, so a platform runs the very code that it would have in a package of its own.
"""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bindgen.backends.java.members import Member, members, renamed
from bindgen.backends.java.names import string_literal
from bindgen.backends.variants import all_keys, grouped, summarised
from bindgen.model.platforms import Platform, listed

_CLASS = "BindgenPlatform"


def merged(package: str, sources: Mapping[Platform, Mapping[str, str]]) -> dict[str, str]:
    merger, files = _Merger(package, list(sources)), {}
    for path in all_keys(sources.values()):
        texts = {platform: own[path] for platform, own in sources.items() if path in own}
        if len(texts) == len(sources) and len(set(texts.values())) == 1:
            files[path] = next(iter(texts.values()))
        else:
            files |= merger.file(path, texts)
    return files


class _Merger:
    def __init__(self, package: str, platforms: Sequence[Platform]) -> None:
        self._package, self._platforms = package, platforms

    def file(self, path: str, texts: Mapping[Platform, str]) -> dict[str, str]:
        """A name that stands for another kind of type on some platforms gives a class for each kind."""
        parsed = {platform: members(text)[0] for platform, text in texts.items()}
        kinds = grouped({platform: _outline(found[-1]) for platform, found in parsed.items()})
        files: dict[str, str] = {}
        # Only a struct's own class is named by other classes, so that one keeps the name.
        for group in sorted(
            kinds.values(), key=lambda each: "extends Struct" not in parsed[each[0]][-1].head
        ):
            name = own = parsed[group[0]][-1].name
            if files:
                own = f"{name}_{group[0].identifier}"
                parsed |= {each: members(renamed(texts[each], {name: own}))[0] for each in group}
            body = self._type({each: parsed[each][-1] for each in group}).text()
            imports = {line.head for each in group for line in parsed[each][1:-1]}
            if _CLASS in body and "/internal/" not in path:
                imports.add(f"import {self._package}.internal.{_CLASS}")
            above = "\n" * bool(imports) + "".join(f"\n{each};" for each in sorted(imports))
            files[f"{path.removesuffix(f'{name}.java')}{own}.java"] = (
                f"{parsed[group[0]][0].text()}{above}{body}\n"
            )
        return files

    def _type(self, types: Mapping[Platform, Member]) -> Member:
        parsed = {platform: members(each.body or "") for platform, each in types.items()}
        for platform, names in _clashes({platform: found for platform, (found, _) in parsed.items()}).items():
            parsed[platform] = members(renamed(types[platform].body or "", names))
        tables = {platform: {each.key: each for each in found} for platform, (found, _) in parsed.items()}
        first = next(iter(types.values()))
        texts = (
            self._member(
                first.name, {platform: table[key] for platform, table in tables.items() if key in table}
            ).text()
            for key in all_keys(tables.values())
        )
        return replace(first, body="".join(texts) + max((end for _, end in parsed.values()), key=len))

    def _member(self, owner: str, found: Mapping[Platform, Member]) -> Member:
        first = next(iter(found.values()))
        bodies = grouped({platform: each.body or "" for platform, each in found.items()})
        constructor = first.name == owner
        guarded = len(found) < len(self._platforms) and first.head.startswith("public") and not constructor
        if first.body is None or (len(bodies) == 1 and not (guarded and first.kind == "method")):
            return first
        if first.kind == "type":
            return self._type(found)
        *others, (last, _) = sorted(bodies.items(), key=lambda item: len(item[1]))
        if first.kind == "field":
            choices = [*(f"{self._test(group)} ? {body.strip()}" for body, group in others), last.strip()]
            line = f" {' : '.join(choices)}"
            deeper = f"\n{first.indent}        "
            fits = len(first.indent + first.head + line) < 118
            return replace(first, body=line if fits else deeper + f"{deeper}: ".join(choices))

        inner, lines = f"{first.indent}    ", []
        if guarded:
            absent = [each for each in self._platforms if each not in found]
            name = first.name if re.fullmatch(r"C\d*", owner) else f"{owner}.{first.name}"
            refusal = f"throw {_CLASS}.absent({string_literal(name)}, {string_literal(listed(found))});"
            lines.append(f"{inner}if ({self._test(absent)}) {{\n{inner}    {refusal}\n{inner}}}")
        if others:
            branches = [f"if ({self._test(group)}) {_block(body, inner)}" for body, group in others]
            lines.append(inner + " else ".join([*branches, _block(last, inner)]))
        else:
            lines.append(last.strip("\n").rstrip())
        return replace(first, body="\n" + "\n".join(lines) + f"\n{first.indent}")

    def _test(self, group: Sequence[Platform]) -> str:
        names = (
            each if isinstance(each, str) else each.identifier for each in summarised(group, self._platforms)
        )
        return " || ".join(f"{_CLASS}.{name.upper()}" for name in names)


def _block(body: str, indent: str) -> str:
    return f"{{{textwrap.indent(body.rstrip(), '    ')}\n{indent}}}"


def _outline(member: Member) -> tuple[str, ...]:
    """What must be alike for two types to become one: their heads, and the methods that users implement."""
    nested = (each for each in members(member.body or "")[0] if "interface " in each.head)
    abstract = (each.declaration for inner in nested for each in members(inner.body or "")[0])
    return member.declaration, *abstract


def _clashes(found: Mapping[Platform, Sequence[Member]]) -> dict[Platform, dict[str, str]]:
    """New names for members that cannot be one. Those of the first platform keep theirs."""
    forms: dict[tuple[str, ...], dict[Platform, str]] = {}
    for platform, listed_members in found.items():
        for each in listed_members:
            # JNA links every native method of a class, so a class with one is never merged.
            whole = each.kind == "type" and " native " in (each.body or "")
            forms.setdefault(each.key, {})[platform] = each.text() if whole else each.declaration
    names: dict[Platform, dict[str, str]] = {}
    for (_, name, _), form in forms.items():
        for group in list(grouped(form).values())[1:]:
            for platform in group:
                names.setdefault(platform, {})[name] = f"{name}_{group[0].identifier}"
    return names
