"""The theory check: four figures that say whether a model behaves as choice theory expects."""

import functools
import math
from dataclasses import dataclass, field

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import views
from core.analyses.explain.focus import explained, inputs_of
from core.analyses.explain.inputs import Input, Inputs
from core.analyses.explain.shap.planning import BackgroundSize, Precision, Request, Rows
from core.analyses.explain.shap.values import Attribution, of_sample
from core.analyses.explain.variations import Variations
from core.analyses.variables import filled_by
from core.data.choices import ChoiceData
from core.data.guess.words import kind_of, words
from core.formula import Array
from core.models.contract import FittedModel
from core.models.utility.kernels.coalitions import load_coalitions
from core.results import Axis, Bars, Cell, Chart, Column, Finding, Progress, Table, floats
from core.results.words import listing
from core.spec import Setup
from core.spec.base import Frozen
from core.spec.scope import Scope
from core.study.study import Study

_RISE = 0.1
_ROUGH, _FINAL = 2e6, 6e7  # the work of so many logit probabilities
_NOISE = 1e-9  # a change in probability that is only rounding
_FIGURES = {
    "own_mass": "How much of what moves an alternative is its own attributes",
    "wrong_own": "People for whom a dearer or slower option becomes more likely",
    "wrong_cross": "Cross effects with the wrong sign",
    "negative_value_of_time": "Negative values of time",
}


class Options(Frozen):
    rows: Rows = 0
    background: BackgroundSize = 0
    precision: Precision = "automatic"


@dataclass
class _Tally:
    """Weighted cases, and those among them that go against theory."""

    wrong: list[float] = field(default_factory=list)
    cases: list[float] = field(default_factory=list)

    def add(self, wrong: Array, cases: Array, weight: Array) -> float:
        self.wrong.append(float(np.sum((wrong & cases) * weight)))
        self.cases.append(float(np.sum(cases * weight)))
        return _share(self.wrong[-1], self.cases[-1])

    @property
    def share(self) -> float:
        return _share(sum(self.wrong), sum(self.cases))


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole > 0 else math.nan


def _theory(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    model, data, inputs = study.choice_model(name), study.choices(), inputs_of(study, name)
    burdens = _burdens(inputs, study.setup)

    @functools.cache
    def tested(cells: float) -> tuple[ChoiceData, tuple[float, float, float], Table]:
        sample = _whole_people(data, common.affordable(model, data, len(burdens) + 1, cells), inputs.seed)
        return sample, *_signs(model, inputs, burdens, sample, progress)

    def write_up(found: Attribution, cells: float = _ROUGH) -> Finding:
        sample, signs, table = tested(cells)
        mass = _mass(found, study.setup)
        figures = (_share(mass[:, 0].sum(), mass.sum()), *signs)
        columns = (Column("figure", "Figure", "text"), Column("share", "Share", "percent"))
        headline = Table("theory", "Theory check", columns, tuple(zip(_FIGURES.values(), figures, strict=True)))
        chart, by_alternative = _mass_parts(data, mass)
        method = f"{found.method()} " + (
            f"For the signs, each of {listing([inputs[i].label for i in burdens], 12)} rose by {_RISE:.0%} in turn, "
            f"in {common.rows_used(sample, data)}."
        ) * bool(burdens)
        parts: tuple[Table | Chart, ...] = (headline, chart, by_alternative, *[table] * bool(burdens))
        return Finding("Theory check", _summary(inputs, model, figures, mass, table), parts, method.strip())

    request = Request(options.rows, options.background, precision=options.precision)
    found = of_sample(model, inputs, request, progress, write_up)
    if progress.watched:
        progress.show(write_up(found))
    return write_up(found, _FINAL)


def _whole_people(data: ChoiceData, size: int, seed: int) -> ChoiceData:
    """About so many situations. With only some of a person's choices, too few people would seem to have a wrong one."""
    if data.person is None or len(data) <= size:
        return common.sampled(data, size, seed)
    turns = np.random.default_rng(seed).permutation(data.person.max() + 1)[data.person]
    return data.take(np.flatnonzero(turns <= np.partition(turns, size)[size]))


def _is_attribute(source: Input, setup: Setup) -> bool:
    """Of one alternative. A column that several read, or that is marked as a trait, describes the person or trip."""
    return len(source.readers) == 1 and source.by_cell == setup.data.is_long and source.column not in setup.data.traits


def _burdens(inputs: Inputs, setup: Setup) -> dict[int, str]:
    """Inputs of which less is better, as "time", "cost" or "": by what the user has said, or else by their names."""
    found, scope = {}, Scope(setup, inputs.training.columns)
    for number, source in enumerate(inputs):
        if source.categorical or not _is_attribute(source, setup):
            continue
        owner = inputs.training.alternatives[source.readers[0]]
        known_as = (source.column, *filled_by(setup, scope, source.column, owner))
        # Without its alternative's name, or seats_c would pass for a cost.
        bare = (" ".join(word for word in words(each) if word not in words(owner)) for each in known_as)
        kinds = [*(setup.note(each).kind for each in known_as), *map(kind_of, bare)]
        kind = next(filter(None, kinds), "")
        if kind or not set(known_as).isdisjoint(setup.data.less_is_better):
            found[number] = kind
    return found


def _signs(
    model: FittedModel, inputs: Inputs, burdens: dict[int, str], rows: ChoiceData, progress: Progress
) -> tuple[tuple[float, float, float], Table]:
    variations, weight = Variations(model, inputs, rows), rows.weight
    own, cross, worth = _Tally(), _Tally(), _Tally()
    attracted, tested = np.zeros((2, len(rows)), dtype=bool)
    effects, lines = {}, list[list[Cell]]()
    for number in burdens:
        source, values, j = inputs[number], variations.values[number], inputs[number].readers[0]
        progress.report(f"Raising {source.label}", len(lines) / len(burdens))
        raised = values + _RISE * np.abs(values)
        change = (variations.probabilities([number], raised) - variations.usual)[:, 0]
        cases = source.situations(rows) & (raised > values) & (rows.available.sum(axis=0) > 1)
        rivals = rows.available & cases & (np.arange(len(change)) != j)[:, None]
        effects[number] = np.where(cases & (np.abs(change[j]) > _NOISE), change[j], 0)
        attracted, tested = attracted | (effects[number] > 0), tested | cases
        shares = own.add(effects[number] > 0, cases, weight), cross.add(change < -_NOISE, rivals, weight)
        lines.append([source.key, rows.alternatives[j], *shares, None])
    for line, time in zip(lines, burdens, strict=True):
        costs = [i for i, kind in burdens.items() if kind == "cost" and inputs[i].readers == inputs[time].readers]
        if burdens[time] == "time" and costs and model.spec.model.family.smooth:
            product = effects[time] * sum(effects[i] for i in costs)
            line[-1] = worth.add(product < 0, product != 0, weight)

    people = np.arange(len(rows)) if rows.person is None else np.unique(rows.person, return_inverse=True)[1]
    each_person = np.bincount(people, weight) / np.bincount(people)
    affected = _Tally().add(np.bincount(people, attracted) > 0, np.bincount(people, tested) > 0, each_person)
    columns = (
        views.VARIABLE,
        common.ALTERNATIVE,
        Column("wrong_own", "More likely", "percent", "Choices in which a rise makes its own alternative more likely."),
        Column("wrong_cross", "Rival loses", "percent", "Cases in which a rise makes a rival less likely."),
        Column("negative", "Negative value of time", "percent", "Choices in which time and cost pull opposite ways."),
    )
    table = Table("signs", f"Wrong signs after a rise of {_RISE:.0%}", columns, tuple(map(tuple, lines)))
    return (affected, cross.share, worth.share), table


def _mass(found: Attribution, setup: Setup) -> Array:
    """(explained alternatives, 3): on its own attributes, on its rivals', and on all else."""
    owners = np.array([each.readers[0] if _is_attribute(each, setup) else -1 for each in found.inputs])
    mass = found.mass[0]
    return np.array(
        [
            [mass[j, among].sum() for among in (owners == j, (owners != j) & (owners >= 0), owners < 0)]
            for j in explained(found.inputs.training)
        ]
    )


def _mass_parts(data: ChoiceData, mass: Array) -> tuple[Chart, Table]:
    names = tuple(data.alternatives[j] for j in explained(data))
    shares = mass / np.maximum(mass.sum(axis=1, keepdims=True), 1e-300)
    columns = (
        Column("own", "Own attributes", "percent", "The share of mean |SHAP| on the alternative's own attributes."),
        Column("rivals", "Rivals' attributes", "percent", "The share on the attributes of other alternatives."),
        Column("traits", "Traits", "percent", "The share on what describes the person or the trip."),
    )
    starts = shares.cumsum(axis=1) - shares
    bars = (
        Bars(floats(range(len(names))), floats(size), 0.7, True, floats(start), name=column.label, colour=colour)
        for colour, (column, size, start) in enumerate(zip(columns, shares.T, starts.T, strict=True))
    )
    title = "What drives each probability"
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (name, *floats(share)) for name, share in zip(names, shares, strict=True)
    )
    chart = Chart(title, Axis("Share of all that moves it, by mean |SHAP|", percent=True), Axis("", names), tuple(bars))
    return chart, Table("mass", title, (common.ALTERNATIVE, *columns), rows)


def _percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _summary(inputs: Inputs, model: FittedModel, figures: tuple[float, ...], mass: Array, signs: Table) -> str:
    own, attracted, cross, negative = figures
    text = (
        f"An alternative's own attributes account for {own:.0%} of what moves its probability, and its rivals' for "
        f"{_share(mass[:, 1].sum(), mass.sum()):.0%}."
    )
    limit = " Over all the alternatives the first can't pass 50%, since what one gains, its rivals lose."
    text += limit * (len(mass) == len(model.codes))
    text = "" if math.isnan(own) else f"{text}\n"
    if math.isnan(attracted):
        return text + "No time or cost could be tested. Say which attributes are times and costs in the Data tab."
    if not attracted and not cross:
        text += "A dearer or slower option never becomes more likely, and its rivals never lose."
    else:
        text += (
            f"Against theory, a dearer or slower option becomes more likely in some choice for {_percent(attracted)} "
            f"of people, and {_percent(cross)} of the effects on rivals have the wrong sign."
        )
        worst = max(signs.rows, key=lambda row: np.nan_to_num(np.array(row[2:4], dtype=float)).sum())
        text += f" Look first at {inputs[inputs.number(str(worst[0]))].label}."
    if math.isnan(negative):
        why = "no alternative has both a time and a cost" if model.spec.model.family.smooth else "trees move in steps"
        text += f" There are no values of time to check, since {why}."
    else:
        text += (
            f" {_percent(negative).capitalize()} of values of time are negative."
            if negative
            else " No value of time is negative."
        )
    if not (model.has_utilities or model.fit.training):
        text += (
            "\nThese effects are averaged over tastes. Some people's own coefficients may still have the wrong sign: "
            "see the tastes or classes in the Estimation tab."
        )
    return text


THEORY = Analysis(
    "theory",
    "Theory check",
    "Does the model behave as choice theory expects?",
    Options,
    _theory,
    common.unconverged,
    topic="sense",
    load=load_coalitions,
)
