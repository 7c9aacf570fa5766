"""Runs the harnesses, and exits with 1 if any finds a fault. A later run goes on from the same corpus."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fuzz import ROOT
from fuzz.campaign import HARNESSES, campaign, prepare


def main() -> int:
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(HARNESSES)} (default: all)")
    parser.add_argument("--minutes", type=float, default=10, help="for each harness (default: 10)")
    parser.add_argument("--jobs", type=int, default=2, help="harnesses that run at once (default: 2)")
    parser.add_argument("--out", type=Path, default=ROOT / "out/fuzz", help="for builds, corpora and faults")
    options = parser.parse_args()
    if unknown := set(options.names) - set(HARNESSES):
        parser.error(f"there is no harness called {', '.join(sorted(unknown))}")
    names, out = options.names or list(HARNESSES), options.out.absolute()
    prepare(names, out)
    clean = True
    with ThreadPoolExecutor(options.jobs) as pool:
        for result in pool.map(lambda name: campaign(name, out, 60 * options.minutes), names):
            print(result, flush=True)
            clean &= not result.faults
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
