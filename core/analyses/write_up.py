"""The parts of a fit's write-up that do not depend on how it was estimated."""

from collections.abc import Iterator, Mapping

import numpy as np

from core.analyses import common, goodness
from core.analyses.effects import Meaning
from core.data.choices import ChoiceData
from core.estimation.estimates import Estimates
from core.models.contract import FittedModel
from core.results import Axis, Chart, Points, Rule, Table, floats

_MOST_PLOTTED = 40


def coefficient_plot(
    shown: Estimates,
    roles: dict[str, str],
    meant: dict[str, Meaning],
    intervals: Mapping[str, tuple[float, float]],
    called: str = "intervals",
) -> Chart | None:
    errors = shown.errors()
    kept = [i for i, name in enumerate(shown.names) if errors[i] > 0 and roles[name] not in ("lambda", "error")]
    kept = [i for i in kept if not meant[shown.names[i]].is_constant] or kept  # constants would dwarf the rest
    title = f"Coefficients, with 95% {called}"
    if len(kept) > _MOST_PLOTTED:
        kept = sorted(sorted(kept, key=lambda i: -abs(shown.values[i] / errors[i]))[:_MOST_PLOTTED])
        title = f"The {_MOST_PLOTTED} clearest coefficients, with 95% {called}"
    low, high = np.reshape([intervals[shown.names[i]] for i in kept], (-1, 2)).T
    points = Points(floats(shown.values[kept]), floats(range(len(kept))), floats(low), floats(high))
    texts = [meant[shown.names[i]].text for i in kept]
    names = tuple(
        text if text and texts.count(text) == 1 else shown.names[i] for i, text in zip(kept, texts, strict=True)
    )
    return Chart(title, Axis("Estimate"), Axis(categories=names), (Rule(0), points)) if kept else None


def predicted_shares(model: FittedModel, data: ChoiceData) -> tuple[tuple[Chart, Table], str]:
    """Beside the observed ones, and the sentence that says how they were found."""
    sample = common.sampled(data, common.affordable(model, data, 1, 1e8, 2000), model.spec.model.options.seed)
    parts = goodness.shares(data, sample.shares(model.probabilities(sample)))
    return parts, f"Predicted shares are over {common.rows_used(sample, data)}."


def sample_sentences(model: FittedModel) -> Iterator[str]:
    data = model.spec.setup.data
    if data.weight:
        yield f"Weighted by {data.weight}, as {'counts' if data.weight_kind == 'count' else 'a survey weight'}."
    if model.fit.left_out:
        yield "Left out: " + "; ".join(f"{number:,} {reason}" for reason, number in model.fit.left_out.items()) + "."
