"""Random coefficients as they enter utility, which a lognormal's raw parameters do not show."""

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.blocks import Block
from core.estimation.draws import shared_draws
from core.estimation.estimates import Estimates
from core.estimation.likelihood import Part
from core.estimation.pool import each
from core.formula import Array, Node, derivative, names
from core.models.utility.fitted import UtilityModel
from core.models.utility.kernels.latent_class import LatentClassPart
from core.models.utility.kernels.mixed import MixedPart
from core.models.utility.structure.distributions import Coefficient
from core.results import Progress

_DRAWS = 1 << 15


def random_coefficients(model: UtilityModel) -> dict[str, Coefficient]:
    return {name: each for segment in model.structure().segments for name, each in segment.random.items()}


def over_people(data: ChoiceData, formula: Node, known: dict[str, float]) -> float:
    """The weighted average of a formula of parameters and traits."""
    values = np.broadcast_to(data.evaluator(given=known).numbers(formula), data.available.shape)
    counted = data.available & np.isfinite(values)
    weights = (counted * data.weight / data.available.sum(axis=0))[counted]
    return float(np.average(values[counted], weights=weights)) if weights.any() else np.nan


def implied_rows(model: UtilityModel) -> dict[str, tuple[str, Node]]:
    """The role and the formula of each row of `implied_estimates`."""
    structure, skewed = model.structure(), random_coefficients(model)
    rows: dict[str, tuple[str, Node]] = {}
    for name, (unknown, formula) in structure.reported.items():
        coefficient = skewed.get(name.removesuffix("_sd") if unknown.role == "spread" else name)
        if not coefficient or not coefficient.is_skewed:
            rows[name] = unknown.role, formula
        elif unknown.role == "spread":
            rows[f"{name.removesuffix('_sd')} (s.d.)"] = "implied", coefficient.deviation
        else:
            rows[f"{name} (mean)"] = "implied", coefficient.mean
    return rows


def implied_estimates(model: UtilityModel, data: ChoiceData) -> tuple[Estimates, dict[str, str]]:
    """The parameter table, with a mean and a standard deviation for each coefficient whose location is not its mean."""
    estimates, rows = model.estimates, implied_rows(model)
    known = model.structure().named(estimates.values)

    def average(formula: Node) -> float:
        reads_data = not names(formula) <= known.keys()
        return over_people(data, formula, known) if reads_data else float(data.evaluator(given=known).numbers(formula))

    values, jacobian = np.array([average(formula) for _, formula in rows.values()]), np.zeros((len(rows), len(known)))
    position = {name: number for number, name in enumerate(known)}
    for slopes, (_, formula) in zip(jacobian, rows.values(), strict=True):
        for name in names(formula) & known.keys():
            slopes[position[name]] = average(derivative(formula, name))
    return estimates.transformed(tuple(rows), values, jacobian), {name: role for name, (role, _) in rows.items()}


def population(model: UtilityModel, data: ChoiceData) -> dict[str, Array]:
    """Each random coefficient for a large sample of people, with traits drawn from the data."""
    structure, seed = model.structure(), model.spec.model.options.seed
    draws = shared_draws(structure.draw_shapes, _DRAWS, seed)
    people = data.take(np.random.default_rng(seed).choice(len(data), _DRAWS, p=data.weight / data.weight.sum()))
    evaluator = people.evaluator(
        0, structure.named(model.estimates.values) | dict(zip(structure.draws, draws, strict=True))
    )
    found = {name: evaluator.numbers(each.formula) for name, each in random_coefficients(model).items()}
    return {name: values[np.isfinite(values)] for name, values in found.items()}


def by_person(model: UtilityModel, data: ChoiceData, progress: Progress) -> list[tuple[Block, dict[str, Array]]]:
    """Each person's expected coefficients, given their own choices."""
    structure, values, assembly = model.structure(), model.estimates.values, model.assembly(data)

    def work(block: Block) -> tuple[Block, dict[str, Array]]:
        whole, people, means = assembly.part(block), block.data.take(block.starts[:-1]), dict[str, Array]()
        parts: list[Part] = list(whole.classes) if isinstance(whole, LatentClassPart) else [whole]
        shares = whole.shares(values)[1] if isinstance(whole, LatentClassPart) else np.ones((1, block.units))
        totals = dict[str, Array]()
        for segment, part, share in zip(structure.segments, parts, shares + 1e-300, strict=True):
            assert isinstance(part, MixedPart)
            draws, posterior = part.posterior(values)
            known = structure.named(values) | dict(zip(structure.draws, draws, strict=True))
            for name, coefficient in segment.random.items():
                tastes = people.evaluator(0, known, spare_axis=True).numbers(coefficient.formula)
                means[name] = means.get(name, 0) + share * (tastes * posterior).sum(axis=1)
                totals[name] = totals.get(name, 0) + share
        return block, {name: mean / totals[name] for name, mean in means.items()}

    return each(work, assembly.blocks, progress)
