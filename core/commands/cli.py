"""Reads the command line, runs one command, and turns problems into messages and exit codes."""

import argparse
import json
import math
import pkgutil
import sys
from pathlib import Path
from typing import Any

import core
from core.results import InputError, Progress, Step


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "whichway", description="Choice modelling. With no command, or with just a file, it opens the window."
    )
    parser.add_argument("--version", action="version", version=core.__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    estimate = commands.add_parser("estimate", help="fit a model and print its estimates")
    estimate.add_argument("--save", type=Path, metavar="PROJECT", help="save the study and the result")
    predict = commands.add_parser("predict", help="print each situation's probabilities as CSV")
    predict.add_argument("--on", type=Path, metavar="FILE", help="the data to predict; by default the model's own")
    predict.add_argument("--ids", action="store_true", help="add each situation's ids and logsum")
    predict.add_argument("--scenario", metavar="NAME", help="predict this scenario, with ids, logsums and weights")
    analyse = commands.add_parser("analyse", help="run an analysis, such as elasticities")
    analyse.add_argument("analysis", metavar="NAME")
    analyse.add_argument("--set", action="append", default=[], metavar="OPTION=VALUE", dest="settings")
    advise = commands.add_parser("advise", help="find the terms that a logit lacks, and write it with them added")
    advise.add_argument("-o", "--output", type=Path, metavar="NEW.toml", help="the advised model's file")
    advise.add_argument("--terms", type=int, metavar="N", help="the most parameters to add; 20 by default")
    advise.add_argument("--bar", action="append", metavar="COLUMN", help="no proposal may read it; repeat for more")
    advise.add_argument("--held-out", type=float, metavar="SHARE", help="of the people, to measure the gain on")
    advise.add_argument("--seed", type=int, help="decides who is held out")
    report = commands.add_parser("report", help="write a project's own report, or else the standard one")
    kinds = "a .docx, .pdf, .html or .xlsx file, or a folder for the charts"
    report.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=kinds)
    report.add_argument("--standard", action="store_true", help="the standard report, even if the project has its own")
    report.add_argument("--title", metavar="TEXT")
    report.add_argument("--template", type=Path, metavar="FILE", help="your own .docx or .dotx, for a Word file")
    report.add_argument("--size", choices=("column", "page", "slide"), help="of the charts")
    report.add_argument("--grey", action="store_true", help="charts that read in black and white")
    report.add_argument("--paper", choices=("A4", "Letter"))
    for command in (report, estimate, predict, analyse, advise):
        command.add_argument("file", type=Path, metavar="MODEL", help="a model file or a project")
        command.add_argument("--data", type=Path, metavar="FILE", help="use this in place of the model's data file")
        command.add_argument("--model", metavar="NAME", help="which of a project's models")
        command.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def run(arguments: list[str], **supplied: object) -> int:
    """What is `supplied` joins the options: the engine can't make the press that draws a report."""
    options = _parser().parse_args(arguments, argparse.Namespace(**supplied))
    from core.commands.common import Outcome  # after the arguments, so that --help is instant

    command = pkgutil.resolve_name(f"core.commands.{options.command}:{options.command}")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        outcome: Outcome = command(options, Progress(_Narrator(), watched=False))
    except InputError as error:
        outcome = Outcome(2, {"problems": [problem.message for problem in error.problems]}, "", error.problems)
    except MemoryError:
        print("Error: The computer ran out of memory. Close other programs, or use fewer rows.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    for problem in outcome.problems:
        print(f"{problem.severity.title()}: {problem.message}", file=sys.stderr)
    sys.stdout.write(json.dumps(_without_nan(outcome.facts), indent=1) + "\n" if options.json else outcome.text)
    return outcome.code


class _Narrator:
    """Says each new stage once."""

    def __init__(self) -> None:
        self._latest = ""

    def __call__(self, step: Step) -> None:
        if step.message != self._latest and (not step.fraction or sys.stderr.isatty()):
            print(step.message + "…" * (not step.message.endswith(".")), file=sys.stderr)
        self._latest = step.message


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_nan, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
