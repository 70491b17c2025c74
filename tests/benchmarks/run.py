"""Time Whichway, beside other programs where they can fit the model, and print the tables in Markdown.

Run it on a quiet Linux or macOS machine. Peers are installed in .peers the first time. Times are of the
fit with its standard errors, the best of a few runs, without imports, reading or compilation.
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

import alone
import beside_peers
from measuring import REFERENCES, script

CASES = [*beside_peers.CASES, *alone.SCALE, "references", "first-run", "shap"]


def main():
    parser = argparse.ArgumentParser(prog="python packaging/start.py benchmark", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all)")
    cases = parser.parse_args().cases or CASES
    if unknown := [case for case in cases if case not in CASES]:
        parser.error(f"{unknown[0]} is not a case. The cases are {', '.join(CASES)}.")
    if not REFERENCES.is_dir() and (skipped := [case for case in cases if case not in alone.SCALE]):
        print(f"Skipped, since their surveys in ../shared are absent: {', '.join(skipped)}.", file=sys.stderr)
        cases = [case for case in cases if case in alone.SCALE]

    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if compared := [case for case in cases if case in beside_peers.CASES]:
            beside_peers.report(compared, folder)
        if large := [case for case in cases if case in alone.SCALE]:
            alone.at_scale(large, folder)
        if "references" in cases:
            alone.references(leave_out=[*beside_peers.CASES, "borlange-routes"])
        if "first-run" in cases:
            alone.first_run(folder)
        if "shap" in cases:
            print(script("explaining.py"), end="")


if __name__ == "__main__":
    main()
