"""`targets`, and what `[platforms]` adds for each."""

from collections.abc import Callable
from pathlib import Path

from bindgen.contract.rule import Rule, nearest
from bindgen.model.library import TargetSettings
from bindgen.model.platforms import PLATFORMS, Platform, listed, platform_named, platform_of

_NAMES = [each.name for each in PLATFORMS]


def target_settings(
    root: Rule, existing: Callable[[Rule, str], tuple[Path, ...]]
) -> tuple[TargetSettings, ...]:
    """`existing` gives the paths under a key."""
    triples = _triples(root)
    rules: dict[str, list[Rule]] = {triple: [] for triple in triples}
    for key, rule in root.tables("platforms"):
        chosen = [triple for triple in triples if _selects(key, platform_of(triple))]
        if not chosen:
            fix = "name a system, such as windows, or a platform that `targets` lists"
            raise rule.misfit("", f"`{key}` is none of the targets", fix)
        if "sources" in rule and "sources" not in root:
            raise rule.misfit(
                "sources", "these add to the contract's `sources`, and it has none", "list those"
            )
        if "/" in rule.get("library", ""):
            raise rule.misfit(
                "library", "this is a path", "give the library's name, and its file in `bundle`"
            )
        for triple in chosen:
            rules[triple].append(rule)
    return tuple(
        TargetSettings(
            triple,
            library=next((rule["library"] for rule in reversed(own) if "library" in rule), None),
            include_dirs=tuple(path for rule in own for path in existing(rule, "include_dirs")),
            defines=tuple(each for rule in own for each in rule.each("defines")),
            c_sources=tuple(path for rule in own for path in existing(rule, "sources")),
            link=tuple(each for rule in own for each in rule.each("link")),
        )
        for triple, own in rules.items()
    )


def _selects(key: str, platform: Platform | None) -> bool:
    return platform is not None and (key == platform.system or platform_named(key) == platform)


def _triples(root: Rule) -> list[str]:
    given: list[str] = root.each("targets")
    triples = [named.triple if (named := platform_named(each)) else each for each in given]
    seen: dict[Platform | None, str] = {}
    for text, triple in zip(given, triples, strict=True):
        platform = platform_of(triple)
        if not platform and (len(given) > 1 or text.startswith(("linux", "mac", "win"))):
            fix = nearest(text, _NAMES, f"choose from {listed(_NAMES)}")
            raise root.misfit("targets", f"`{text}` is none of the platforms that a package can hold", fix)
        if platform in seen:
            raise root.misfit("targets", f"`{seen[platform]}` and `{text}` are one platform", "list it once")
        seen[platform] = text
    return triples
