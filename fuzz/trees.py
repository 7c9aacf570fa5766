"""Changes to TOML and JSON values that keep them well-formed, so that they get past the syntax."""

import copy
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

NUMBERS = (0, 1, -1, 2, 3, -2, 64, 255, 65536, 2**31 - 1, 2**31, -(2**31), 2**32, 2**63 - 1, -(2**63), 2**64)
REALS = (0.5, -0.0, 1e308, 1e39, float("inf"), float("-inf"), float("nan"))


def places(tree: Any) -> Iterator[tuple[Any, Any]]:
    """Each table or list in `tree` with each of its keys."""
    if isinstance(tree, dict | list):
        for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
            yield tree, key
            yield from places(tree[key])


def leaf(random: Random, words: Sequence[str]) -> Any:
    kinds: tuple[Sequence[Any], ...] = (words, words, NUMBERS, range(-3, 9), REALS, (True, False), ([], {}))
    return random.choice(random.choice(kinds))


def change(tree: Any, random: Random, words: Sequence[str]) -> None:
    """Replaces, removes, renames or repeats one value."""
    if not (found := list(places(tree))):
        return
    holder, key = random.choice(found)
    old, way = holder[key], random.randrange(10)
    if way == 0:
        del holder[key]
    elif way == 1:
        holder[key] = leaf(random, words)
    elif way == 2:
        other, there = random.choice(found)
        holder[key] = copy.deepcopy(other[there])
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int):
        holder[key] = random.choice(random.choice((NUMBERS, range(old - 2, old + 3))))
    elif isinstance(old, str):
        cut, word = random.randint(0, len(old)), random.choice(words)
        holder[key] = random.choice((word, word, old[:cut] + word + old[cut:], old[:cut], old + word))
    elif isinstance(old, list):
        old.append(copy.deepcopy(random.choice(old)) if old else leaf(random, words))
    elif isinstance(holder, dict):
        holder[random.choice(words)] = holder.pop(key) if way % 2 else copy.deepcopy(old)
