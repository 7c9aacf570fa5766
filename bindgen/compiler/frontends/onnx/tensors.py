"""Constant tensors, in the model or in files beside it."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from bindgen.compiler.ir.tensor import Tensor, constant
from bindgen.compiler.ir.types import BOOL, MAX_DIMENSION, MAX_ELEMENTS, MAX_RANK, Refused
from bindgen.compiler.operators.node import element_type

_MAX_SPARSE = 1 << 28


def read_tensor(proto: onnx.TensorProto, folder: Path) -> Tensor:
    element, shape = element_type(proto.data_type), _shape(proto.dims)
    size = math.prod(shape) * element.size
    if proto.data_location == onnx.TensorProto.EXTERNAL:
        content = _external(proto, folder, size)
    elif proto.HasField("raw_data"):
        content = proto.raw_data
    else:
        try:
            content = onnx.numpy_helper.to_array(proto).tobytes()
        except (ValueError, OverflowError, NotImplementedError):
            raise Refused("its data do not fit its shape and type, so the model is damaged") from None
    if len(content) != size:
        raise Refused(f"it has {len(content)} bytes where its shape needs {size}, so the model is damaged")
    data = np.frombuffer(content, np.uint8 if element is BOOL else element.dtype.newbyteorder("<"))
    return constant(data.reshape(shape), element)


def read_sparse(proto: onnx.SparseTensorProto, folder: Path) -> Tensor:
    values, shape = read_tensor(proto.values, folder), _shape(proto.dims)
    places = read_tensor(proto.indices, folder).data
    assert places is not None
    if math.prod(shape) > _MAX_SPARSE:
        raise Refused("it is sparse, and too large to be made dense")
    dense = np.zeros(shape, values.element.dtype)
    try:
        dense[np.unravel_index(places, shape) if places.ndim == 1 else tuple(places.T)] = values.data
    except (ValueError, IndexError, TypeError):
        raise Refused("its indexes do not fit its shape and values, so the model is damaged") from None
    return constant(dense, values.element)


def _shape(sizes: Sequence[int]) -> tuple[int, ...]:
    fits = all(0 <= size <= MAX_DIMENSION for size in sizes) and len(sizes) <= MAX_RANK
    if not fits or math.prod(max(size, 1) for size in sizes) > MAX_ELEMENTS:
        raise Refused(f"its shape {list(sizes)[: MAX_RANK + 1]} is not possible")
    return tuple(sizes)


def _external(proto: onnx.TensorProto, folder: Path, size: int) -> bytes:
    entries = {each.key: each.value for each in proto.external_data}
    location = entries.get("location", "")
    try:
        offset, length = int(entries.get("offset", 0)), int(entries.get("length", size))
        path: Path = (folder / location).resolve()
        if not path.is_relative_to(folder.resolve()) or Path(location).is_absolute():
            raise Refused(
                f"its external data {location!r} lie outside the model's folder; copy the file into it"
            )
        if not path.is_file():
            raise Refused(f"its external data {location!r} are missing from the model's folder")
        if length != size or not 0 <= offset <= path.stat().st_size - size:
            raise Refused(f"its external data {location!r} are cut short, or do not fit its shape")
        with path.open("rb") as stream:
            stream.seek(offset)
            return stream.read(size)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise Refused(f"its external data {location!r} cannot be read: {error}") from None
