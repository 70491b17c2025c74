"""Whether a model predicts as well for each group of people as for the rest."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.averages import Averages
from core.analyses.comparison.calibration import binned
from core.analyses.explain import unseen
from core.analyses.explain.fairness.makeup import as_shares, makeup
from core.analyses.groups import SMALL, Groups, group_columns, grouped
from core.data.choices import ChoiceData
from core.formula import Array
from core.models.contract import FittedModel
from core.results import Axis, Cell, Chart, Column, Finding, Line, Points, Problem, Progress, Rule, Table, floats
from core.results.words import count, listing
from core.spec.base import Frozen
from core.study.holdout import losses
from core.study.predicting import predicted
from core.study.study import Study

_MOST_POINTS = 36  # in the chart of gaps


class Options(Frozen):
    group: str = Field("", title="Group by", description="Any column, whether the model reads it or not.")
    bands: Annotated[int, Field(ge=2, le=10)] = Field(
        4, title="Bands", description="An amount, such as age, is cut into so many bands of about equal size."
    )
    held_out: bool = Field(
        False,
        title="Held-out people only",
        description="Fits the model again on 70% of the people and judges it on the rest: stricter, but less precise.",
    )
    population: Annotated[dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]], BeforeValidator(as_shares)] = (
        Field({}, title="Population shares", description="Each group's share of the population, as in a census.")
    )


@dataclass(frozen=True, eq=False)
class _Group:
    name: str
    averages: Averages
    gaps: Array  # (alternatives shown, 3): predicted less observed share, and its interval
    is_clear: Array  # for each gap, allowing for how many there are

    @property
    def is_small(self) -> bool:
        return self.averages.people < SMALL

    @property
    def label(self) -> str:
        return self.name + " (small group)" * self.is_small


def _fairness(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data = study.choice_model(name), study.choices()
    groups = grouped(data, study.setup, options.group, options.bands)
    text, parts = makeup(data, groups, options.population) if any(options.population.values()) else ("", ())
    everyone = np.arange(len(data))
    if progress.watched and options.held_out:
        progress.show(_judged(model, data, groups, _sample(model, data, everyone, 2e6), progress))
    if options.held_out:
        data, mask = unseen.held_out(study)
        groups = replace(groups, of=groups.of[data.places])  # a split may repeat rows that count several choices
        model, everyone = unseen.trained_without(study, name, data, mask, progress), np.flatnonzero(mask)
    rows, few = (_sample(model, data, everyone, cells) for cells in (1e9, 1e7))
    if progress.watched and len(few) < len(rows) / 2:
        progress.show(_judged(model, data, groups, few, progress))
    finding = _judged(model, data, groups, rows, progress)
    source = "The model was fitted on these people too."
    if options.held_out:
        source = f"They are from {unseen.who(data)}; the model was fitted again on the rest."
    elif model.fit.training:
        text += "\nThe model was trained on these people, which flatters it. “Held-out people only” avoids that."
    summary = f"{finding.summary}\n{text.strip()}".strip()
    return replace(finding, summary=summary, parts=(*finding.parts, *parts), method=f"{finding.method} {source}")


def _sample(model: FittedModel, data: ChoiceData, among: Array, cells: float) -> Array:
    return among[
        common.sample_rows(len(among), common.affordable(model, data, 1, cells, 2000), model.spec.model.options.seed)
    ]


def _judged(model: FittedModel, whole: ChoiceData, groups: Groups, rows: Array, progress: Progress) -> Finding:
    data, of = whole if len(rows) == len(whole) else whole.take(rows), groups.of[rows]
    progress.report("Predicting for each group")
    given = predicted(model, data, progress)
    shown = common.in_view(whole)
    chosen = np.array([data.chosen == j for j in shown], dtype=float)
    members = {name: each for g, name in enumerate(groups.names) if (each := Averages(data, of == g)).choices}
    found = []
    for name, averages in members.items():
        pairs = [(p - y, averages.luck(y, p)) for p, y in zip(given[shown], chosen, strict=True)]
        gaps = np.array([averages.interval(*pair) for pair in pairs])
        stricter = averages.multiple(0.05 / (len(members) * len(shown))) / averages.multiple()
        found.append(_Group(name, averages, gaps, np.abs(gaps[:, 0]) > stricter * (gaps[:, 2] - gaps[:, 0]) + 1e-9))
    shares: list[tuple[Cell, ...]] = [
        (each.label, data.alternatives[j], each.averages.mean(y), each.averages.mean(given[j]), *floats(gap))
        for each in found
        for j, y, gap in zip(shown, chosen, each.gaps, strict=True)
    ]
    loss, top = losses(data, given), given.max(axis=0)
    right = 1.0 * (given.argmax(axis=0) == data.chosen)
    errors: tuple[tuple[Cell, ...], ...] = tuple(
        (each.label, a.people, a.choices, *a.interval(loss), *_within(a.interval(right, a.luck(right, top))))
        for each in found
        for a in [each.averages]
    )
    confidence = tuple(
        (each.label, a.mean(top), a.mean(right), *a.interval(top - right, a.luck(right, top)))
        for each in found
        for a in [each.averages]
    )
    parts = (
        _gap_chart(data, groups.label, found, shown),
        Table("shares", "Predicted against observed shares", _SHARES, tuple(shares)),
        Table("errors", "Error in each group", _ERRORS, errors),
        _calibration_chart(data, given, groups.label, found),
        Table("calibration", "Confidence in each group", _CONFIDENCE, confidence),
    )
    method = (
        f"Weighted means over {common.rows_used(data, whole)}. 95% intervals allow for one person's choices being "
        f"alike; a gap is called clear only if it survives a correction for looking at {len(shares)} of them."
    )
    summary = (
        f"{_gap_sentence(data, groups.label, found, shown, given)}\n{_error_sentence(groups.label, found, loss, right)}"
    )
    return Finding(f"Fairness by {groups.label}", summary.strip(), parts, method, _small(found))


def _within(shares: tuple[float, ...]) -> tuple[float, ...]:
    return floats(np.clip(shares, 0, 1))


def _gap_chart(data: ChoiceData, label: str, found: list[_Group], shown: list[int]) -> Chart:
    widest = np.abs([each.gaps[:, 0] for each in found]).max(axis=0)
    drawn = sorted(np.argsort(-widest)[: np.clip(_MOST_POINTS // len(found), 2, 6)].tolist())
    names = tuple(f"{each.label}: {data.alternatives[shown[at]]}" for each in found for at in drawn)
    marks = []
    for place, at in enumerate(drawn):
        gap, low, high = map(floats, np.array([each.gaps[at] for each in found]).T)
        marks.append(Points(gap, floats(range(place, len(names), len(drawn))), low, high, colour=shown[at]))
    title = f"Predicted less observed share, by {label}" + " (the widest gaps)" * (len(drawn) < len(shown))
    return Chart(title, Axis("Predicted less observed share", percent=True), Axis(label, names), (Rule(0), *marks))


def _calibration_chart(data: ChoiceData, given: Array, label: str, found: list[_Group]) -> Chart:
    lines = [Line((0.0, 1.0), (0.0, 1.0), name="Perfect", colour="muted")]
    for number, each in enumerate(found):
        x, y = binned(given[:, each.averages.where], data.take(each.averages.where))
        if (x >= 0).any():
            lines.append(Line(floats(x[x >= 0]), floats(y[x >= 0]), name=each.label, colour=number))
    x_axis = Axis("Probability that the model gave an alternative", percent=True)
    return Chart(f"Calibration, by {label}", x_axis, Axis("How often it was chosen", percent=True), tuple(lines))


def _gap_sentence(data: ChoiceData, label: str, found: list[_Group], shown: list[int], given: Array) -> str:
    clear = [(each, at) for each in found if not each.is_small for at in np.flatnonzero(each.is_clear)]
    if all(each.is_small for each in found):
        return f"Every group of {label} is too small to judge the model by."
    if not clear:
        return f"In no group of {label} do the predicted shares clearly differ from the observed ones."
    each, at = max(clear, key=lambda pair: abs(pair[0].gaps[pair[1], 0]))
    gap, low, high = each.gaps[at]
    share, ends = each.averages.mean(given[shown[at]]), sorted(100 * np.abs([low, high]))
    return (
        f"The model {'over' if gap > 0 else 'under'}-predicts {data.alternatives[shown[at]]} where {label} is "
        f"“{each.name}”: {share:.1%} against an observed {share - gap:.1%}, a gap of "
        f"{100 * abs(gap):.1f} points (95% interval {ends[0]:.1f} to {ends[1]:.1f})."
        + f" In all, {len(clear)} of {count(len(found) * len(shown), 'gap')} are clear."
        * (len(clear) > 1)
    )


def _error_sentence(label: str, found: list[_Group], loss: Array, right: Array) -> str:
    ranked = sorted((each for each in found if not each.is_small), key=lambda each: each.averages.mean(loss))
    if len(ranked) < 2:
        return ""
    best, worst = ranked[0].averages, ranked[-1].averages
    strict = min(best, worst, key=lambda each: each.people).multiple(0.1 / (len(ranked) * (len(ranked) - 1)))
    if worst.mean(loss) - best.mean(loss) <= strict * np.hypot(best.error(loss), worst.error(loss)):
        return "Its error is about the same in every group."
    return (
        f"Its error is clearly highest where {label} is “{ranked[-1].name}” ({worst.mean(right):.0%} of choices "
        f"right) and lowest for “{ranked[0].name}” ({best.mean(right):.0%}). "
        "A group with more open choices is harder for any model."
    )


def _small(found: list[_Group]) -> tuple[Problem, ...]:
    names = [f"“{each.name}”" for each in found if each.is_small]
    cause = f"Fewer than {SMALL} people are in {listing(names)}, so the figures there are rough."
    return (Problem(cause, "Draw no conclusion from them, or use wider groups.", "advice"),) * bool(names)


_GROUP = Column("group", "Group", "text")
_SHARES = (
    _GROUP,
    common.ALTERNATIVE,
    Column("observed", "Observed", "percent", "The share of the group's choices that went to the alternative."),
    Column("predicted", "Predicted", "percent", "The model's average probability for it in the group."),
    Column("gap", "Gap", "percent", "Predicted less observed, in percentage points."),
    *common.interval("percent"),
)
_ERRORS = (
    _GROUP,
    Column("people", "People", "count", "Or clusters, where the data has them."),
    Column("choices", "Choices", "count"),
    common.CROSS_ENTROPY,
    *common.interval("number", "cross_entropy_"),
    common.ACCURACY,
    *common.interval("percent", "accuracy_"),
)
_CONFIDENCE = (
    _GROUP,
    Column("confidence", "Confidence", "percent", "The average probability of the likeliest alternative."),
    common.ACCURACY,
    Column("overconfidence", "Overconfidence", "percent", "Confidence less accuracy: 0 in a calibrated model."),
    *common.interval("percent"),
)


def _group_names(study: Study, name: str, options: Options) -> dict[str, str]:
    if not options.group and not group_columns(study.choices(), study.setup):
        return {}
    return {each: each for each in grouped(study.choices(), study.setup, options.group, options.bands).names}


FAIRNESS = Analysis(
    "fairness",
    "Fairness by group",
    "Does the model serve every group equally well?",
    Options,
    _fairness,
    common.unconverged,
    {"group": lambda study, name: group_columns(study.choices(), study.setup)},
    {"population": _group_names},
    topic="fairness",
)
