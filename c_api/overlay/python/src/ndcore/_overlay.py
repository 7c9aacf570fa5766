"""What makes the package a namespace of the Array API standard, beside the generated functions."""

from math import e, inf, nan, pi

from . import _api, _functions
from ._asarray import asarray
from ._dlpack import from_dlpack
from ._dtypes import __array_namespace_info__, can_cast, finfo, iinfo, isdtype, result_type
from ._enums import DataType
from ._forms import broadcast_shapes, tensordot, tupled
from ._predictor import Predictor, Translator, TranslatorContext
from ._training import ProgressPrinter
from ._zoo import ModelZoo, ZooEntry

__all__ = [
    "ModelZoo", "Predictor", "ProgressPrinter", "Translator", "TranslatorContext", "ZooEntry",
    "__array_api_version__", "__array_namespace_info__", "asarray", "bool", "broadcast_arrays",
    "broadcast_shapes", "can_cast", "complex64", "complex128", "e", "finfo", "float32", "float64",
    "from_dlpack", "iinfo", "inf", "int8", "int16", "int32", "int64", "isdtype", "meshgrid", "nan", "newaxis",
    "nonzero", "pi", "result_type", "tensordot", "uint8", "uint16", "uint32", "uint64", "unstack",
]  # fmt: skip

__array_api_version__ = "2025.12"

newaxis = None

bool = DataType.BOOL
int8, int16, int32, int64 = DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64
uint8, uint16, uint32, uint64 = DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64
float32, float64 = DataType.FLOAT32, DataType.FLOAT64
complex64, complex128 = DataType.COMPLEX64, DataType.COMPLEX128

broadcast_arrays = tupled(_api.broadcast_arrays)
meshgrid = tupled(_api.meshgrid)
nonzero = tupled(_functions.nonzero)
unstack = tupled(_functions.unstack)
