"""Runs clang on the headers, followed by C of our own."""

import re
from functools import cache
from pathlib import Path

from clang import cindex
from clang.cindex import Diagnostic, Index, TranslationUnit

from bindgen.model.library import Sources
from bindgen.model.problems import BindgenError, Location, Problem
from bindgen.parse import files, platform
from bindgen.parse.limits import MAX_BRACKETS

# Clang rejects these by default, where other compilers accept them in an inline function.
_TOLERATED = ("int-conversion", "implicit-function-declaration", "incompatible-pointer-types")
_ALWAYS = ("-w", "-fno-builtin", f"-fbracket-depth={MAX_BRACKETS}", *(f"-Wno-{each}" for each in _TOLERATED))
_DEFINE = re.compile(r"[^\W\d]\w*(\([\w\s,.]*\))?(=[^\n\r\0]*)?")
_UNWRITABLE = re.compile('["\n\r\0\ud800-\udfff]')


@cache
def _index() -> Index:
    fix = "run `pip install --force-reinstall libclang-ng`, or point LIBCLANG_LIBRARY_FILE at libclang"
    if not hasattr(cindex, "PrintingPolicy"):
        raise BindgenError(Problem("clang's Python bindings are older than version 20", fix))
    try:
        return Index.create()
    except cindex.LibclangError as error:
        raise BindgenError(Problem(f"cannot load libclang: {error}", fix)) from None


class Clang:
    """Clang, set up for one request. Line N of its main file includes header N, and our C follows."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._includes = "".join(self._include(header) for header in sources.headers)
        self.first_line = len(sources.headers) + 1
        self._flags = [f"-I{self._writable(str(folder))}" for folder in sources.include_dirs]
        for define in sources.defines:
            if not _DEFINE.fullmatch(define):
                fix = "write NAME or NAME=value, on one line"
                raise BindgenError(Problem(f"{define!r} does not define a macro", fix, sources.origin))
            self._flags.append(f"-D{define}")

    def _writable(self, path: str) -> str:
        if _UNWRITABLE.search(path):
            cause = f"the path {path!r} has a quote, a line break or a byte that is not UTF-8"
            raise BindgenError(Problem(cause, "rename it, or link to it", self.sources.origin))
        return path

    def _include(self, header: str) -> str:
        path = Path(self._writable(header))
        if not path.is_absolute():
            return f"#include <{header}>\n"
        if not path.is_file():
            cause = f"the header {header} " + ("is not a file" if path.exists() else "does not exist")
            where = self.sources.origin or Location(header)
            raise BindgenError(Problem(cause, "give the path of a C header", where))
        files.read(header)
        return f'#include "{header}"\n'

    def read(self, code: str) -> TranslationUnit:
        """Everything, macros and the bodies of inline functions too."""
        return self._run(code, ["-xc", "-std=gnu17"], TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)

    def probe(self, code: str) -> TranslationUnit:
        """Only what `code` needs, going on after any number of errors."""
        flags = ["-xc", "-std=gnu17", "-ferror-limit=0", "-fno-spell-checking"]
        return self._run(code, flags, TranslationUnit.PARSE_SKIP_FUNCTION_BODIES)

    def accepts_as_cpp(self) -> bool:
        return not errors(self._run("", ["-xc++"], 0))

    def _run(self, code: str, language: list[str], options: int) -> TranslationUnit:
        target = self.sources.target
        flags = [*language, *_ALWAYS, *self._flags, *platform.arguments(target)]
        try:
            return _index().parse(files.MAIN, flags, [(files.MAIN, self._includes + code)], options)
        except cindex.TranslationUnitLoadError:
            if target:
                cause, fix = f"clang knows no target {target!r}", "give a triple such as aarch64-linux-gnu"
            else:
                cause, fix = "clang could not read the headers", "check that a C compiler accepts them"
            raise BindgenError(Problem(cause, fix, self.sources.origin)) from None


def errors(unit: TranslationUnit) -> list[Diagnostic]:
    return [each for each in unit.diagnostics if each.severity >= Diagnostic.Error]
