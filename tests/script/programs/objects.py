import copy
import dataclasses
import enum
from abc import ABC, abstractmethod
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Optional


class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"


class Span(NamedTuple):
    start: int
    end: int
    label: str = "O"

    def size(self):
        return self.end - self.start


@dataclass(frozen=True, order=True)
class Point:
    x: float
    y: float = 0.0

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)


@dataclass
class Document:
    title: str
    tags: list[str] = field(default_factory=list)
    parent: Optional["Document"] = None
    words: int = field(init=False)

    def __post_init__(self):
        self.words = len(self.title.split())


class Shape(ABC):
    sides = 0

    def __init__(self, name):
        self.__name = name

    @abstractmethod
    def area(self): ...

    def __str__(self):
        return f"{self.__name} of {self.sides} sides and area {self.area()}"


class Square(Shape):
    sides = 4

    def __init__(self, side):
        super().__init__("square")
        self.side = side

    def area(self):
        return self.side**2

    @classmethod
    def unit(cls):
        return cls(1.0)


class Circle(Shape):
    def __init__(self, radius):
        super().__init__("circle")
        self._radius = radius

    @property
    def radius(self):
        return self._radius

    @radius.setter
    def radius(self, value):
        if value < 0:
            raise ValueError("negative")
        self._radius = value

    @cached_property
    def around(self):
        return self.scale() * 2 * self.radius

    @staticmethod
    def scale():
        return 3.0

    def area(self):
        return self.scale() * self.radius**2


class Node:
    def __init__(self, value):
        self.value = value
        self.next = self.previous = None


class Trie:
    def __init__(self):
        self.children = {}
        self.ends = False

    def add(self, word):
        node = self
        for letter in word:
            node = node.children.setdefault(letter, Trie())
        node.ends = True

    def __contains__(self, word):
        node = self
        for letter in word:
            node = node.children.get(letter)
            if node is None:
                return False
        return node.ends

    def __iter__(self):
        if self.ends:
            yield ""
        for letter, child in sorted(self.children.items(), key=lambda pair: pair[0]):
            for rest in child:
                yield letter + rest

    def __len__(self):
        return sum(1 for _ in self)


class Version:
    def __init__(self, text):
        self.parts = tuple(int(part) for part in text.split("."))

    def __eq__(self, other):
        if not isinstance(other, Version):
            return NotImplemented
        return self.parts == other.parts

    def __lt__(self, other):
        return self.parts < other.parts

    def __hash__(self):
        return hash(self.parts)

    def __repr__(self):
        return "v" + ".".join(map(str, self.parts))


class Vocabulary:
    def __init__(self, words):
        self.ids = {word: number for number, word in enumerate(words)}
        self.seen = {}

    def __call__(self, word):
        self.seen[word] = [len(word)]
        return self.ids.get(word, -1) + self.seen[word][0]


VOCABULARY = Vocabulary(["a", "b"])
SETTINGS = {"size": 3, "scale": 0.5, "names": ["x", "y"], "inner": {"on": True, "off": None}}


def enums(letter: str, colour: Colour) -> tuple[Colour, str, bool, list[str]]:
    found = Colour(letter)
    return found, f"{found} {found!r} {found.name}", found is colour, [each.value for each in Colour]


def named(spans: list[Span]) -> tuple[list[Span], list[int], str]:
    start, end, _ = spans[0]
    made = [Span(start, end + 1), spans[-1]._replace(label="X"), *spans]
    return sorted(made), [each.size() + each[0] for each in made], repr(made[0]) + str(made[1]._asdict())


def points(a: Point, b: Point) -> tuple[Point, bool, int, str]:
    return dataclasses.replace(a + b, y=9.0), a < b, len({a, b, Point(a.x, a.y)}), str(max(a, b))


def documents(document: Document) -> tuple[Document, dict[str, Any], bool]:
    document.tags.append("seen")
    child = Document("a child", parent=document)
    child.tags += ["new"]
    return child, dataclasses.asdict(child), copy.copy(child) == child


def shapes(size: float) -> list[str]:
    circle = Circle(1.0)
    circle.radius = size
    found = [Square(size), circle, Square.unit()]
    return [*map(str, found), str(circle.around), str([isinstance(each, Circle) for each in found])]


def linked(n: int) -> int:
    first = last = Node(0)
    for i in range(n):
        last.next = Node(i)
        last.next.previous = last if i % 2 else None
        last = last.next
    total = 0
    while first:
        total, first = total + first.value, first.next
    return total


def tries(words: list[str]) -> tuple[list[str], bool, int, bool]:
    trie = Trie()
    for word in words:
        trie.add(word)
    return list(trie), "ab" in trie, len(trie), bool(trie)


def versions(texts: list[str]) -> tuple[str, int, bool]:
    found = [Version(text) for text in texts]
    return str(sorted(found)), len(set(found)), found[0] == "1"


def state(word: str) -> tuple[int, float, str]:
    return (
        VOCABULARY(word),
        SETTINGS["size"] * SETTINGS["scale"],
        SETTINGS["names"][1] + str(SETTINGS["inner"]),
    )


def collected(words: list[str]) -> tuple[list[tuple[str, int]], dict[str, list[str]], list[int], list[str]]:
    groups, ids = defaultdict(list), defaultdict(lambda: len(ids))
    recent = OrderedDict()
    for word in words:
        groups[word[0]].append(word)
        recent[word] = ids[word]
        recent.move_to_end(word)
    counts = Counter(words) + Counter("aab")
    return counts.most_common(3), dict(groups), list(recent.values()), list(counts.elements())


def distances(edges: list[tuple[int, int]]) -> dict[int, int]:
    neighbours = {}
    for a, b in edges:
        neighbours.setdefault(a, set()).add(b)
    found, queue = {0: 0}, deque([0])
    while queue:
        node = queue.popleft()
        for other in sorted(neighbours.get(node, ())):
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def flatten(value: Any, path: str = "") -> dict[str, Any]:
    if isinstance(value, dict):
        return {
            key: each
            for name, inner in value.items()
            for key, each in flatten(inner, f"{path}.{name}").items()
        }
    if isinstance(value, list | tuple):
        found = {}
        for at, inner in enumerate(value):
            found.update(flatten(inner, f"{path}[{at}]"))
        return found
    return {path: value.strip() if isinstance(value, str) else value}


def dynamic(data: Any) -> Any:
    data["seen"] = data.get("seen", 0) + 1
    data["items"].append(len(data["items"]))
    return {"total": sum(each * 2 for each in data["items"]), "name": data["name"].upper()[:3], "all": data}


def matrix(n: int) -> list[list[float]]:
    rows = [[0] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            rows[i][j] += i / (j + 1)
    return [list(column) for column in zip(*rows)]


def columns(pairs: list[tuple[str, int]]) -> tuple[str, int]:
    names, numbers = zip(*pairs)
    return "".join(names), max(numbers)


CASES = {
    enums: [("r", Colour.RED), ("g", Colour.RED), ("b", Colour.RED)],
    named: [([Span(3, 5, "A"), Span(1, 2)],), ([],)],
    points: [(Point(1.0, 2.0), Point(1.0, 3.0))],
    documents: [(Document("the first one", ["x"]),)],
    shapes: [(2.0,), (-1.0,)],
    linked: [(0,), (100_000,)],
    tries: [([],), (["ab", "a", "b", "abc"],)],
    versions: [(["1.10", "1.9", "1.9"],), (["x"],)],
    state: [("a",), ("zz",)],
    collected: [(["b", "ab", "b", "a", "ab", "b"],), ([""],)],
    distances: [([(0, 1), (1, 2), (0, 3), (2, 0)],)],
    flatten: [({"a": [1, {"b": " x "}, None], "c": 2.5, "d": (True,)},), (3,)],
    dynamic: [({"items": [1, 2.5], "name": "abcd"},), ({"items": [], "name": 3},), ({},), (None,), ([1],)],
    matrix: [(0,), (3,)],
    columns: [([("a", 1), ("b", 3)],), ([],)],
}
