"""Makes the report's items, says which are out of date, and brings them up to date."""

import json
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from core.analyses import BY_NAME
from core.analyses.analysis import Analysis
from core.analyses.reporting import CARD
from core.analyses.reporting.brevity import without_repeats
from core.analyses.reporting.privacy import without_individuals
from core.results import Finding, InputError, Problem, Progress, Table
from core.results.pairing import side_by_side
from core.results.words import listing
from core.spec.base import Frozen
from core.study.fitting import estimate
from core.study.report import Item, Report
from core.study.study import Study

LEFT_OUT = "Left out."  # how the finding of a standard item that does not apply begins
_MOST_RECORDS = 40
_CHANGES = {
    "data": "The data has changed.",
    "setup": "The set-up of the data has changed.",
    "names": "A model has been renamed, added or deleted.",
    "models": "A model has changed.",
    "words": "Labels, units or roles have changed.",
    "basis": "A scenario, or something else that it draws on, has changed.",
}


def item_of(study: Study, analysis: Analysis, options: Frozen | None, models: tuple[str, ...], found: Finding) -> Item:
    """`found` is the analysis of the study as it is now."""
    if analysis.of_all_models:
        models = tuple(filter(study.is_current, study.models))
    settings = options.model_dump_json(exclude_defaults=True) if options else "{}"
    item = Item(analysis.name, settings, models, found, _stamp(study, analysis, models))
    return replace(item, omitted=_long_lists(item, found, study))


def _long_lists(item: Item, found: Finding, study: Study) -> tuple[str, ...]:
    """The keys of tables with a row for each of many people or choices, which start unticked."""
    long = {key: part for key, part in item.parts.items() if isinstance(part, Table) and len(part.rows) > _MOST_RECORDS}
    general = without_individuals(found, study.setup).tables if long else {}
    return tuple(key for key, table in long.items() if table.name not in general)


def _stamp(study: Study, analysis: Analysis, models: tuple[str, ...]) -> dict[str, str]:
    setup, names = study.setup, tuple(study.models) if analysis.of_all_models else models
    grounds = {
        "data": study.digest,
        "setup": setup.essence(),
        "names": names,
        "models": [study.models[name].model_dump_json(exclude_defaults=True) for name in names],
        "words": setup.wording(),
        "basis": analysis.basis(study),
    }
    return {key: sha256(repr(value).encode()).hexdigest()[:16] for key, value in grounds.items()}


def is_of_all(item: Item) -> bool:
    return item.analysis in BY_NAME and BY_NAME[item.analysis].of_all_models


def place_of(report: Report, item: Item) -> int | None:
    """A finding of all the models is the same one, whichever they were at the time."""
    if not is_of_all(item):
        return report.place_of(item)
    return next((at for at, each in enumerate(report.items) if each.source[:2] == item.source[:2]), None)


def deleted(study: Study, item: Item) -> list[str]:
    """The models without which it can't be brought up to date."""
    return [] if is_of_all(item) else [name for name in item.models if name not in study.models]


def staleness(study: Study, item: Item) -> str:
    """Why it is out of date, or ""."""
    if not item.analysis:
        return ""
    if item.analysis not in BY_NAME:
        return "It comes from another version of Whichway."
    if gone := deleted(study, item):
        return f"{listing(gone)} has been deleted."
    now = _stamp(study, BY_NAME[item.analysis], item.models)
    return next((change for key, change in _CHANGES.items() if item.stamp.get(key) != now[key]), "")


def stale_problems(study: Study) -> list[Problem]:
    remedy = "Bring it up to date, or remove it from the report."
    reasons = ((item, staleness(study, item)) for item in study.report.items)
    return [Problem(f"“{item.heading}” is out of date. {reason}", remedy) for item, reason in reasons if reason]


def added(report: Report, item: Item) -> Report:
    """In place of an earlier one of its kind, whose words it keeps; or else before the closing model card."""
    if (at := place_of(report, item)) is not None:
        return report.with_item(at, item.in_words_of(report.items[at]))
    return report.inserted(len(report.items) if item.analysis == CARD.name else closing(report), item)


def closing(report: Report) -> int:
    """Where the model cards at its end begin, with the section that holds them."""
    at = len(report.items)
    while at and report.items[at - 1].analysis == CARD.name:
        at -= 1
    before = report.items[at - 1] if at else Item()
    return at - (before.standard and not before.analysis)


def with_fits(study: Study, names: tuple[str, ...], progress: Progress) -> tuple[Study, dict[str, InputError]]:
    """With a current result for each model, and why any has none."""
    refusals = {}
    for name in names:
        if name in study.models and not study.is_current(name):
            try:
                study = study.with_result(name, estimate(study, name, progress.part(name)))
            except InputError as error:
                refusals[name] = error
    return study, refusals


def computed(study: Study, item: Item, progress: Progress) -> Item:
    """Its models have current results. A standard item that does not apply says why; another raises InputError."""
    analysis = BY_NAME[item.analysis]
    options = analysis.parse(json.loads(item.options))
    try:
        finding = _finding(study, analysis, options, item.models, progress)
    except InputError as error:
        if not item.standard:
            raise
        finding = Finding(analysis.title, f"{LEFT_OUT} {error.problems[0].cause}")
    if item.standard:
        finding = without_repeats(analysis.name, without_individuals(finding, study.setup))
    return replace(item_of(study, analysis, options, item.models, finding), standard=item.standard).in_words_of(item)


def _finding(study: Study, analysis: Analysis, options: Frozen, models: tuple[str, ...], progress: Progress) -> Finding:
    key = analysis.key(options, study)
    if analysis.of_all_models:
        return study.joint_finding(key) or analysis.run(
            study, next(iter(models or study.models), ""), options, progress
        )
    found = {}
    for name in models:
        kept = study.results[name].findings.get(key) if study.is_current(name) else None
        found[name] = kept or analysis.run(study, name, options, progress)
    return side_by_side(found) if len(found) > 1 else found[models[0]]


def _with_comparisons(study: Study, items: list[Item], progress: Progress) -> Study:
    """The study keeps them, for the Compare page and for the model cards that quote them."""
    for item in items:
        if is_of_all(item) and (analysis := BY_NAME[item.analysis]).slow:
            with suppress(InputError):  # its item will say why
                options = analysis.parse(json.loads(item.options))
                if not study.joint_finding(key := analysis.key(options)):
                    finding = analysis.run(study, "", options, progress.part(item.heading))
                    study = study.with_joint(key, study.stamped(finding))
    return study


def updated(study: Study, progress: Progress) -> tuple[Study, list[Problem]]:
    """With models estimated again as needed. An item that can't be updated stays out of date, with a problem."""
    old = [item for item in study.report.items if staleness(study, item)]
    study, refusals = with_fits(study, tuple(dict.fromkeys(name for item in old for name in item.models)), progress)
    study = _with_comparisons(study, old, progress)
    # A fit or a comparison may add some.
    stale = {at: item for at, item in enumerate(study.report.items) if item in old or staleness(study, item)}
    report, problems = study.report, []
    for number, (at, item) in enumerate(stale.items()):
        try:
            if item.analysis not in BY_NAME or deleted(study, item):
                raise InputError.of(staleness(study, item), "Remove it from the report.")
            if refused := [refusals[name] for name in item.models if name in refusals]:
                raise refused[0]
            report = report.with_item(at, computed(study, item, progress.part(item.heading, number, len(stale))))
        except InputError as error:
            first = error.problems[0]
            problems.append(Problem(f"“{item.heading}” can't be brought up to date. {first.cause}", first.remedy))
    return replace(study, report=report), problems
