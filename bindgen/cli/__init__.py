"""The command line: arguments and terminal output, and nothing else."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any

import bindgen
from bindgen.cli import comparing, compiling, display, drafting
from bindgen.cli.arguments import parser
from bindgen.cli.progress import Progress
from bindgen.model.problems import BindgenError

DONE = 0
DIFFERENT = 1
BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = vars(parser().parse_args(argv))
    try:
        status = _run(options.pop("command"), options.pop("sources", ()), options)
        sys.stdout.flush()
    except BindgenError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader has seen enough, as in `bindgen inspect | head`. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    return status


def _run(command: str, sources: Sequence[str], options: dict[str, Any]) -> int:
    """Flags are named as the API's keywords are, and only those that were given are present."""
    match command:
        case "init":
            print(drafting.run(sources, options))
        case "generate" if options.get("check"):
            result = bindgen.generate(*sources, **options)
            print(comparing.freshness(result))
            return DIFFERENT if result.outdated else DONE
        case "generate":
            print(display.summary(bindgen.generate(*sources, **options)))
        case "package":
            with Progress(sources) as progress:
                result = bindgen.package(*sources, progress=progress, **options)
            print(display.summary(result, announced=progress.started))
        case "inspect":
            as_json, as_abi = options.pop("json", False), options.pop("abi", False)
            inspection = bindgen.inspect(*sources, **options)
            if as_abi:
                print(inspection.to_abi())
            else:
                print(inspection.to_json() if as_json else display.listing(inspection))
        case "verify":
            with Progress(sources) as progress:
                verification = bindgen.verify(*sources, progress=progress, **options)
            print(display.verdict(verification, announced=progress.started))
            return DIFFERENT if verification.differences else DONE
        case "diff":
            comparison = bindgen.diff(**options)
            print(comparing.changes(comparison))
            return DIFFERENT if comparison.breaks else DONE
        case "compile":
            print(compiling.run(options))
        case "doctor":
            toolchains = bindgen.doctor(**options)
            print(display.toolchains(toolchains))
            if "lang" in options and not all(each.path or each.optional for each in toolchains):
                return BAD_INPUT
    return DONE
