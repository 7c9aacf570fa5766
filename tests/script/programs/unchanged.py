"""What other people's code leans on, beyond the plain types."""

import base64
import contextlib
import dataclasses
import enum
import functools
import io
import itertools
import json
import operator
import re
import sys
import textwrap
import threading
import zlib
from collections import Counter, defaultdict, deque, namedtuple
from types import MappingProxyType, SimpleNamespace

MISSING = object()
OPTIONS = SimpleNamespace(limit=2, ids=MappingProxyType({"a": 1}), recent=deque([0], maxlen=2))


def chunks(items: list[int], size: int):
    first, second = itertools.tee(items)
    next(second, None)
    rest = iter(lambda: items.pop() if items else 0, 0)
    return list(zip(*[iter(items)] * size, strict=False)), list(zip(first, second, strict=False)), list(rest)


def either(flag: bool):
    counts = defaultdict(int, a=1) if flag else {"a": 1}
    queue, frozen = deque([1]) if flag else [1], frozenset([1]) if flag else {1}
    return isinstance(queue, list), isinstance(frozen, frozenset), counts["b"]


def tree():
    return defaultdict(tree)


def enriched(text: str):
    record, words, root = json.loads(text), text.split(), tree()
    words.append(record["n"])
    record["meta"] = {"sizes": [1]}
    record["meta"]["name"] = "x"
    record["meta"]["sizes"].append(None)
    record["counts"] = Counter("ab")
    record["counts"]["c"] += 1
    functools.reduce(operator.getitem, text, root)
    return words, json.dumps([record, root, {1}], default=str)


def paths(text: str):
    def walk(node, path=()):
        if isinstance(node, dict):
            for key, each in node.items():
                yield from walk(each, (*path, key))
        elif isinstance(node, list):
            for at, each in enumerate(node):
                yield from walk(each, (*path, at))
        else:
            yield path, {int: "whole", type(None): "null"}.get(type(node)), "%s" % type(node)  # noqa: UP031

    return list(walk(json.loads(text)))


def hashed(text: str, modulus: int):
    long, short = 5381, 0xDEADBEEF
    for letter in text:
        long = ((long << 5) + long + ord(letter)) & 0x7FFFFFFFFFFFFFFF
        short *= 0xCC9E2D51
        short &= 0xFFFFFFFF
    return long, short, (long * -short + 3) % modulus, 255 & long * long, (1.5 * modulus) % 2


class Padding(str, enum.Enum):  # noqa: UP042
    LEFT = "left"
    RIGHT = "right"

    @classmethod
    def _missing_(cls, value):
        return cls.LEFT if value == "l" else None


class Tag(enum.IntEnum):
    OUT = 0
    IN = 2


def enums(name: str, tag: Tag):
    side = Padding(name)
    shown = f"{side} {tag:02d} {side!r}", "%d" % tag, json.dumps({side: tag})  # noqa: UP031
    texts = side == name, {"left": 1}.get(side), side.upper(), "-".join([side, name]), name.startswith(side)
    return shown, texts, "abc"[tag], tag + 1, bool(tag), sorted([tag, 1]), list(range(tag))


def binary(text: str):
    data = bytearray(base64.b64decode(text))
    data += b"ab"
    data.append(data[0] ^ 1)
    data[1:2] = b"\xff\xfe"
    try:
        data.decode()
    except UnicodeDecodeError as error:
        fault = error.start, error.end, error.reason
    return data, fault, b"-".join([data, b""]), data[:2] == b"a\xff", base64.b64encode(data), zlib.crc32(data)


class Row:
    made = 0

    def __init__(self, items):
        Row.made += 1
        self.items = items

    def __getitem__(self, key):
        return self.items[key]

    @property
    def size(self):
        return len(self.items)

    def on_first(self):
        return self[0]

    def on_rest(self):
        return self[1:]


class PaddedRow(Row):
    @property
    def size(self):
        return super().size + 1


def rows(items: list[int], action: str):
    Row.made = 0
    row, window = PaddedRow(items), deque(items, maxlen=OPTIONS.limit)
    window.appendleft(OPTIONS.recent.maxlen)
    found = OPTIONS.ids.get(action, MISSING) is MISSING, id(row) == id(items)
    return row.size, row.made, window, found, range(9)[1::2][::-1], getattr(row, f"on_{action}")()


@dataclasses.dataclass
class Date:
    year: int
    month: int = 1


def dates(text: str, name: str):
    date = Date(*map(int, text.split("-")))
    if hasattr(date, name):
        setattr(date, name, 7)
    pair = namedtuple("Pair", ["first", "second"])._make(dataclasses.astuple(date))
    return dict(**vars(date), **pair._asdict()), [each.name for each in dataclasses.fields(date)]


@contextlib.contextmanager
def guarded(log, swallows):
    try:
        yield len(log)
    except KeyError:
        if not swallows:
            raise
    finally:
        log.append("left")


def managed(log: list[str], how: int):
    for _ in range(2):
        with guarded(log, how == 1) as depth:
            if how == 3:
                return depth
            if how:
                raise KeyError(how)
    return -1


class PlacedError(ValueError):
    def __init__(self, place):
        ValueError.__init__(self, f"at {place}")


def forgiving(text: str):
    try:
        import no_such_module  # noqa: F401, PLC0415
    except ImportError:
        text = text.strip()
    with io.StringIO() as out:
        try:
            text = text.decode() if sys.version_info[0] == 3 else unicode(text)  # noqa: F821, UP036, YTT201
        except AttributeError:
            print(textwrap.dedent(text), PlacedError(1), file=out)
        return out.getvalue()


def functional(words: list[str]):
    @functools.lru_cache(maxsize=None)  # noqa: UP033
    def ways(at):
        return 1 if at < 2 else ways(at - 1) + ways(at - 2)

    ids = defaultdict(itertools.count().__next__)
    longest = sorted(words, key=functools.cmp_to_key(lambda a, b: len(b) - len(a)))
    return ways(80), [ids[word] for word in words], longest, divmod(*map(len, words))


class Ordered:
    def __lt__(self, other: "Ordered"):
        return self.name < other.name


class Reader(Ordered):
    def __init__(self, name):
        self.lock = threading.Lock()
        self.source, self.name, self.used = "text", name, False
        self.clean = self.lowered

    def clean(self, text):
        return text

    def lowered(self, text):
        return text.lower()

    def read(self, text):
        if self.source == "file":
            with self.lock:
                text = text.read()
        self.used = not self.used
        return self.clean(text), self.name, self.used


READERS = [Reader("b"), Reader("a")]


def configured(text: str):
    return [each.read(text) for each in sorted(READERS) * 2]


STEPS = [operator.methodcaller("strip", "."), re.compile(r"\w").findall, set, sorted, ",".join]
DEFAULTS = {"sampling": {"k": 5, "p": 0.9}, "name": "m"}


def merged(old, new):
    both = old.copy()
    for key, value in new.items():
        both[key] = merged(both[key], value) if isinstance(value, dict) and key in both else value
    return both


def composed(text: str):
    options = merged(DEFAULTS, json.loads(text))
    for step in STEPS:
        text = step(text)
    stream = io.StringIO(text)
    return (
        options,
        stream.seek(2),
        stream.read(3),
        stream.tell(),
        [isinstance(text, each) for each in (int, str)],
    )


CASES = {
    composed: [('{"sampling": {"k": "all"}}',)],
    configured: [("Ab",)],
    chunks: [([1, 2, 3, 4, 5], 2), ([], 0)],
    either: [(True,), (False,)],
    enriched: [('{"n": null, "words": 2}',)],
    paths: [('{"a": [1, {"b": null}], "c": "x"}',)],
    hashed: [("several words of text", 2**61 - 1), ("abc", -7), ("", 0)],
    enums: [("right", Tag.IN), ("l", Tag.OUT), ("up", Tag.IN)],
    binary: [("YQ==",), ("YW\nI=",), ("YWJj",)],
    rows: [([1, 2, 3], "first"), ([1], "rest"), ([], "a")],
    dates: [("2020", "month"), ("2020-2", "day"), ("1-2-3", "year")],
    managed: [([], how) for how in range(4)],
    forgiving: [("  a\n",)],
    functional: [(["a", "ccc"],), (["a", "b", "a"],)],
}
