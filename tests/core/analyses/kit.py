"""Short ways to run an analysis and read its finding, and the studies that several subjects share."""

from functools import cache
from operator import itemgetter

import numpy as np
import pytest

from core.analyses import BY_NAME
from core.results import InputError, Progress
from tests.core import kit
from tests.core.models.families import MODES

UNITS = '[columns]\ntime = { unit = "minutes", kind = "time" }\ncost = { unit = "CHF", kind = "cost" }\n'


def run(analysis, study, name="m", **options):
    return BY_NAME[analysis].run(study, name, BY_NAME[analysis].parse(options), Progress())


def refusal(analysis, study, **options):
    with pytest.raises(InputError) as caught:
        run(analysis, study, **options)
    return str(caught.value)


def with_and_without_shortcut(monkeypatch, module, analysis, study, **options):
    exact = run(analysis, study, **options)
    monkeypatch.setattr(module, "_CHEAP", 0)
    return run(analysis, study, **options), exact


def column(finding, table, key, **where):
    return [row[key] for row in finding.tables[table].records() if where.items() <= row.items()]


def rows(finding, table, *keys):
    """By their values of the keys."""
    records = finding.tables[table].records()
    return dict(zip(map(itemgetter(*keys), records), records, strict=True))


def advice(finding):
    return " ".join(problem.message for problem in finding.problems)


def weighted(people):
    return kit.logit_survey(people).assign(w=lambda frame: 1 + frame.id % 3)


@cache
def weighted_by_income():
    """A panel, and its logit."""
    frame = kit.logit_survey(500)
    return frame, kit.fitted(frame, kit.model_text('person = "id"\nweight = "income"'))


@cache
def varied():
    """Two kinds of people, who also differ among themselves, and a nest."""
    frame, random = kit.attributes(400, 8, 2, MODES)
    frame["true_time"] = -np.exp(random.normal(0, 0.6, 400)).repeat(8)
    frame["true_cost"] = np.where(random.logistic(-2 + 0.6 * frame.income[::8]) > 0, -2, -0.2).repeat(8)
    errors = random.gumbel(size=(4, len(frame))) + np.outer([0, 2, 2, 0], random.normal(size=len(frame)))
    scores = kit.utilities(frame, MODES, b_time=frame.true_time, b_cost=frame.true_cost)
    return kit.with_choices(frame, scores + errors, MODES)


@cache
def zones():
    """One small network for 24 zones."""
    names = tuple(f"z{number}" for number in range(24))
    frame, random = kit.attributes(400, 1, modes=names)
    scores = kit.utilities(frame, names) + random.gumbel(size=(24, 400))
    text = f"""[data]\nsituation = ["id", "task"]\nalternative = "mode"\nchoice = "chosen"\n{UNITS}
        [alternatives."*"]\nattributes = {{ time = "time", cost = "cost" }}
        [model]\nfamily = "asu_dnn"\n[learning]\nepochs = 30\nwidth = 8\nmembers = 1"""
    return kit.fitted(kit.as_long(kit.with_choices(frame, scores, names), names), text)
