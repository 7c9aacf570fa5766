"""The file that docs/training.md describes: safetensors, with the graph as JSON in its metadata."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bindgen.compiler.ir.types import Array, Refused
from bindgen.model.problems import BindgenError, Location, Problem

_FORMAT, _VERSION = "ndcore.graph", "1"
_DTYPES = {
    "BOOL": "?",
    **{f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "IU" for size in (1, 2, 4, 8)},
    "F32": "<f4",
    "F64": "<f8",
}
_WORD = 2**64 - 1
_CHUNK = 1 << 20


class Saved(NamedTuple):
    graph: dict[str, Any]
    tensors: dict[str, Array]


def is_safetensors(path: Path) -> bool:
    """Such a file starts with its header's length in 8 bytes, and then JSON. No ONNX model does."""
    try:
        with path.open("rb") as stream:
            return stream.read(9)[4:] == b"\0\0\0\0{"
    except OSError:
        return False


def load(path: Path) -> Saved:
    def problem(cause: str, fix: str) -> BindgenError:
        return BindgenError(Problem(cause, fix, Location(str(path))))

    content = memoryview(path.read_bytes())
    start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(bytes(content[8:start]))
    metadata = header.pop("__metadata__", {})
    if _FORMAT not in metadata:
        raise problem("this file holds tensors, but no graph", "save a CachedOp of the block, or export ONNX")
    if metadata[_FORMAT] != _VERSION:
        cause = f"this is version {metadata[_FORMAT]} of {_FORMAT}, and this bindgen reads version {_VERSION}"
        raise problem(cause, "use a newer bindgen")
    tensors = {name: _tensor(name, entry, content[start:]) for name, entry in header.items()}
    # Otherwise a small file could hold the same bytes any number of times.
    if sum(each.nbytes for each in tensors.values()) > len(content) - start:
        raise problem("the graph is damaged: its tensors overlap", "save or copy it again")
    if "checksum" in metadata and metadata["checksum"] != str(_checksum(metadata["graph"], tensors)):
        raise problem("the graph is damaged: its checksum is wrong", "save or copy it again")
    return Saved(json.loads(metadata["graph"]), tensors)


def _tensor(name: str, entry: Mapping[str, Any], content: memoryview) -> Array:
    if entry["dtype"] not in _DTYPES:
        raise Refused(f"the tensor {name!r} is of type {entry['dtype']}, which is not supported")
    dtype, (begin, end) = np.dtype(_DTYPES[entry["dtype"]]), entry["data_offsets"]
    if not 0 <= begin <= end <= len(content) or end - begin != math.prod(entry["shape"]) * dtype.itemsize:
        raise ValueError(f"the tensor {name!r} is cut short")
    return np.frombuffer(content[begin:end], dtype).reshape(entry["shape"])


def _checksum(description: str, tensors: Mapping[str, Array]) -> int:
    total = _hash(description.encode(), 1)
    for name, data in tensors.items():
        total += _hash(data.tobytes(), _hash(f"{name}{data.dtype.name}{list(data.shape)}".encode(), 1))
    return total & _WORD


def _hash(content: bytes, state: int) -> int:
    words = np.frombuffer(content + bytes(-len(content) % 8), "<u8")
    for start in range(0, len(words), _CHUNK):
        for word in words[start : start + _CHUNK].tolist():
            state = (state ^ word) * 0x9E3779B97F4A7C15 & _WORD
            state ^= state >> 32
    return state
