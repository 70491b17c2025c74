"""What the commands share: the study that they work on, and what they give back."""

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any
from zipfile import is_zipfile

from core.commands.text import finding_text
from core.data.files import load_survey
from core.project import SUFFIX, open_project
from core.results import Finding, InputError, Problem, Progress
from core.results.words import listing
from core.study import fitting
from core.study.opening import open_model_file
from core.study.study import Study


@dataclass(frozen=True)
class Outcome:
    code: int
    facts: dict[str, Any]  # for --json
    text: str
    problems: tuple[Problem, ...] = ()


def found(finding: Finding, **more: Any) -> Outcome:
    facts = {
        "summary": finding.summary,
        "method": finding.method,
        "seconds": finding.seconds,
        **more,
        "problems": [problem.message for problem in finding.problems],
        "tables": {name: table.records() for name, table in finding.tables.items()},
    }
    return Outcome(0, facts, finding_text(finding), finding.problems)


def unconverged(problems: tuple[Problem, ...]) -> Outcome:
    return Outcome(1, {"converged": False, "problems": [problem.message for problem in problems]}, "", problems)


def fitted(options: Namespace, progress: Progress, again: bool = False) -> tuple[Study, str]:
    """The study and the model's name. A project's current result is used unless `again`."""
    study, name = opened(options, progress)
    if again or not study.is_current(name):
        study = study.with_result(name, fitting.estimate(study, name, progress))
    return study, name


def opened(options: Namespace, progress: Progress) -> tuple[Study, str]:
    if options.file.suffix.lower() != SUFFIX and not is_zipfile(options.file):
        study = open_model_file(options.file, options.data, progress)
    else:
        study = open_project(options.file)
        if options.data:
            setup = study.setup.with_data(file=str(options.data.absolute()))
            study = replace(study, survey=load_survey(setup.data, progress, study.survey.columns), setup=setup)
    name = options.model or next(iter(study.models), "")
    if name not in study.models:
        remedy = f"Choose from {listing(list(study.models))}." if study.models else "Build one in the window."
        raise InputError.of(f"{options.file.name} has no model{f' called {name}' * bool(name)}.", remedy)
    return study, name
