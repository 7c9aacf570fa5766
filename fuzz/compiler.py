"""The compiler's reader of graph files. An input is a description or a whole file, as in native/graphs.h."""

import json
import math
import re
import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import atheris
import numpy as np

with atheris.instrument_imports(include=["bindgen.compiler.frontends.graph"]):
    from bindgen.compiler.frontends import graph
    from bindgen.compiler.frontends.graph import file

from fuzz import guided, trees

FILE = Path(sys.argv[1]) / "graph.safetensors"
TOKENS = "axis axes perm dtype shape real 0 nan inf 1e300 float32 float64 int64 uint8 bool {} ::-1 ...,None"
WORDS = [
    *graph.TRANSLATIONS,  # type: ignore[attr-defined]
    *TOKENS.split(),
    *(f"{dtype} {shape} #1" for dtype in ("F32", "F64", "I64", "BOOL") for shape in ("", "2", "2 2", "0 2")),
    *("", "\0", "\ud800", "F32", "BF16"),
]


def _joined(header: Any, elements: bytes) -> bytes:
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + elements


def _split(data: bytes) -> tuple[Any, bytes]:
    start = 8 + int.from_bytes(data[:8], "little")
    return json.loads(data[8:start]), data[start:]


def _file_of(description: str) -> bytes:
    header: dict[str, Any] = {"__metadata__": {"ndcore.graph": "1", "graph": description}}
    elements = b""
    for name, dtype, lengths in re.findall(r'"((\w+) ((?:\d{0,2} ){0,4})#\d+)"', description):
        shape = [int(each) for each in lengths.split()]
        if dtype in file._DTYPES and math.prod(shape) <= 4096 and name not in header:
            more = (np.arange(math.prod(shape)) % 3).astype(file._DTYPES[dtype]).tobytes()
            offsets = [len(elements), len(elements) + len(more)]
            header[name] = {"dtype": dtype, "shape": shape, "data_offsets": offsets}
            elements += more
    return _joined(header, elements)


def _repaired(data: bytes) -> bytes:
    """With the right checksum, if it is whole enough to have one."""
    with suppress(Exception):
        header, elements = _split(data)
        metadata = header["__metadata__"]
        entries = {name: each for name, each in header.items() if each is not metadata}
        tensors = {name: file._tensor(name, each, memoryview(elements)) for name, each in entries.items()}
        metadata["checksum"] = str(file._checksum(metadata["graph"], tensors))
        return _joined(header, elements)
    return data


def attempt(data: bytes) -> None:
    FILE.write_bytes(_repaired(_file_of(data.decode(errors="replace")) if data[:1] == b"{" else data))
    graph.read(FILE, {})


def mutated(data: bytes, random: Random) -> bytes | None:
    try:
        tree, elements = (json.loads(data), None) if data[:1] == b"{" else _split(data)
    except (ValueError, RecursionError):
        return None
    trees.change(tree, random, WORDS)
    return json.dumps(tree).encode() if elements is None else _joined(tree, elements)


guided.fuzz((), attempt, mutated)
