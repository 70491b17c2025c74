"""Writes a project's own report, or else the standard one."""

from argparse import Namespace
from dataclasses import replace

from core.commands.common import Outcome, opened
from core.report.items import staleness, updated
from core.report.standard import standard
from core.report.template import read_template
from core.report.writing import format_of, write_report
from core.results import InputError, Problem, Progress
from core.results.problem import Problems
from core.results.words import listing
from core.study.report import Look, Report


def report(options: Namespace, progress: Progress) -> Outcome:
    """`options.press` makes what draws the charts."""
    study, _ = opened(options, progress)
    format_of(study, options.output)  # before the slow part
    study, problems = replace(study, report=_settled(study.report, options)), Problems()
    if not (is_own := bool(study.report.items)):
        study = standard(study, progress, options.model or "")
    elif stale := [f"“{item.heading}”" for item in study.report.items if staleness(study, item)]:
        study, refusals = updated(study, progress)
        Problems(refusals).stop_on_errors()
        cause = f"Out of date in the project, and computed again for this file: {listing(stale)}."
        problems.append(Problem(cause, "Check that your own notes still hold.", "advice"))
    write_report(study, options.output, options.press(), progress)
    names = dict.fromkeys(name for item in study.report.items for name in item.models)
    converged = {
        name: study.results[name].model.fit.converged
        for name in names
        if name in study.models and study.is_current(name)
    }
    if failed := [name for name in names if not converged.get(name, is_own)]:
        problems.append(Problem(f"There is no converged fit of {listing(failed)}.", "The report says why."))
    facts = {
        "file": str(options.output),
        "sections": [item.heading for item in study.report.items],
        "problems": [problem.message for problem in problems],
    }
    return Outcome(int(bool(failed)), facts, f"Wrote {options.output}\n", tuple(problems))


def _settled(own: Report, options: Namespace) -> Report:
    """With what the command line says in place of what the project does."""
    if options.template and options.template.resolve() == options.output.resolve():
        raise InputError.of(f"The report would replace its template, {options.output.name}.", "Choose another name.")
    return Report(
        options.title or own.title,
        () if options.standard or options.model else own.items,
        Look(options.size or own.look.size, options.grey or own.look.grey),
        options.paper or own.paper,
        read_template(options.template) if options.template else own.template,
    )
