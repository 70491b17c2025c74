"""Latent classes: their sizes, their tastes, and who is in them."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.tastes.people import identified
from core.data.choices import ChoiceData
from core.data.keys import distinct
from core.data.table import TableReader
from core.estimation.blocks import Block
from core.estimation.pool import each
from core.formula import Array, Call, Labels, Node, literal, names, parse, spelled
from core.models.contract import FittedModel
from core.models.utility.implied import implied_estimates
from core.models.utility.kernels.latent_class import LatentClassPart
from core.results import Axis, Bars, Chart, Column, Finding, Progress, Table, floats
from core.results.words import listing
from core.study.study import Study

_MOST_LEVELS = 12


def _classes(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, data = common.utility_model(study, name), study.choices()
    classes, assembly = list(model.spec.model.classes), model.assembly(data)

    def shares(block: Block) -> Array:
        part = assembly.part(block)
        assert isinstance(part, LatentClassPart)
        return np.array(part.shares(model.estimates.values))

    prior, posterior = np.concatenate(each(shares, assembly.blocks, progress), axis=2)
    weight = np.concatenate([block.weight for block in assembly.blocks])
    sizes = prior @ weight / weight.sum()
    by_class = tuple(Column(f"class_{each}", f"Class {each}") for each in classes)

    implied = implied_estimates(model, data)[0]
    values = dict(zip(implied.names, floats(implied.values), strict=True))
    differing = [parameter for parameter, settings in model.spec.model.parameters.items() if settings.by_class]
    tastes = tuple(
        (p, *(values.get(f"{p}_{each}", values.get(f"{p}_{each} (mean)")) for each in classes)) for p in differing
    )
    profile: list[tuple[str | float, ...]] = [
        ("Share of people", *floats(sizes), 1.0),
        *_profile(study, name, assembly.blocks, posterior * weight),
    ]
    trait = Column("trait", "Trait", "text", "An average, or for a category the share who are in it.")
    keys, ids = identified(study, assembly.blocks)
    tip = "The probability that this person is in the class, given their choices."
    members = (*keys, *(Column(column.key, column.label, "percent", tip) for column in by_class))
    bars = Bars(floats(range(len(classes))), floats(sizes), 0.6, horizontal=True)
    parts = (
        Chart("Class sizes", Axis("Share of people", percent=True), Axis(categories=tuple(classes)), (bars,)),
        Table("tastes", "Coefficients by class", (common.PARAMETER, *by_class), tastes),
        Table("profiles", "Class profiles", (trait, *by_class, Column("everyone", "Everyone")), tuple(profile)),
        Table("people", "Each person's class", members, tuple(zip(*ids, *map(floats, posterior), strict=True))),
    )
    certain = float(np.average(posterior.max(axis=0) > 0.8, weights=weight))
    summary = (
        f"{listing([f'{size:.0%} are in class {each}' for each, size in zip(classes, sizes, strict=True)])}. "
        f"Their choices place {certain:.0%} of people in one class with more than 80% probability."
    )
    method = "Shares average the probabilities of membership."
    method += " Profiles weigh each person by their class probability." * (len(profile) > 1)
    return Finding("Latent classes", summary, parts, method)


def _profile(study: Study, name: str, blocks: list[Block], weights: Array) -> list[tuple[str | float, ...]]:
    setup, data = study.setup, study.choices()
    scope = TableReader(study.survey, setup).scope
    read = (each for c in study.models[name].classes.values() for each in sorted(names(parse(c.membership))))
    traits = [trait for trait in dict.fromkeys([*read, *setup.data.traits]) if trait in scope.known()]
    weights, rows = np.vstack([weights, weights.sum(axis=0)]), list[tuple[str | float, ...]]()
    for trait in traits:
        node = scope.column(trait, trait)
        if any(data.columns[column].ndim == 2 for column in names(node)):
            continue
        whole = data.evaluator().value(node)
        is_category = (isinstance(whole, Labels) and not whole.is_amount) or trait in setup.data.categorical
        levels = distinct(whole)[1][:_MOST_LEVELS] if is_category else [None]  # type: ignore[arg-type]
        for level in levels:
            values = np.concatenate([_per_unit(block, _values(block.data, node, level)) for block in blocks])
            known = np.isfinite(values)
            means = weights[:, known] @ values[known] / weights[:, known].sum(axis=1)
            rows.append((setup.label(trait) + ("" if level is None else f": {spelled(level)}"), *floats(means)))
    return rows


def _values(data: ChoiceData, node: Node, level: float | str | None) -> Array:
    formula = node if level is None else Call("==", node, parse(literal(level)))
    return np.broadcast_to(data.evaluator().numbers(formula), len(data))


def _per_unit(block: Block, values: Array) -> Array:
    return block.by_unit(values) / np.diff(block.starts)


def _obstacle(model: FittedModel) -> str:
    return common.not_estimated(model) if len(model.spec.model.classes) > 1 else "The model has no latent classes."


CLASSES = Analysis("classes", "Classes", "What kinds of people are there?", common.NoOptions, _classes, _obstacle)
