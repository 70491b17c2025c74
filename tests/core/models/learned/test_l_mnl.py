"""L-MNL's coefficients and their errors, against a known truth and against the logit."""

import numpy as np
import pytest

from tests.core import kit
from tests.core.models.families import learned_text


def confounded(people, seed):
    """The time of b grows with a curve in income that also draws people to b, so a logit without it is biased."""
    frame, random = kit.attributes(people, 2, seed)
    curve = (frame.income - 3) ** 2 - 4 / 3
    frame["time_b"] += curve
    utilities = kit.utilities(frame)
    utilities[1] += 0.8 * curve
    return kit.with_choices(frame, utilities + random.gumbel(size=utilities.shape))


def z_scores(people, seeds, learning=""):
    models = (kit.fit(confounded(people, seed), learned_text("l_mnl", learning=learning)) for seed in seeds)
    return np.array([(m.table.values[2:] - [-1, -0.6]) / m.table.errors()[2:] for m in models])  # time and cost


def test_the_errors_are_honest_where_the_logit_is_biased():
    logit = kit.fit(confounded(500, 0), kit.model_text('person = "id"'))
    assert (kit.values(logit)["b_time"] + 1) / kit.errors(logit)["b_time"] > 4
    z = z_scores(500, range(12), "width = 16\nepochs = 25")
    assert np.abs(z.mean(axis=0)).max() < 1
    assert 0.7 < np.sqrt(np.mean(z**2)) < 1.35


@pytest.mark.parametrize("data", ['person = "id"', 'weight = "income"', 'weight = "1 + female"\nweight_kind = "count"'])
def test_with_nothing_left_for_the_network_it_is_the_logit(data):
    frame, declared = kit.logit_survey(), {"asc_c": "fixed = -0.3"}
    logit = kit.fit(frame, kit.model_text(data, **declared))
    model = kit.fit(frame, learned_text("l_mnl", data, "epochs = 2", **declared))
    assert "nothing to learn from" in model.fit.problems[-1].cause
    assert model.fit.log_likelihood == pytest.approx(logit.fit.log_likelihood, rel=1e-7)
    np.testing.assert_allclose(model.table.values, logit.reported.values, rtol=1e-4)
    for robust in (True, False):
        np.testing.assert_allclose(model.table.errors(robust), logit.reported.errors(robust), rtol=1e-4)


def test_a_constant_stays_identified_when_a_trait_decides_who_has_the_alternative():
    frame, random = kit.attributes(600)
    frame["av_c"] = frame.female
    frame = kit.with_choices(frame, kit.utilities(frame) + random.gumbel(size=(3, len(frame))))
    table = kit.fit(frame, learned_text("l_mnl", learning="epochs = 10")).table
    assert table.names[1] == "asc_c" and table.errors()[1] < 0.2
    assert abs(table.values[1] - kit.TRUTH["asc_c"]) < 3 * table.errors()[1]


@pytest.mark.parametrize("family", ["l_mnl", "tastenet", "reslogit"])
def test_hybrids_keep_to_bounds(family):
    model = kit.fit(kit.logit_survey(), learned_text(family, learning="epochs = 5", b_time="lower = -0.5"))
    assert -0.5 <= model.table.values[model.table.names.index("b_time")] < -0.4


def test_hybrids_need_a_plain_linear_logit():
    frame = kit.logit_survey()
    curved = learned_text("l_mnl", term="b_time * boxcox(time, p) + b_cost * cost", p="start = 1")
    assert "linear in their parameters" in kit.refusal(frame, curved)[0].cause
    assert "plain logit" in kit.refusal(frame, learned_text("reslogit", b_time='distribution = "normal"'))[0].cause
