"""Clang's errors, as problems that say what to do."""

import os
import re
from pathlib import Path

from clang.cindex import Diagnostic, TranslationUnit

from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.parse import files, platform
from bindgen.parse.unit import Clang, errors

MAX_SHOWN = 5

_NOT_FOUND = re.compile(r"'(.*)' file not found")
_CPP_LINE = re.compile(
    rb'\s*(namespace\b|template\s*<|class\s+\w|using\s+\w|extern\s*"C|#\s*include\s*<\w+>)'
)
_CPP_FIX = (
    "bind a C header: declare the functions with C types, and put "
    '`extern "C" {` and its `}` each between `#ifdef __cplusplus` and `#endif`'
)
_FIXES = {
    "unknown type name 'bool'": "include <stdbool.h> in the header, or list it before this one",
    "unknown type name": "include the header that declares it, list that header first, or define it with -D",
    "nesting level exceeded": "nest brackets less deeply",
    "nested too deeply": "give the header an include guard",
    "byte order mark": "save the file as UTF-8",
}


def check(unit: TranslationUnit, clang: Clang) -> None:
    """Raises the first few errors. Those after them are mostly their echoes."""
    found = errors(unit)
    if not found:
        return
    problems = [_problem(error, clang) for error in found[:MAX_SHOWN]]
    if where := _cpp_location(found, clang):
        raise BindgenError(Problem(f"this header is C++, not C ({found[0].spelling})", _CPP_FIX, where))
    first_on_each_line = {problem.location: problem for problem in reversed(problems)}
    raise BindgenError(*(each for each in problems if first_on_each_line[each.location] is each))


def _in_header(error: Diagnostic) -> Location | None:
    where = error.location
    if where.file is None or Path(where.file.name).name == files.MAIN:
        return None
    return Location(os.path.normpath(where.file.name), where.line)


def _cpp_location(found: list[Diagnostic], clang: Clang) -> Location | None:
    where = _in_header(found[0])
    if where is None:
        return None
    line = b"".join(files.read(where.file).split(b"\n")[where.line - 1 : where.line])
    lacks_only_bool = all("'bool'" in error.spelling for error in found)
    return where if _CPP_LINE.match(line) or (not lacks_only_bool and clang.accepts_as_cpp()) else None


def _problem(error: Diagnostic, clang: Clang) -> Problem:
    sources, cause, where = clang.sources, error.spelling, _in_header(error)
    if missing := _NOT_FOUND.match(cause):
        fix = "install the package that has it, or name its folder with -I or `include_dirs`"
        if platform.is_foreign(sources.target) and not platform.zig_folder():
            fix = f"for the C library of {sources.target}, {platform.CROSS_FIX}; otherwise {fix}"
        elif sources.target:
            fix += f" (system headers must be those of {sources.target})"
        return Problem(f"cannot find the header {missing[1]}", fix, where or sources.origin)
    fallback = "correct the C, or give the -D and -I options that this header needs"
    fix = next((fix for words, fix in _FIXES.items() if words in cause), fallback)
    if where or error.location.file is None:
        return Problem(cause, fix, where or sources.origin)
    index = error.location.line - clang.first_line
    if 0 <= index < len(sources.prototypes) and not errors(clang.read("")):
        prototype = sources.prototypes[index]
        fix = "write C types that the headers declare"
        return Problem(f"in the signature of {prototype.name}: {cause}", fix, prototype.location)
    # An unclosed bracket shows only at the end of the input, and a note says where it opened.
    opened = next(filter(None, map(_in_header, error.children)), None)
    last = Location(sources.headers[min(error.location.line, len(sources.headers)) - 1])
    if any(words in cause for words in _FIXES):
        return Problem(cause, fix, last)
    return Problem(f"the header ends early: {cause}", "finish its last declaration", opened or last)
