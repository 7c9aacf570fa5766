"""What is compared with what.

A name is `runner:benchmark`. `jna` and `ffm` are JMH, and with `-turns` the sides alternate, as in `rust`.
"""

from benchmarks.table import NoAllocation, Row

_OUT = "safe call: handle, status, handle out"
_SCALAR_OUT = "safe call: handle, status, scalar out"
_HANDLE = "safe call: handle, scalar result"
_STRING = "safe call: string"
_OWNED = "safe call: owned handle out, then closed"


def _jna(label: str, ours: str, peer_label: str, peer: str, times_faster: float | None = None) -> Row:
    return Row(f"JNA, {label}", f"jna:Ours.{ours}", peer_label, f"jna:{peer}", times_faster=times_faster)


def _ffm(label: str, ours: str, peer_label: str, peer: str, at_most: float | None = None) -> Row:
    runner = "ffm-turns" if at_most else "ffm"
    return Row(f"FFM, {label}", f"{runner}:Ours.{ours}", peer_label, f"{runner}:{peer}", at_most)


def _hosted(language: str) -> tuple[Row, ...]:
    return tuple(
        Row(f"{language}, {label}", f"ffm-turns:In{language}.{name}", "Java", f"ffm-turns:InJava.{name}", 1.1)
        for name, label in (("handle", _HANDLE), ("outScalar", _SCALAR_OUT), ("string", _STRING))
    )


def _rust(label: str, name: str, peer_label: str = "by hand") -> Row:
    return Row(f"Rust, {label}", f"rust:Safe.{name}", peer_label, f"rust:ByHand.{name}", 1.05)


PARTS: dict[str, tuple[Row | NoAllocation, ...]] = {
    "jna": (
        _jna(_OUT, "outPointer", "JNA interface, `PointerByReference`", "Jna.outPointer", 6),
        _jna(_STRING, "string", "JNA interface, `String`", "Jna.string", 5),
        NoAllocation(f"JNA, {_HANDLE}", "jna-turns:Ours.handle"),
        _jna(_OUT, "outPointer", "JNA interface, reused `PointerByReference`", "Jna.outPointerReused"),
        _jna(_SCALAR_OUT, "outScalar", "JNA interface", "Jna.outScalar"),
        _jna(_OWNED, "owned", "JNA interface", "Jna.owned"),
    ),
    "ffm": (
        _ffm("raw call", "raw", "JNI", "Jni.raw", 1.0),
        _ffm(_HANDLE, "handle", "JNI", "Jni.handle", 2.5),
        _ffm(_STRING, "string", "JNI, `GetStringUTFChars`", "Jni.string", 1.0),
        _ffm(_STRING, "string", "JNI, `GetStringUTFRegion` to the stack", "Jni.stringOnStack", 1.0),
        NoAllocation("FFM, raw call", "ffm-turns:Ours.raw"),
        NoAllocation(f"FFM, {_HANDLE}", "ffm-turns:Ours.handle"),
        _ffm("raw call", "raw", "JavaCPP", "JavaCpp.raw"),
        _ffm(_HANDLE, "handle", "JavaCPP", "JavaCpp.handle"),
        _ffm(_STRING, "string", "JavaCPP", "JavaCpp.string"),
        _ffm("raw call", "raw", "JNA interface", "Jna.raw"),
        _ffm(_HANDLE, "handle", "JNA interface", "Jna.handle"),
        _ffm(_STRING, "string", "JNA interface", "Jna.string"),
        _ffm("raw call, `short`", "rawShort", "JNI", "Jni.raw"),
        _ffm(f"{_HANDLE}, `short`", "handleShort", "JNI", "Jni.handle"),
        _ffm(f"{_HANDLE}, `confined`", "handleConfined", "JNI", "Jni.handle"),
        _ffm(f"{_STRING}, not ASCII", "stringAccented", "JNI, to the stack", "Jni.stringAccented"),
        _ffm(f"{_STRING} of 4,096 characters", "stringLong", "JNI, `GetStringUTFChars`", "Jni.stringLong"),
        _ffm(_OWNED, "owned", "JNI", "Jni.owned"),
    ),
    "scala": _hosted("Scala"),
    "clojure": _hosted("Clojure"),
    "rust": (
        _rust(_HANDLE, "handle"),
        _rust(_SCALAR_OUT, "outScalar"),
        _rust(_STRING, "string", "by hand, with `CString`"),
        _rust(_OWNED, "owned"),
    ),
    "sqlite": (
        Row(
            "FFM, insert and read a million SQLite rows", "ffm:Rows.ours", "sqlite-jdbc", "ffm:Rows.jdbc", 1.0
        ),
    ),
}
