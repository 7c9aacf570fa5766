"""The compiler: a model becomes C source, a header and a contract. It needs the `onnx` extra."""
