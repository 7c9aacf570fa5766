"""Runs a `java` command's main class through JPype, in a process of its own: the JDK is the command's."""

import sys
from pathlib import Path

import jpype


def main(java, *words):
    split = words.index("-cp")
    classpath, main_class, *arguments = words[split + 1 :]
    library = Path(java).resolve().parents[1] / "lib/server/libjvm.so"
    jpype.startJVM(*words[:split], jvmpath=str(library), classpath=[classpath])
    jpype.JClass(main_class).main(arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
