"""Prints the classifier's scores for one row, through the generated package."""

import sys
from array import array

from onnxruntime import Environment, LoggingLevel, SessionOptions, Value

with Environment.create(LoggingLevel.ERROR, "scores") as environment:
    session = environment.load(sys.argv[1], SessionOptions.create())
    row = Value.from_floats(array("f", map(float, sys.argv[2:])), array("q", [1, 3]))
    (scores,) = session.run(None, ["rows"], [row], ["scores"])
    print(list(scores.floats()))
