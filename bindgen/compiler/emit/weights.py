"""Constants: small ones in the source, and large ones in a safetensors file with a checksum."""

import hashlib
import json
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bindgen.compiler.emit.scalars import literal
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import BFLOAT16, BOOL, Array
from bindgen.compiler.passes.memory import ALIGNMENT

FILE = "weights.safetensors"
# Weights up to this many bytes in all are embedded. Beyond it, only the tiny ones are.
MAX_EMBEDDED = 1 << 20
_TINY = 256
_CHUNK = 1 << 20


@dataclass
class Weights:
    """`places` gives C for each tensor's address. `file` is empty if all are in `arrays`."""

    places: dict[Tensor, str] = field(default_factory=dict)
    arrays: list[str] = field(default_factory=list)
    file: bytes = b""
    checksum: tuple[int, int] = (0, 0)


def place_weights(tensors: Sequence[Tensor], name: str) -> Weights:
    equal: dict[object, list[Tensor]] = {}
    for tensor in tensors:
        equal.setdefault((tensor.element, hashlib.sha256(_bytes(tensor)).digest()), []).append(tensor)
    groups = list(equal.values())
    embed = sum(_data(group[0]).nbytes for group in groups) <= MAX_EMBEDDED
    weights, stored = Weights(), []
    for group in groups:
        if embed or _data(group[0]).nbytes <= _TINY:
            array = f"{name}_constant{len(weights.arrays)}"
            weights.arrays.append(_array(array, group[0]))
            weights.places |= dict.fromkeys(group, array)
        else:
            stored.append(group)
    if stored:
        _store(weights, stored)
    return weights


def _data(tensor: Tensor) -> Array:
    assert tensor.data is not None
    return tensor.data


def _bytes(tensor: Tensor) -> memoryview:
    return np.ascontiguousarray(_data(tensor)).reshape(-1).view(np.uint8).data


def _array(name: str, tensor: Tensor) -> str:
    stored, data = tensor.memory.type, _data(tensor)
    values = [literal(each, stored) for each in data.ravel().tolist()] or ["0"]
    each_line = max(104 // (max(map(len, values)) + 2), 1)
    lines = ",\n".join(", ".join(values[k : k + each_line]) for k in range(0, len(values), each_line))
    body = f"\n{textwrap.indent(lines, '    ')}\n" if len(values) > 4 else lines.replace("\n", " ")
    return f"static const {stored.c} {name}[]{' BG_ALIGNED' * (data.nbytes > _TINY)} = {{{body}}};"


def _store(weights: Weights, groups: list[list[Tensor]]) -> None:
    """The format allows no gaps, so those that keep the next one aligned come first."""
    groups.sort(key=lambda group: (_data(group[0]).nbytes % ALIGNMENT != 0, -group[0].element.size))
    entries, starts, size = {}, [], 0
    for number, (tensor, *_) in enumerate(groups):
        element, end = tensor.element, size + _data(tensor).nbytes
        code = {BOOL: "BOOL", BFLOAT16: "BF16"}.get(element, f"{element.name[0].upper()}{element.size * 8}")
        entries[f"weight{number}"] = {
            "dtype": code,
            "shape": _data(tensor).shape,
            "data_offsets": (size, end),
        }
        starts.append(size)
        size = end
    header = json.dumps(entries, separators=(",", ":")).encode()
    header += b" " * (-(len(header) + 8) % ALIGNMENT)
    weights.file = b"".join([len(header).to_bytes(8, "little"), header, *(_bytes(g[0]) for g in groups)])
    weights.checksum = checksum(weights.file)
    for group, start in zip(groups, starts, strict=True):
        place = f"(const {group[0].memory.type.c} *)(run->weights + {8 + len(header) + start})"
        weights.places |= dict.fromkeys(group, place)


def checksum(content: bytes) -> tuple[int, int]:
    """Fletcher's two sums of the 32-bit words, modulo 2^64. The last word is filled up with zeros."""
    first = second = 0
    for start in range(0, len(content), _CHUNK):
        chunk = content[start : start + _CHUNK]
        running = np.cumsum(np.frombuffer(chunk + bytes(-len(chunk) % 4), "<u4"), dtype=np.uint64)
        second += first * len(running) + int(running.sum())
        first += int(running[-1])
    return first % 2**64, second % 2**64
