"""Code in the styles that pre- and post-processing is written in."""

from __future__ import annotations

import collections
import math
import string
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import (
    Any,
    Dict,
    Final,
    Generic,
    List,
    Literal,
    Optional,
    Protocol,
    Tuple,
    TypedDict,
    TypeVar,
    Union,
)

T = TypeVar("T")
STOP: Final = frozenset({"the", "a"})
MERGES = [("l", "o"), ("lo", "w"), ("e", "r")]
WEIGHTS = (0.5, 0.25, 0.25)
TABLE = str.maketrans("", "", string.punctuation)


class Scored(TypedDict):
    label: str
    score: float


class Step(Protocol):
    def __call__(self, text: str) -> str: ...


class Pairs:
    def __init__(self, merges):
        self.ranks = dict(zip(merges, range(len(merges))))
        self.cache = {}

    def split(self, token):
        if token in self.cache:
            return self.cache[token]
        word = tuple(token)
        while len(word) > 1:
            pairs = {(word[i], word[i + 1]) for i in range(len(word) - 1)}
            best = min(pairs, key=lambda pair: self.ranks.get(pair, float("inf")))
            if best not in self.ranks:
                break
            first, second = best
            merged, i = [], 0
            while i < len(word):
                if word[i : i + 2] == best:
                    merged.append(first + second)
                    i += 2
                else:
                    merged.append(word[i])
                    i += 1
            word = tuple(merged)
        self.cache[token] = word = " ".join(word)
        return word


PAIRS = Pairs(MERGES)


def byte_pairs(text: str) -> List[str]:
    return [piece for token in text.split() for piece in PAIRS.split(token).split(" ")]


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    powers = [math.exp(each - top) for each in scores]
    return [each / sum(powers) for each in powers]


def top_labels(scores: list[float], labels: Mapping[int, str], k: int = 2) -> list[Scored]:
    chances = softmax(scores)
    order = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)[:k]
    return [{"label": labels.get(i, f"LABEL_{i}"), "score": round(chances[i], 4)} for i in order]


@dataclass
class Entity:
    kind: str
    words: List[str] = field(default_factory=list)
    start: Optional[int] = None


def entities(words: List[str], tags: List[str]) -> List[Entity]:
    found: List[Entity] = []
    current = None
    for at, (word, tag) in enumerate(zip(words, tags)):
        prefix, _, kind = tag.partition("-")
        if prefix == "B" or (prefix == "I" and (not current or current.kind != kind)):
            current = Entity(kind, start=at)
            found.append(current)
        elif prefix == "O":
            current = None
            continue
        if word.startswith("##") and current.words:
            current.words[-1] += word[2:]
        else:
            current.words.append(word)
    return found


def padded(
    rows: list[list[int]], side: Literal["left", "right"] = "right", pad: int = 0
) -> Dict[str, List[List[int]]]:
    longest = max(map(len, rows), default=0)
    batch = {"ids": [], "mask": []}
    for row in rows:
        extra = longest - len(row)
        if side == "left":
            batch["ids"].append([pad] * extra + row)
        else:
            batch["ids"].append(row + [pad] * extra)
        batch["mask"] += [[1] * len(row) + [0] * extra]
    return batch


def strip_accents(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if unicodedata.category(c) != "Mn")


STEPS: list[Step] = [str.lower, strip_accents, lambda text: text.translate(TABLE), str.strip]


def cleaned(texts: Union[str, Iterable[str]]) -> list[str]:
    if isinstance(texts, str):
        texts = [texts]
    results = []
    for text in texts:
        for step in STEPS:
            text = step(text)
        results.append(" ".join(word for word in text.split() if word not in STOP))
    return results


def tf_idf(documents: list[str]) -> list[dict[str, float]]:
    counts = [collections.Counter(each.split()) for each in documents]
    spread = collections.defaultdict(int)
    for count in counts:
        for word in count:
            spread[word] += 1
    return [
        {w: n / sum(c.values()) * math.log(len(counts) / spread[w]) for w, n in c.items()} for c in counts
    ]


def edit_distance(a: str, b: str) -> int:
    table = [[i + j if not i * j else None for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i, x in enumerate(a, 1):
        for j, y in enumerate(b, start=1):
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (x != y))
    return table[-1][-1]


Box = Tuple[float, float, float, float]


def overlap(a: Box, b: Box) -> float:
    width, height = max(0, min(a[2], b[2]) - max(a[0], b[0])), max(0, min(a[3], b[3]) - max(a[1], b[1]))
    area = lambda box: (box[2] - box[0]) * (box[3] - box[1])  # noqa: E731
    return width * height / (area(a) + area(b) - width * height)


def suppressed(boxes: list[Box], scores: list[float]) -> list[int]:
    order, kept = [i for _, i in sorted(((s, i) for i, s in enumerate(scores)), reverse=True)], []
    while order:
        kept.append(first := order.pop(0))
        order = [i for i in order if overlap(boxes[first], boxes[i]) < 0.5]
    return kept


class Stack(Generic[T]):
    __slots__ = ("items",)

    def __init__(self) -> None:
        self.items: list[T] = []

    def push(self, item: T) -> Stack[T]:
        self.items.append(item)
        return self

    def __len__(self) -> int:
        return len(self.items)


def calculated(text: str) -> float:
    numbers, seen = Stack[float](), Stack()
    operators = {"+": lambda a, b: a + b, "/": lambda a, b: a / b}
    for token in text.split():
        seen.push(token)
        if token in operators:
            b, a = numbers.items.pop(), numbers.items.pop()
            numbers.push(operators[token](a, b))
        else:
            numbers.push(float(token))
    return numbers.items[-1] + len(seen)


def beams(steps: list[list[float]], width: int) -> list[tuple[list[int], float]]:
    best = [([], 0)]
    for scores in steps:
        options = [(path + [i], total + score) for path, total in best for i, score in enumerate(scores)]
        options.sort(key=lambda option: -option[1])
        best = options[:width]
    return best


def permutations(items: list[int]) -> list[list[int]]:
    results = []

    def visit(chosen, rest):
        if not rest:
            results.append(chosen[:])
        for at in range(len(rest)):
            visit(chosen + [rest[at]], rest[:at] + rest[at + 1 :])

    visit([], items)
    return results


def nested(text: str) -> list[Any]:
    stack = [[]]
    for c in text:
        if c == "(":
            stack.append([])
        elif c == ")":
            done = stack.pop()
            stack[-1].append(done)
        else:
            stack[-1].append(c)
    return stack[0]


def tree(words: list[str]) -> dict[str, Any]:
    root = {}
    for word in words:
        node = root
        for letter in word:
            node = node.setdefault(letter, {})
        node["$"] = True
    return root


@dataclass
class Options:
    size: int = 3
    name: str = "x"
    scale: float = 1.0


def configured(data: dict[str, Any]) -> str:
    options = Options(**data)
    summary = {"n": options.size}
    summary["mean"] = sum(w * options.scale for w in WEIGHTS) / len(WEIGHTS)
    summary["name"] = options.name
    return "{n} {mean:.2f} {name}".format(**summary) + str(summary)


def logged(function):
    def wrapper(*args, **kwargs):
        return [function.__name__, function(*args, **kwargs)]

    return wrapper


@logged
def twice(text, times=2):
    return text * times


def decorated(text: str) -> list[str]:
    return twice(text) + twice(text, times=3)


def windows(ids: list[int], size: int, stride: int) -> list[tuple[int, ...]]:
    grams = list(zip(*[ids[i:] for i in range(size)]))
    it = iter(ids)
    return grams[::stride] + list(zip(it, it))


def fewest_coins(coins: list[int], amount: int) -> tuple[int, str]:
    best = [float("inf")] * (amount + 1)
    best[0], nearest = 0, math.inf
    for total in range(1, amount + 1):
        for coin in coins:
            nearest = min(nearest, abs(amount - coin))
            if coin <= total:
                best[total] = min(best[total], best[total - coin] + 1)
    return (best[amount] if best[amount] != math.inf else -1), f"{best} {nearest}"


def row_means(rows: list[list[float]]):
    means = []
    for row in rows:
        total = 0
        for each in row:
            total += each
        means.append(total)
    return means, Options(scale=2).scale == 2, sum(rows[0])


CASES = {
    fewest_coins: [([2, 5], 9), ([2], 3)],
    row_means: [([[1.5, 2.0], [3.0]],)],
    byte_pairs: [("lower low slower lower",)],
    top_labels: [([0.1, 2.0, -1.0], {1: "one"}), ([], {})],
    entities: [(["a", "##b", "c", "d"], ["B-PER", "I-PER", "O", "I-LOC"]), (["a"], ["X"])],
    padded: [([[1, 2], [3]], "left"), ([],), ([[1], []],)],
    cleaned: [(" The Café! ",), (["A b.", ""],)],
    tf_idf: [(["a b a", "b c"],)],
    edit_distance: [("kitten", "sitting"), ("", "a")],
    suppressed: [([(0.0, 0.0, 2.0, 2.0), (0.0, 0.0, 2.0, 2.1), (5.0, 5.0, 6.0, 6.0)], [0.5, 0.9, 0.1])],
    calculated: [("1 2 + 4 /",), ("1 0 /",), ("+",), ("x",)],
    beams: [([[0.5, 0.25], [0.1, 0.7]], 3)],
    permutations: [([1, 2, 3],), ([],)],
    nested: [("a(b(c)())d",), ("))",), ("((((((((((((x))))))))))))",)],
    tree: [(["ab", "a", "abcdefghijklmnop"],)],
    configured: [({"size": 2},), ({"name": "n", "scale": 2.0},), ({"other": 1},)],
    decorated: [("ab",)],
    windows: [([1, 2, 3, 4, 5], 2, 2)],
}
