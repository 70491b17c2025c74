"""Each person's coefficients, given their own choices and all that is uncertain about the population."""

import numpy as np

from core.data.choices import ChoiceData
from core.estimation.blocks import Block
from core.estimation.draws import in_proportion
from core.estimation.pool import each
from core.formula import Array
from core.models.utility.kernels.mixed import MixedPart
from core.models.utility.variational.fitted import BayesianModel
from core.results import Progress

POINTS, _KEPT = 32, 32  # draws of the population's parameters, and of a person's tastes at each
MOST_DRAWS = 2048  # of tastes; a person's mean needs fewer than the whole sample's likelihood


def personal_posteriors(
    model: BayesianModel, data: ChoiceData, progress: Progress
) -> list[tuple[Block, dict[str, Array]]]:
    """For each coefficient, (3, people): the posterior mean and the ends of the 95% credible interval."""
    structure, points = model.structure(), model.posterior_points(POINTS)
    assembly, coefficients = model.assembly(data, MOST_DRAWS), structure.segments[0].random

    def work(block: Block) -> tuple[Block, dict[str, Array]]:
        part, people = assembly.part(block), block.data.take(block.starts[:-1])
        assert isinstance(part, MixedPart)
        means, samples = np.zeros((len(coefficients), block.units)), []
        for turn, values in enumerate(points):
            progress.check()
            draws, weights = part.posterior(values)
            known = structure.named(values) | dict(zip(structure.draws, draws, strict=True))
            evaluator = people.evaluator(0, known, spare_axis=True)
            kept = in_proportion(weights, _KEPT, (turn + 0.5) / POINTS)
            tastes = [np.broadcast_to(evaluator.numbers(one.formula), weights.shape) for one in coefficients.values()]
            means += [np.vecdot(taste, weights) / POINTS for taste in tastes]
            samples.append([np.take_along_axis(taste, kept, axis=1) for taste in tastes])
        ends = np.quantile(np.concatenate(samples, axis=2), (0.025, 0.975), axis=2)
        return block, dict(zip(coefficients, np.stack([means, *ends], axis=1), strict=True))

    return each(work, assembly.blocks, progress)
