"""Where each person's random coefficients lie, given their own choices."""

import numpy as np

from core.analyses import common
from core.analyses.analysis import Analysis
from core.analyses.tastes.people import identified
from core.analyses.tastes.spread import histogram, unvarying
from core.formula import Array
from core.models.utility.implied import by_person
from core.models.utility.variational.fitted import BayesianModel
from core.models.utility.variational.people import MOST_DRAWS, POINTS, personal_posteriors
from core.results import Column, Finding, Progress, Table, floats
from core.study.study import Study


def _people(study: Study, name: str, options: common.NoOptions, progress: Progress) -> Finding:
    model, data = common.utility_model(study, name), study.choices()
    progress.report("Working out each person's coefficients")
    if isinstance(model, BayesianModel):
        return _bayesian_people(study, model, progress)
    blocks, found = zip(*by_person(model, data, progress), strict=True)
    means = {parameter: np.concatenate([each[parameter] for each in found]) for parameter in found[0]}
    keys, ids = identified(study, blocks)
    tip = "This person's expected coefficient, given the choices that they made."
    columns = (*keys, *(Column(parameter, parameter, tip=tip) for parameter in means))
    table = Table(
        "people", "Each person's coefficients", columns, tuple(zip(*ids, *map(floats, means.values()), strict=True))
    )
    method = f"Conditional means over the fit's {model.fit.draws:,} draws."
    return _each_person(means, table, method)


def _bayesian_people(study: Study, model: BayesianModel, progress: Progress) -> Finding:
    blocks, found = zip(*personal_posteriors(model, study.choices(), progress), strict=True)
    posteriors = {parameter: np.hstack([each[parameter] for each in found]) for parameter in found[0]}
    columns, cells = identified(study, blocks)
    for name in posteriors:
        tip = f"end of the 95% credible interval of this person's {name}."
        columns += [
            Column(name, name, tip="This person's posterior mean, given the choices that they made."),
            Column(f"{name} (low)", f"{name} from", tip=f"The lower {tip}"),
            Column(f"{name} (high)", f"{name} to", tip=f"The upper {tip}"),
        ]
    rows = tuple(zip(*cells, *map(floats, np.vstack(list(posteriors.values()))), strict=True))
    table = Table("people", "Each person's coefficients, with 95% credible intervals", tuple(columns), rows)
    draws = min(model.fit.draws, MOST_DRAWS)
    method = f"Over {POINTS} draws of the population's parameters, with {draws:,} draws of tastes at each."
    return _each_person({name: posterior[0] for name, posterior in posteriors.items()}, table, method)


def _each_person(means: dict[str, Array], table: Table, method: str) -> Finding:
    charts = [histogram(f"Each person's expected {p}", p, mean, float(mean.mean())) for p, mean in means.items()]
    summary = (
        "Each person's choices say something about where they lie in the population. These expected values are "
        "less spread out than true tastes, the more so the fewer choices a person made."
    )
    return Finding("Each person", summary, (*charts, table), f"{method} Predictions never use them.")


PEOPLE = Analysis("people", "Each person", "What are each person's tastes?", common.NoOptions, _people, unvarying)
