"""The commands and their flags. Defaults live in the API, so a flag that is not given is left out."""

import argparse
from typing import Any

from bindgen import __version__
from bindgen.build.languages import LANGUAGES
from bindgen.cli import comparing, compiling, drafting

_LANGUAGES = f"a comma list of {', '.join(language.name for language in LANGUAGES)}, or all"


class _Command(argparse.ArgumentParser):
    """Refuses a stray argument itself, so that the usage shown is the command's and has its flags."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        options, stray = super().parse_known_args(args, namespace)
        if stray:
            self.error(f"unrecognized arguments: {' '.join(stray)}")
        return options, stray


class _CommaList(argparse.Action):
    """Adds to the list when the flag is repeated."""

    def __call__(self, parser: object, namespace: object, values: object, flag: object = None) -> None:
        earlier = getattr(namespace, self.dest, None)
        setattr(namespace, self.dest, f"{earlier},{values}" if earlier else values)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="bindgen",
        description="Safe, idiomatic and fast packages for a C library, from its header and a contract.",
        epilog="Exit status: 0 done, 1 a check found a difference, 2 bad input or a missing tool.",
        allow_abbrev=False,
    )
    root.add_argument("--version", action="version", version=f"bindgen {__version__}")
    commands = root.add_subparsers(dest="command", metavar="COMMAND", required=True, parser_class=_Command)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, allow_abbrev=False, argument_default=argparse.SUPPRESS
        )

    drafting.add_arguments(command("init", drafting.PURPOSE))

    generate = command("generate", "write a buildable project for each language, and a report")
    _add_source(generate)
    _add_output(generate, "java, or with --check those in OUT")
    generate.add_argument(
        "--check", action="store_true", help="write nothing, and exit 1 if OUT is out of date"
    )

    package = command("package", "generate, build native code, and leave the packages in OUT/dist")
    _add_source(package)
    _add_output(package)
    package.add_argument(
        "--bundle", action="append", metavar="FILE", help="a shared library to ship; dependencies first"
    )
    package.add_argument("--install", action="store_true", help="also put jars in the local Maven repository")
    package.add_argument(
        "--release",
        action="store_true",
        help="also build Javadoc jars, and refuse a contract that lacks what the registries require",
    )

    inspect = command("inspect", "show how each declaration is bound, and by which rules")
    _add_source(inspect)
    form = inspect.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the model as JSON")
    form.add_argument("--abi", action="store_true", help="print only what diff compares, as JSON to commit")

    verify = command("verify", "check the generated packages against the C compiler and the library")
    _add_source(verify)
    _add_output(verify, "those in OUT, else java")
    verify.add_argument(
        "--allow-missing", action="append", metavar="PATTERN", help="declarations that the library may lack"
    )

    diff = command("diff", "tell additions from breaks between two versions, and exit 1 on a break")
    comparing.add_arguments(diff)
    _add_preprocessor(diff)

    compile_ = command("compile", "compile a model or Python to C in OUT/c and, with --lang, package it")
    compiling.add_arguments(compile_)
    _add_output(compile_, "none")

    doctor = command("doctor", "list the toolchains found, and how to get those missing")
    doctor.add_argument(
        "--lang", action=_CommaList, help=f"exit 2 unless these can be packaged: {_LANGUAGES}"
    )
    return root


def _add_source(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="a contract or its folder, headers, or ndcore (default: ./bindgen.toml, else ndcore)",
    )
    add("--name", help="the package's name, for headers (default: from the first header)")
    add("--library", help="the shared library: a name, a soname or a path")
    _add_preprocessor(command)


def _add_preprocessor(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("-I", dest="include_dirs", action="append", metavar="DIR", help="a folder to search for headers")
    add("-D", dest="defines", action="append", metavar="NAME[=VALUE]", help="a macro to define")


def _add_output(command: argparse.ArgumentParser, default: str = "java") -> None:
    command.add_argument("--lang", action=_CommaList, help=f"{_LANGUAGES} (default: {default})")
    command.add_argument("--out", help="the output folder (default: bindings)")
