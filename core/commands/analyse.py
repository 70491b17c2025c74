"""Runs one analysis."""

from argparse import Namespace

from core.analyses import BY_NAME
from core.analyses.comparison import COMPARISON
from core.commands.common import Outcome, fitted, found, opened, unconverged
from core.report.items import with_fits
from core.results import InputError, Progress
from core.results.words import choose_from


def analyse(options: Namespace, progress: Progress) -> Outcome:
    if options.analysis not in BY_NAME:
        remedy = choose_from(options.analysis, BY_NAME, 30)
        raise InputError.of(f"There is no analysis called {options.analysis}.", remedy)
    analysis = BY_NAME[options.analysis]
    settings = analysis.parse(dict(setting.partition("=")[::2] for setting in options.settings))
    study, name = opened(options, progress) if analysis.of_all_models else fitted(options, progress)
    if analysis.of_all_models and analysis is not COMPARISON:  # which makes its own fits
        study, refusals = with_fits(study, tuple(study.results or study.models), progress)
        if refusals and not any(map(study.is_current, study.models)):
            raise next(iter(refusals.values()))
    elif not analysis.of_all_models and not (fit := study.results[name].model.fit).converged:
        return unconverged(fit.problems)
    finding = analysis.run(study, name, settings, progress)
    return found(finding)
