"""Java identifiers that clash with nothing: keywords, inherited methods, well-known types, each other."""

import re
from collections.abc import Iterable

from bindgen.model import words

KEYWORDS = frozenset(
    re.findall(
        r"\S+",
        """_ abstract assert boolean break byte case catch char class const continue default do double else
        enum extends false final finally float for goto if implements import instanceof int interface long
        native new null package private protected public return short static strictfp super switch
        synchronized this throw throws transient true try void volatile while yield""",
    )
)

OBJECT_METHODS = frozenset(
    ("clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait")
)

HANDLE_METHODS = OBJECT_METHODS | frozenset(
    ("asRaw", "attach", "close", "detach", "fromRaw", "getManager", "intoRaw", "isClosed", "isOpen")
)

MANAGER_METHODS = OBJECT_METHODS | frozenset(
    re.findall(
        r"\S+",
        """attach attachAll cap close current detach getParentManager isClosed isOpen newBaseManager
        newSubManager ret scope tempAttach tempAttachAll""",
    )
)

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
    "Path": "java.nio.file",
}

# The runtime's classes that generated classes name, or share a package with.
RUNTIME_TYPES = frozenset(("C", "Factories", "Handle", "Manager", "Scope"))

TAKEN_TYPES = frozenset(_JAVA_LANG.split()) | RUNTIME_TYPES | frozenset(JDK_TYPES)


def identifier(text: str) -> str:
    """`text`, which holds only letters, digits and underscores, made fit to start an identifier."""
    return text if text[:1].isalpha() or text[:1] == "_" else f"_{text}"


def member_name(label: str) -> str:
    return identifier(words.camel(label))


class Namespace:
    """Hands out each name once. A name that is taken gains underscores."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def __contains__(self, name: str) -> bool:
        return name in self._taken or name in KEYWORDS

    def claim(self, name: str) -> str:
        while name in self:
            name += "_"
        self._taken.add(name)
        return name

    def fresh(self, name: str) -> str:
        """A name for a local variable, which is numbered where it is taken."""
        candidates = (f"{name}{number}" for number in range(2, len(self._taken) + 3))
        return self.claim(next(each for each in candidates if each not in self) if name in self else name)


class ClassNames:
    """Hands out the names of classes, which are also files, and so differ by more than case."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._files = {name.lower() for name in RUNTIME_TYPES}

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
