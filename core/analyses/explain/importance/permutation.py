"""Permutation importance: how many times larger the held-out error is with an input shuffled."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import unseen
from core.analyses.explain.importance import shuffling
from core.analyses.explain.importance.shuffling import Error, Importance, Shuffler
from core.analyses.explain.inputs import Inputs
from core.analyses.explain.probe import THOROUGH, Rows, input_menu
from core.analyses.explain.views import MOST_INPUTS
from core.data.splits import part
from core.results import Axis, Bars, Cell, Chart, Column, Finding, Mark, Points, Progress, Rule, Table, floats
from core.results.words import count, listing
from core.spec.base import Frozen
from core.study.study import Study

_ERRORS: dict[str, str] = {"cross_entropy": "cross-entropy", "rmse": "RMSE", "error_rate": "error rate"}
_COLUMNS = (
    Column("input", "Input", "text"),
    Column("ratio", "Error ratio", tip="The error with the input shuffled, over the error without: 1 means no use."),
    common.LOW,
    common.HIGH,
)
_MEMBERS = (
    Column(
        "least", "Members from", tip="The lowest ratio among the ensemble's members, each trained from its own seed."
    ),
    Column("most", "Members to", tip="The highest ratio among the ensemble's members."),
)


class Options(Frozen):
    error: Error = Field("cross_entropy", title="Error", description="How the predictions are scored.")
    repeats: Annotated[int, Field(ge=1, le=100)] = Field(
        5, title="Repeats", description="How many times each input is shuffled."
    )
    correlated: bool = Field(
        False,
        title="Shuffle correlated inputs together",
        description=f"Inputs whose rank correlation is {shuffling.CORRELATED} or more are judged as one.",
    )
    together: Annotated[tuple[str, ...], BeforeValidator(shuffling.as_names)] = Field(
        (), title="Also together", description="Inputs of your choice that are judged as one."
    )
    rows: Rows = 0


def _permutation(study: Study, name: str, options: Options, progress: Progress) -> Finding:
    data, mask = unseen.held_out(study)
    model, training, test = study.choice_model(name), part(data, ~mask), part(data, mask & (data.weight > 0))
    inputs = Inputs(model, training, study.setup).required()
    sets = shuffling.sets(inputs, study.setup, options.correlated, options.together)
    if progress.watched:
        few = common.sampled(test, common.affordable(model, test, len(sets) + 2, common.GLANCE, 20), inputs.seed)
        rough = _measured(Shuffler(model, inputs, few, options.error, 1), sets, progress)
        progress.show(replace(rough, method=f"{rough.method} For now, the model has trained on these people."))

    model = unseen.trained_without(study, name, data, mask, progress)
    size = options.rows or common.affordable(model, test, (len(sets) + 2) * options.repeats, 3 * THOROUGH, 500)
    shuffler = Shuffler(model, inputs, common.sampled(test, size, inputs.seed), options.error, options.repeats, True)
    finding = _measured(shuffler, sets, progress)
    method = (
        f"{finding.method} They are {common.rows_used(shuffler.data, test)} of {unseen.who(data)}; the model was "
        "fitted again on the rest. 95% intervals allow for the shuffles and for which people were held out."
    )
    return replace(finding, method=method + inputs.remark)


def _measured(shuffler: Shuffler, sets: dict[str, list[int]], progress: Progress) -> Finding:
    found = []
    for number, (label, numbers) in enumerate(sets.items()):
        progress.report(f"Shuffling {label}", number / len(sets))
        found.append(shuffler.importance(label, numbers, progress))
    found.sort(key=lambda each: -each.ratio)
    drawn = [each for each in found if not each.low == each.high == 1] or found  # such as a column that is always 0
    if len(drawn) > MOST_INPUTS + 1:
        rest = [number for each in drawn[MOST_INPUTS:] for number in sets[each.label]]
        drawn = [*drawn[:MOST_INPUTS], shuffler.importance(f"Other ({len(rest)} together)", rest, progress)]
    error, columns = _ERRORS[shuffler.error], _COLUMNS + _MEMBERS * bool(found[0].members)
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (each.label, each.ratio, each.low, each.high, *each.members) for each in found
    )
    parts = (_chart(drawn, error), Table("permutation", "Permutation importance", columns, rows))
    method = (
        f"Each input was shuffled {count(shuffler.repeats, 'time')} among {count(len(shuffler.data), 'situation')}, "
        f"whose {error} is otherwise {shuffler.usual:.3f}."
    )
    return Finding("Permutation importance", _summary(found, error), parts, method)


def _chart(drawn: Sequence[Importance], error: str) -> Chart:
    at = floats(range(len(drawn)))
    ratio, low, high = map(floats, zip(*((each.ratio, each.low, each.high) for each in drawn), strict=True))
    marks: list[Mark] = [Rule(1, label="no effect")]
    if drawn[0].members:
        least, most = np.array([each.members for each in drawn]).T
        marks.append(
            Bars(at, floats(most - least), 0.6, True, floats(least), name="Range across members", colour="muted")
        )
    marks.append(Points(ratio, at, low, high, name="The model, with its 95% interval"))
    x = Axis(f"Held-out {error} with the input shuffled ÷ without")
    return Chart(
        "How much worse the model does without each input",
        x,
        Axis("", tuple(each.label for each in drawn)),
        tuple(marks),
    )


def _summary(found: Sequence[Importance], error: str) -> str:
    top, useful = found[0], [each for each in found if each.low > 1]
    if not useful:
        return f"Shuffling no single input clearly raises the {error}."
    text = (
        f"{top.label} matters most: shuffling it raises the {error} by {top.ratio - 1:.0%} "
        f"(95% interval {top.low - 1:z.0%} to {top.high - 1:z.0%})."
    )
    if following := [each.label for each in useful if each is not top][:2]:
        text += f" Next {'come' if len(following) > 1 else 'comes'} {listing(following)}."
    if idle := [each.label for each in found[1:] if each not in useful and each.high > each.low]:
        text += f" There is no clear gain from {listing(idle, 4)}."
    if rivals := [each.label for each in found[1:] if each.members and each.members[1] > top.members[0]]:
        text += (
            f"\nAcross the ensemble's members its range overlaps that of {listing(rivals, 3)}: the order is not firm."
        )
    return text


PERMUTATION = Analysis(
    "permutation",
    "Permutation importance",
    "Which inputs does the model need to predict well?",
    Options,
    _permutation,
    common.unconverged,
    {
        "error": lambda study, name: {key: text[0].upper() + text[1:] for key, text in _ERRORS.items()},
        "together": input_menu,
    },
    topic="importance",
)
