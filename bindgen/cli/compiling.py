"""The arguments and output of `compile`."""

import argparse
import re
from typing import Any

import bindgen
from bindgen.model.problems import BindgenError, Problem


def add_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("source", metavar="INPUT", help="an ONNX model, a graph that ndcore saved, or FILE.py:ENTRY")
    add("--name", help="the name of the bundle and its packages (default: from the file's)")
    add(
        "--shape",
        action="append",
        metavar="NAME=SIZES",
        help="fix a dimension (batch=1), or give an input's shape (image=1,3,224,224)",
    )
    add("--portable", action="store_true", help="strict C99, with no vector extensions or threads")
    add("--install", action="store_true", help="also put jars in the local Maven repository")


def run(options: dict[str, Any]) -> str:
    shapes = [each for text in options.get("shape", ()) for each in _shapes(text)]
    if len(set(shapes)) != len(dict(shapes)):
        raise BindgenError(Problem("--shape gives one name two shapes", "give each name once"))
    options["shape"] = dict(shapes)
    result = bindgen.compile(**options)
    written = [*(f"{result.out / each}/" for each in result.languages), *result.artifacts]
    lines = [f"Source: {result.source}", *(f"Wrote {path}" for path in written)]
    return "\n".join(lines + [f"Note: {note}" for note in result.notes])


def _shapes(text: str) -> list[tuple[str, tuple[int | str, ...]]]:
    """`image=1,3,224,224`, `image=1x3x224x224`, or several in one, as in `batch=1,length=16`."""
    found = []
    for item in re.split(r",(?=[^,=]+=)", text):
        name, equals, sizes = item.rpartition("=")
        words = re.split(r"\s*,\s*|(?<=\d)x(?=\d)", sizes.strip(" []")) if sizes.strip(" []") else []
        if not (name and equals and all(re.fullmatch(r"[0-9]{1,18}|[^\W\d]\w*", word) for word in words)):
            fix = "write it as batch=1, image=1,3,224,224 or image=batch,3,224,224"
            raise BindgenError(Problem(f"cannot read --shape {text}", fix))
        found.append((name.strip(), tuple(int(word) if word.isdigit() else word for word in words)))
    return found
