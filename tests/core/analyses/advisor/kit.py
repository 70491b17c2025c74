"""Surveys with a planted effect, and checks on an advised model that share no code with the advisor."""

import numpy as np

from core.analyses.advisor.analysis import ADVICE
from core.analyses.advisor.offers import offers_in
from core.formula import addends, names, parse
from core.results import Progress
from tests.core import kit


def planted(effect=lambda frame: {}, people=1500, tasks=3, seed=0, modes=kit.MODES, **columns):
    """`effect` gives what is added to some utilities; keywords make further columns from the frame and a generator."""
    frame, random = kit.attributes(people, tasks, seed, modes)
    for name, make in columns.items():
        frame[name] = make(frame, random)
    utilities = kit.utilities(frame, modes) + random.gumbel(size=(len(modes), len(frame)))
    for mode, values in effect(frame).items():
        utilities[modes.index(mode)] += values
    return kit.with_choices(frame, utilities, modes)


def advised(frame, text=None, **options):
    """The finding, and the study with the best of the advice estimated as "m"."""
    study = kit.fitted(frame, text or kit.model_text('person = "id"'))
    finding = ADVICE.run(study, "m", ADVICE.parse(options), Progress())
    ranked = [offer.together for offer in offers_in(finding) if offer.together]
    return finding, kit.estimated(study.with_model("m", ranked[-1])) if ranked else study


def products(study, mode):
    """The columns and attributes that each term of a utility reads."""
    model = study.models["m"]
    return [names(term).difference(model.parameters) for term in addends(parse(model.utility(mode)))]


def read(study, mode):
    return set().union(*products(study, mode))


def attracts(study, column, mode):
    """Whether the mode's probability ever rises, in any row, as the column runs through its range."""
    data, model = study.choices(), study.results["m"].model
    values, j = data.columns[column], data.alternatives.index(mode)
    own = (np.arange(len(data.codes)) == j)[:, None] if values.ndim == 2 else True
    points = np.linspace(np.nanmin(values), np.nanmax(values), 15)
    shares = [model.probabilities(data.with_column(column, np.where(own, x, values) + 0 * values))[j] for x in points]
    return bool((np.diff(shares, axis=0) > 1e-9).any())
