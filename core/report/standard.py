"""The usual report: the data, then each model's equations, estimates, explanations and scenarios, then its card."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from core.analyses import BY_NAME, forecast, routes
from core.analyses.analysis import Analysis
from core.analyses.reporting import CARD, EQUATIONS, JOURNAL, SAMPLE
from core.analyses.reporting.card import comparison
from core.analyses.reporting.privacy import without_individuals
from core.report.items import LEFT_OUT, closing, computed, item_of, place_of, with_fits
from core.results import Finding, InputError, Progress
from core.study.report import Item, Report
from core.study.study import Study

_WHERE_THEY_APPLY = ("selection", "influence", "control", "nests", "tastes", "classes")
_MOST_ELASTICITIES = 6  # alternatives


def standard(study: Study, progress: Progress, only: str = "") -> Study:
    """Of the models that have been estimated, or else of all. It estimates those that are out of date.

    The user's own items and words are kept.
    """
    names = (only,) if only else tuple(name for name in study.models if name in study.results) or tuple(study.models)
    study, refusals = with_fits(study, names, progress)
    if len(refusals) == len(names):
        raise next(iter(refusals.values()), InputError.of("There is no model yet.", "Finish setting up the data."))
    items = list(_plan(study, names, refusals))
    for at, item in enumerate(items):
        if item.analysis and not item.finding:
            items[at] = computed(study, item, progress.part(BY_NAME[item.analysis].title, at, len(items)))
    return replace(study, report=_merged(study.report, items))


def chosen(analysis: Analysis, *models: str, options: str = "{}", title: str = "") -> Item:
    """An item that has still to be computed, and will hold no individual's record."""
    return Item(analysis.name, options, models, standard=True, title=title)


def _plan(study: Study, names: tuple[str, ...], refusals: dict[str, InputError]) -> Iterator[Item]:
    several = len(names) > 1
    yield chosen(SAMPLE)
    if several or place_of(study.report, chosen(JOURNAL)) is not None:
        yield chosen(JOURNAL)
    if several and (found := comparison(study)):
        yield chosen(BY_NAME["comparison"], options=found[0])
    for name in names:
        if several:
            yield Item(title=name, standard=True)
        yield from [_refused(study, name, refusals[name])] if name in refusals else _of_model(study, name)
    yield from [Item(title="Model cards", standard=True)] * several
    yield from (chosen(CARD, name) for name in names if name not in refusals)


def _refused(study: Study, name: str, error: InputError) -> Item:
    finding = Finding("Estimates", f"{LEFT_OUT} {name} could not be estimated. {error.problems[0].cause}")
    item = item_of(study, BY_NAME["estimates"], None, (name,), without_individuals(finding, study.setup))
    return replace(item, standard=True)


def _of_model(study: Study, name: str) -> Iterator[Item]:
    yield chosen(EQUATIONS, name)
    yield chosen(BY_NAME["estimates"], name, title="Estimates and fit")
    if study.setup.network:
        yield chosen(routes.BUSIEST, name)
        return
    model = study.choice_model(name)
    yield from (chosen(BY_NAME[each], name) for each in _WHERE_THEY_APPLY if not BY_NAME[each].obstacle(model))
    options = f'{{"alternatives":{_MOST_ELASTICITIES}}}' if len(model.codes) > _MOST_ELASTICITIES else "{}"
    yield chosen(BY_NAME["elasticities"], name, options=options)
    yield from (chosen(each, name) for each in (BY_NAME["sensitivity"], BY_NAME["shap"], *forecast.STANDARD))


def _merged(report: Report, items: list[Item]) -> Report:
    """The user's own items keep their places; the first time, they go before the model cards."""
    fresh, is_again, after = replace(report, items=tuple(items)), any(item.standard for item in report.items), 0
    for earlier, following in pairwise((*report.items, Item())):
        if (at := _place(fresh, earlier, following, report)) is not None:
            fresh = fresh.with_item(at, fresh.items[at].in_words_of(earlier) if earlier.standard else earlier)
            after = at + 1
        elif not earlier.standard or earlier.note:
            fresh, after = fresh.inserted(after if is_again else closing(fresh), earlier), after + 1
    return fresh


def _place(fresh: Report, item: Item, following: Item, report: Report) -> int | None:
    """Of an item of the `report`. A standard section that the user has retitled is known by what follows it."""
    if not (item.analysis or item.standard):
        return None
    if not item.analysis and place_of(fresh, item) is None and (at := place_of(fresh, following)):
        section = fresh.items[at - 1]
        return at - 1 if not section.analysis and place_of(report, section) is None else None
    return place_of(fresh, item)
