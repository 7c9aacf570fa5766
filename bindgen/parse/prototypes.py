"""Signatures from the contract, as C that clang reads after the headers."""

import re
from collections.abc import Sequence

from bindgen.model.library import Prototype
from bindgen.model.problems import BindgenError, Problem
from bindgen.parse.macros import is_balanced

PREFIX = "__bindgen_prototype_"

_NOT_IN_A_SIGNATURE = re.compile(r"""[;{}#"'\\\0]|/[*/]""")


def source(prototypes: Sequence[Prototype]) -> str:
    """One line for each, so that the line of an error tells whose it is."""
    return "".join(_declaration(prototype, index) for index, prototype in enumerate(prototypes))


def _declaration(prototype: Prototype, index: int) -> str:
    result, parameters = (" ".join(text.split()) for text in (prototype.result, prototype.parameters))
    for text in (result, parameters):
        if _NOT_IN_A_SIGNATURE.search(text) or not is_balanced(text):
            cause = f"in the signature of {prototype.name}: {text!r} is not made of C types"
            fix = "write only types and parameter names, and close every bracket"
            raise BindgenError(Problem(cause, fix, prototype.location))
    if "(" in result:
        result = f"__typeof__({result})"
    return f"{result} {PREFIX}{index}({parameters or 'void'});\n"
