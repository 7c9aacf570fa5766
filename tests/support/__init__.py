"""What tests share.

- `process`: running the command line and other programs
- `toolchains`: the JDKs, JNA, MXNet, ONNX Runtime and PyTorch
- `native`: compiling C
- `java`: compiling a generated project, and running a program on it in a JVM of its own
- `jvm`: calling a jar from this process
- `python`: packaging for Python, linting the result and running programs on it
- `through_jpype`: the same for a program that needs a process of its own
- `ndcore`: the core and its packages
- `once`: building something once a test run
"""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
