"""What each command does."""

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any
from zipfile import is_zipfile

from core.analyses import BY_NAME
from core.analyses.estimates import ESTIMATES
from core.commands.text import finding_text
from core.data.files import load_survey
from core.models.contract import Learned, Parametric
from core.project import SUFFIX, open_project, save_project
from core.results import InputError, Problem, Progress, floats
from core.results.words import listing, suggestion
from core.study import fitting
from core.study.doctor import review_columns
from core.study.opening import open_model_file
from core.study.predictions import predictions, predictions_csv
from core.study.study import Study


@dataclass(frozen=True)
class Outcome:
    code: int
    facts: dict[str, Any]  # for --json
    text: str
    problems: tuple[Problem, ...] = ()


def estimate(options: Namespace, progress: Progress) -> Outcome:
    study, name = _fitted(options, progress, again=True)
    model = study.results[name].model
    fit, text = model.fit, ""
    problems = (*fit.problems, *review_columns(study, name))
    if options.save or not options.json:
        finding = ESTIMATES.run(study, name, None, progress)
        study, text = study.with_finding(name, ESTIMATES.key(), finding), finding_text(finding)
    if options.save:
        save_project(study, options.save)
    parameters = {}
    if table := model.reported if isinstance(model, Parametric) else isinstance(model, Learned) and model.table:
        rows = zip(floats(table.values), floats(table.errors(robust=False)), floats(table.errors()), strict=True)
        keys = ("estimate", "std_err", "robust_std_err")
        parameters = {name: dict(zip(keys, row, strict=True)) for name, row in zip(table.names, rows, strict=True)}
    facts = {
        "observations": int(fit.observations) if fit.observations % 1 == 0 else fit.observations,
        "log_likelihood": fit.log_likelihood,
        "null_log_likelihood": fit.null_log_likelihood,
        "converged": fit.converged,
        "seconds": fit.seconds,
        "problems": [problem.message for problem in problems],
        "parameters": parameters,
        "draws": fit.draws or None,
        "left_out": fit.left_out,
    }
    if fit.training:
        facts |= {"held_out_cross_entropy": fit.training.held_out, "parameter_count": fit.training.parameters}
    return Outcome(0 if fit.converged else 1, facts, text, problems)


def predict(options: Namespace, progress: Progress) -> Outcome:
    study, name = _fitted(options, progress)
    model, survey = study.results[name].model, study.survey
    if not model.fit.converged:
        return _unconverged(model.fit.problems)
    if options.on:
        survey = load_survey(study.setup.data.but(file=str(options.on.absolute())), progress)
    table, problems = predictions(model, survey)
    if options.json:
        return Outcome(0, {"probabilities": table.to_dict("records")}, "", problems)
    return Outcome(0, {}, predictions_csv(table), problems)


def analyse(options: Namespace, progress: Progress) -> Outcome:
    if options.analysis not in BY_NAME:
        remedy = suggestion(options.analysis, BY_NAME) or f"Choose from {listing(list(BY_NAME), 30)}."
        raise InputError.of(f"There is no analysis called {options.analysis}.", remedy)
    analysis = BY_NAME[options.analysis]
    settings = analysis.parse(dict(setting.partition("=")[::2] for setting in options.settings))
    study, name = _opened(options, progress) if analysis.of_all_models else _fitted(options, progress)
    if not analysis.of_all_models and not (fit := study.results[name].model.fit).converged:
        return _unconverged(fit.problems)
    finding = analysis.run(study, name, settings, progress)
    facts = {
        "summary": finding.summary,
        "method": finding.method,
        "seconds": finding.seconds,
        "problems": [problem.message for problem in finding.problems],
        "tables": {name: table.records() for name, table in finding.tables.items()},
    }
    return Outcome(0, facts, finding_text(finding), finding.problems)


def _unconverged(problems: tuple[Problem, ...]) -> Outcome:
    return Outcome(1, {"converged": False, "problems": [problem.message for problem in problems]}, "", problems)


def _fitted(options: Namespace, progress: Progress, again: bool = False) -> tuple[Study, str]:
    """The study and the model's name. A project's current result is used unless `again`."""
    study, name = _opened(options, progress)
    if again or not study.is_current(name):
        study = study.with_result(name, fitting.estimate(study, name, progress))
    return study, name


def _opened(options: Namespace, progress: Progress) -> tuple[Study, str]:
    if options.file.suffix.lower() != SUFFIX and not is_zipfile(options.file):
        study = open_model_file(options.file, options.data, progress)
    else:
        study = open_project(options.file)
        if options.data:
            setup = study.setup.with_data(file=str(options.data.absolute()))
            study = replace(study, survey=load_survey(setup.data, progress), setup=setup)
    name = options.model or next(iter(study.models), "")
    if name not in study.models:
        remedy = f"Choose from {listing(list(study.models))}." if study.models else "Build one in the window."
        raise InputError.of(f"{options.file.name} has no model{f' called {name}' * bool(name)}.", remedy)
    return study, name
