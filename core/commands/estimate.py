"""Fits a model and gives its estimates."""

from argparse import Namespace

from core.analyses.fit.estimates import ESTIMATES
from core.commands.common import Outcome, fitted
from core.commands.text import finding_text
from core.models.contract import Learned, Parametric
from core.models.routes.fitted import RouteModel
from core.models.utility.variational.fitted import BayesianModel
from core.project import save_project
from core.results import Progress, floats
from core.study.doctor import review_columns


def estimate(options: Namespace, progress: Progress) -> Outcome:
    study, name = fitted(options, progress, again=True)
    model = study.results[name].model
    fit, text = model.fit, ""
    problems = (*fit.problems, *review_columns(study, name))
    if options.save or not options.json:
        finding = ESTIMATES.run(study, name, None, progress)
        study, text = study.with_finding(name, ESTIMATES.key(), finding), finding_text(finding)
    if options.save:
        save_project(study, options.save)
    parameters = {}
    learned = isinstance(model, Learned) and model.table
    if table := model.reported if isinstance(model, Parametric | RouteModel) else learned:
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
    if isinstance(model, BayesianModel):
        facts["elbo"] = model.inference.trace[-1]
        for each, (low, high) in model.intervals.items():
            parameters[each] |= {"credible_low": low, "credible_high": high}
    if fit.training:
        facts |= {"held_out_cross_entropy": fit.training.held_out, "parameter_count": fit.training.parameters}
    return Outcome(0 if fit.converged else 1, facts, text, problems)
