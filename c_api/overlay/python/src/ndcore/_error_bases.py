"""The built-in exception that each of ndcore's errors is too."""

import builtins

BufferError = builtins.BufferError
FormatError = ValueError
IndexError = builtins.IndexError
InternalError = RuntimeError
IoError = OSError
LinalgError = ValueError
MemoryError = builtins.MemoryError
OverflowError = builtins.OverflowError
ShapeError = ValueError
StateError = RuntimeError
TypeError_ = TypeError
ValueError_ = ValueError
