"""Calling jars from this process. Anything that could crash belongs in `java.run_main` instead.

A process gets one JVM, which reads the environment once: bundle a library (`java.bundle`, or the
`package` command) rather than naming it in a variable.
"""

import sys

import jpype

from tests.support.toolchains import jdk22, jna_jar


def start():
    if not jpype.isJVMStarted():
        library = jdk22().home / "lib/server" / ("libjvm.dylib" if sys.platform == "darwin" else "libjvm.so")
        options = ("-ea", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED")
        jpype.startJVM(*options, jvmpath=str(library), classpath=[str(jna_jar())], convertStrings=True)


class Loader:
    """A class loader of its own for jars or folders of classes: `Loader(jar, name="foo")["foo.raw.C"]`.

    A package reads its transport when it first calls C, so make that call before using another loader
    of the same name.
    """

    def __init__(self, *classpath, name, transport="ffm"):
        start()
        self._choice = f"{name}.transport", transport
        urls = [jpype.JClass("java.io.File")(str(path)).toURI().toURL() for path in classpath]
        self.java = jpype.JClass("java.net.URLClassLoader")(jpype.JClass("java.net.URL")[:](urls))

    def __getitem__(self, class_name):
        jpype.JClass("java.lang.System").setProperty(*self._choice)
        return jpype.JClass(class_name, loader=self.java)
