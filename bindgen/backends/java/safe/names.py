"""Java identifiers that clash with nothing: keywords, inherited methods, well-known types, each other."""

import re
from collections.abc import Iterable

from bindgen.backends.java import names as raw_names
from bindgen.backends.java.runtime import declared_or_imported
from bindgen.model import words
from bindgen.model.library import Library
from bindgen.templating import TEMPLATES

OBJECT_METHODS = raw_names.OBJECT_METHODS
KEYWORDS = raw_names.KEYWORDS | {"_", "yield"}

HANDLE_METHODS = OBJECT_METHODS | {"asRaw", "close", "fromRaw", "getManager", "intoRaw", "isClosed"}

MANAGER_METHODS = OBJECT_METHODS | {
    *("attach", "cap", "close", "detach", "isOpen", "newBaseManager", "newSubManager", "ret", "scope"),
    *("setErrorHandler", "tempAttach", "checkAccepts", "checkMovable", "currentScope", "giveBack"),
    *("promote", "rosterOf", "take"),
}

# A class of the package that took one of these names would hide it from the package's own code, and make it
# ambiguous for whoever imports the whole package.
_JAVA_LANG = """AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException
    ArrayStoreException AssertionError AutoCloseable Boolean Byte CharSequence Character Class
    ClassCastException ClassLoader ClassNotFoundException ClassValue CloneNotSupportedException Cloneable
    Comparable Compiler Deprecated Double Enum Error Exception Float FunctionalInterface IO
    IllegalAccessException IllegalArgumentException IllegalCallerException IllegalStateException
    IndexOutOfBoundsException InstantiationException Integer InternalError InterruptedException Iterable
    LinkageError Long MatchException Math Module NoSuchFieldException NoSuchMethodException
    NullPointerException Number NumberFormatException Object OutOfMemoryError Override Package Process
    ProcessBuilder ProcessHandle Readable Record Runnable Runtime RuntimeException SafeVarargs ScopedValue
    SecurityException Short StackOverflowError StackTraceElement StackWalker StrictMath String StringBuffer
    StringBuilder SuppressWarnings System Thread ThreadGroup ThreadLocal Throwable UnsatisfiedLinkError
    UnsupportedOperationException Void"""

# The JDK's types that generated classes import, and their packages.
JDK_TYPES = {
    **dict.fromkeys(("Arrays", "List", "Objects", "Optional"), "java.util"),
    **{f"{each}Buffer": "java.nio" for each in ("Byte", "Short", "Int", "Long", "Float", "Double")},
    "MethodHandles": "java.lang.invoke",
    "Path": "java.nio.file",
}

# The runtime's classes that generated classes name, or share a package with.
RUNTIME_IMPORTS = {
    **dict.fromkeys(("C", "Memory"), "raw"),
    **dict.fromkeys(("BindgenData", "BindgenPlatform", "Bits", "Errno", "Scratch", "Upcall"), "internal"),
}
RUNTIME_TYPES = frozenset(
    (
        *RUNTIME_IMPORTS,
        *("BindgenStructs", "BindgenUpcalls", "Factories"),
        *(path.stem for path in (TEMPLATES / "java/runtime").glob("*.java")),
    )
)

TAKEN_TYPES = frozenset(_JAVA_LANG.split()) | RUNTIME_TYPES | frozenset(JDK_TYPES)


def identifier(text: str) -> str:
    text = raw_names.identifier(text, frozenset())
    return f"_{text}" if text[0].isdigit() else text


def member_name(label: str) -> str:
    """The runtime's own members all begin with `bindgen`."""
    name = identifier(words.camel(label))
    return f"{name}_" if re.match("bindgen[A-Z]", name) else name


class Namespace:
    """Hands out each name once. A name that is taken gains underscores."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def __contains__(self, name: str) -> bool:
        return name in self.taken or name in KEYWORDS

    def claim(self, name: str) -> str:
        while name in self:
            name += "_"
        self.taken.add(name)
        return name

    def fresh(self, name: str) -> str:
        """A name for a local variable, which is numbered where it is taken."""
        candidates = (f"{name}{number}" for number in range(2, len(self.taken) + 3))
        return self.claim(next(each for each in candidates if each not in self) if name in self else name)


class ClassNames:
    """Hands out the names of classes, which are also files, and so differ by more than case."""

    def __init__(self, prefix: str, taken: Iterable[str] = ()) -> None:
        self._prefix = prefix
        self._files = {name.lower() for name in (*RUNTIME_TYPES, *taken)}

    def is_free(self, name: str) -> bool:
        return name not in TAKEN_TYPES and name.lower() not in self._files

    def claim(self, name: str) -> str:
        """`name`, or where that is taken, the library's name and then `name`."""
        if not (name[:1].isalpha() and self.is_free(name)):
            name = self._prefix + name
        while not self.is_free(name):
            name += "_"
        self._files.add(name.lower())
        return name


def library_title(library: Library) -> str:
    return identifier(words.pascal(library.name))


def manager_name(library: Library, space: ClassNames | None = None) -> str:
    """It is the first name that a package claims."""
    space = space or ClassNames(library_title(library))
    if library.manager == "Manager":
        return library.manager
    hidden = library.manager in declared_or_imported()
    return space.claim(library_title(library) * hidden + library.manager)
