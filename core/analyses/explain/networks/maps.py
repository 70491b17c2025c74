"""Attention maps, CAM and Grad-CAM: which alternatives a network looks at while it judges each one."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.explain import focus
from core.analyses.explain.networks.gradients import Row
from core.analyses.explain.networks.values import learned
from core.models.contract import FittedModel
from core.models.learned.plan import batches
from core.results import Axis, Cell, Cells, Chart, Column, Finding, Progress, Table, floats
from core.spec.base import Frozen
from core.spec.families import FAMILIES
from core.study.study import Study

_ROWS = 500


class Options(Frozen):
    row: Row = 0


@dataclass(frozen=True)
class _Map:
    name: str
    title: str
    question: str
    needs: str  # what the network must have
    measure: str
    meaning: str


def _look(kind: _Map, study: Study, name: str, options: Options, progress: Progress) -> Finding:
    from core.models.learned.networks import gradients, maps

    model, data = learned(study.choice_model(name)), study.choices()
    settings, seed, names = model.spec.model.settings, model.spec.model.options.seed, data.alternatives
    rows = focus.person(data, options.row, "")[0] if options.row else common.sampled(data, _ROWS, seed)
    parts = []
    for some in batches(len(rows), len(names) ** 2 * settings.members * settings.width):
        progress.report("Looking inside the network", some.start / len(rows))
        parts.append(
            getattr(maps, kind.name)(gradients.network_of(model), model.encoder(data).features(rows.take(some)))
        )
    weights = rows.available[:, None] * rows.available * (rows.weight + 1e-300)  # or a rare one would seem ignored
    with np.errstate(invalid="ignore"):  # for two that are never offered together
        members = np.einsum("jkmn,jkn->mjk", np.concatenate(parts, axis=-1), weights) / weights.sum(axis=-1)
    mean, shown = members.mean(axis=0), np.flatnonzero(rows.available.any(axis=1)).tolist()
    pairs, labels = [(j, k) for j in shown for k in shown if weights[j, k].any()], tuple(names[j] for j in shown)

    where = f"in row {options.row:,}" if options.row else "on average"
    j, k = max(pairs, key=lambda pair: (pair[0] != pair[1], abs(mean[pair])))
    summary = (
        f"Between alternatives, the {kind.measure.lower()} is strongest {where} when the network judges {names[j]} and "
        f"looks at {names[k]}: {mean[j, k]:z.2f}, against {mean[j, j]:z.2f} for {names[j]} itself.\n{kind.meaning}"
    )
    chart = Chart(
        f"{kind.measure} {where}",
        Axis("Looked at", labels),
        Axis("Being judged", labels),
        (Cells(tuple(floats(mean[j, shown]) for j in shown)),),
    )
    columns = (
        Column("judged", "Judged", "text"),
        Column("looked_at", "Looked at", "text"),
        Column("value", kind.measure, tip=kind.meaning),
        Column("low", "Lowest", tip="The lowest value in any member of the ensemble."),
        Column("high", "Highest", tip="The highest value in any member of the ensemble."),
    )
    ends = mean, members.min(axis=0), members.max(axis=0)
    cells: tuple[tuple[Cell, ...], ...] = tuple(
        (names[j], names[k], *floats(each[j, k] for each in ends)) for j, k in pairs
    )
    whose = (
        f"One situation, row {options.row:,}" if options.row else f"A weighted mean over {common.rows_used(rows, data)}"
    )
    method = f"{whose} (seed {seed}), where both alternatives are available, and over the ensemble's members."
    return Finding(kind.title, summary, (chart, Table("map", "Every pair", columns, cells)), method)


def _analysis(kind: _Map) -> Analysis[Options]:
    def obstacle(model: FittedModel) -> str:
        if model.spec.model.family.looks_with == kind.needs:
            return ""
        title = next(each.title for each in FAMILIES.values() if each.looks_with == kind.needs)
        return (
            f"This is for a network with {kind.needs}, and the model's family is {model.spec.model.family_name}. "
            f"Pick {title} under Specification ▸ Family ▸ Advanced."
        )

    return Analysis(kind.name, kind.title, kind.question, Options, partial(_look, kind), obstacle, topic="network")


CAM = _analysis(
    _Map(
        "cam",
        "Class activation (CAM)",
        "Where do the filters find what each utility rewards?",
        "convolutions",
        "Class activation",
        "It is what the last filters find around an alternative, weighted as the judged one's utility weighs them.",
    )
)
GRAD_CAM = _analysis(
    _Map(
        "grad_cam",
        "Grad-CAM",
        "Where do the filters find evidence for each alternative?",
        "convolutions",
        "Evidence",
        "It is what the last filters find around an alternative that counts for the judged one being chosen.",
    )
)
ATTENTION = _analysis(
    _Map(
        "attention",
        "Attention map",
        "Which alternatives is each one compared with?",
        "attention",
        "Attention",
        "In any one choice a row of weights adds up to 1. They show where it looks, not how far that moves the choice.",
    )
)
