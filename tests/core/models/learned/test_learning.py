"""What each family learns from simulated choices, and what its form guarantees."""

import functools
import gc

import numpy as np
import pytest

from core.data.prepare import for_prediction
from core.results import Progress
from core.study.doctor import diagnose
from tests.core import kit
from tests.core.models.families import LEARNED, learned_text

MARKED = 'person = "id"\ntraits = ["income", "female"]\nless_is_better = ["time", "cost"]'


def survey(people, seed, **truth):
    """Besides the usual logit, women favour b. Gives the true probabilities too."""
    frame, random = kit.attributes(people, 3, seed)
    utilities = kit.utilities(frame, **truth)
    utilities[1] += 1.5 * frame.female
    odds = np.exp(utilities) * [frame[f"av_{mode}"] for mode in kit.MODES]
    return kit.with_choices(frame, utilities + random.gumbel(size=utilities.shape)), odds / odds.sum(axis=0)


FRAME, (FRESH, TRUTH) = survey(600, 0)[0], survey(400, 1)


def choices(model, frame=FRESH):
    return for_prediction(kit.survey_of(frame), model.spec.setup, model.codes)


@functools.cache
def trained(family):
    written = {"extra": {"b": "+ b_female * female"}, "b_female": ""} if family == "reslogit" else {}
    frame = survey(4000, 0)[0] if family == "tree" else FRAME  # each split halves what the next one has to go on
    return kit.fit(frame, learned_text(family, learning="members = 3", **written))


def shares(model, **changes):
    return model.probabilities(choices(model, FRESH.assign(**changes))).mean(axis=1)


@pytest.mark.parametrize("family", LEARNED)
def test_it_beats_equal_shares_and_finds_the_planted_effects(family):
    model = trained(family)
    data = choices(model)
    loss = -(TRUTH * np.log(np.where(data.available, model.probabilities(data), 1))).sum(axis=0).mean()
    best = -(TRUTH * np.log(np.where(data.available, TRUTH, 1))).sum(axis=0).mean()
    equal = np.log(data.available.sum(axis=0)).mean()
    assert (equal - loss) / (equal - best) > (0.5 if family == "tree" else 0.85)
    assert model.fit.training.held_out < model.fit.training.held_out_null
    assert shares(model, time_a=3.5)[0] < shares(model, time_a=0.5)[0] - 0.2  # truly 0.34 less
    assert shares(model, female=1)[1] > shares(model, female=0)[1] + 0.1  # truly 0.23 more


@pytest.mark.parametrize("family", ["asu_dnn", "f_dnn", "l_mnl", "gaussian_process", "boosted_trees"])
def test_a_nudge_gives_the_true_elasticity_and_never_crosses_a_trees_threshold(family):
    model = trained(family)
    data = choices(model)
    nudged = data.with_column("time_a", data.columns["time_a"] * (1 + 1e-6), nudge=True)
    found = (model.probabilities(nudged)[0].sum() / model.probabilities(data)[0].sum() - 1) / 1e-6
    true = -(FRESH.time_a * TRUTH[0] * (1 - TRUTH[0])).sum() / TRUTH[0].sum()
    assert found == (0 if family == "boosted_trees" else pytest.approx(true, rel=0.3))


@pytest.mark.parametrize("family", ["asu_dnn", "gaussian_process", "l_mnl"])
def test_a_utility_ignores_the_other_alternatives(family):
    model = trained(family)
    before = model.utilities(choices(model))
    after = model.utilities(choices(model, FRESH.assign(time_b=99.0, cost_b=-5.0, av_c=1 - FRESH.av_c)))
    np.testing.assert_array_equal(after[0], before[0])
    assert (after[1] != before[1]).all()


@pytest.mark.parametrize("learning", ['transform = "quantile"', 'transform = "log"\ndepth = 4', 'preset = "paper"'])
def test_less_is_better_holds_even_where_the_data_says_otherwise(learning):
    frame = survey(200, 0, b_cost=1.0)[0]
    grid = frame.iloc[np.arange(20).repeat(300)].assign(cost_a=np.tile(np.linspace(-20, 20, 300) ** 3 / 100, 20))

    def rises(more):
        model = kit.fit(frame, learned_text("asu_dnn", MARKED, f"members = 2\nepochs = 20\n{learning}\n{more}"))
        return np.diff(model.utilities(choices(model, grid))[0].reshape(20, 300)).max()

    assert rises("") <= 1e-12
    assert rises("monotone = false") > 0.05


@pytest.mark.parametrize(("formula", "warned"), [("time_a > 2", True), ("missing(time_a)", False)])
def test_a_mark_of_blanks_is_no_second_route_for_an_amount(formula, warned):
    tables = f'[variables]\nmark = "{formula}"\n[columns.time]\nlabel = "Journey time"\n[model]\nfamily = "asu_dnn"'
    study = kit.study_of(FRAME, kit.model_text(MARKED.replace("female", "mark"), tables=tables))
    causes = [each.cause for each in diagnose(study, "m", Progress())]
    assert ("Less Journey time is better, but its columns also enter through mark." in causes) == warned


def test_less_is_better_still_learns():
    model = kit.fit(FRAME, learned_text("asu_dnn", MARKED, "members = 3"))
    assert np.abs(model.probabilities(choices(model)) - TRUTH).mean() < 0.05


@pytest.mark.parametrize(("family", "parameters"), [("f_dnn", 21_403), ("asu_dnn", 1_803)])
def test_the_presets_are_the_papers_networks(family, parameters):
    model = kit.fit(FRAME, learned_text(family, learning='preset = "paper"\nepochs = 1'))
    assert model.fit.training.parameters == parameters == sum(array.size for array in model.stored().arrays.values())


def test_tastenet_gives_each_person_a_coefficient_that_keeps_its_sign():
    frame, random = kit.attributes(800, 3)
    utilities = kit.utilities(frame, b_time=-0.4 * frame.income)
    frame = kit.with_choices(frame, utilities + random.gumbel(size=utilities.shape))
    model = kit.fit(frame, learned_text("tastenet", MARKED, "members = 4"))
    tastes = model.coefficients(choices(model, frame))
    assert np.abs(tastes["b_time"] + 0.4 * frame.income).mean() < 0.15
    assert model.table.values[model.table.names.index("b_time")] == pytest.approx(tastes["b_time"].mean())
    assert model.coefficients(choices(model, frame.assign(income=-1000.0)))["b_time"].max() <= 0


@pytest.mark.parametrize("family", LEARNED)
def test_a_prediction_leaves_nothing_for_the_cycle_collector(family):
    """The window runs that only now and then, and an explanation's batches would pile up in between."""
    model = trained(family)
    data = choices(model)
    model.probabilities(data)
    gc.collect()
    gc.disable()
    try:
        model.probabilities(data)
        assert not gc.collect(0)
    finally:
        gc.enable()


def test_the_bands_cover_the_truth_and_widen_away_from_the_data():
    model = trained("gaussian_process")
    data = choices(model)

    def bands(data):
        return np.quantile(model.member_probabilities(data), [0.025, 0.975], axis=0)

    low, high = bands(data)
    assert ((low <= TRUTH) & (high >= TRUTH))[data.available].mean() > 0.85
    assert (high - low).mean() < 0.25
    assert np.diff(bands(choices(model, FRESH.assign(income=30.0))), axis=0).mean() > 1.3 * (high - low).mean()
    assert model.has_posterior(data) and not trained("asu_dnn").has_posterior(data)


def test_asking_each_question_four_times_makes_the_bands_twice_as_wide_as_if_others_had_answered():
    frame = FRAME.loc[FRAME.index[:900].repeat(4)]
    panel, apart = (kit.fit(frame, learned_text("gaussian_process", x, "epochs = 1")) for x in ('person = "id"', ""))
    spreads = [each.member_probabilities(choices(each)).std(axis=0).mean() for each in (panel, apart)]
    assert spreads[0] / spreads[1] == pytest.approx(2, rel=0.2)


def test_members_differ_and_average_to_the_model():
    model = trained("asu_dnn")
    data = choices(model)
    members = model.member_probabilities(data)
    assert members.shape == (3, *data.available.shape) and np.abs(members[0] - members[1]).mean() > 0.01
    geometric = members.prod(axis=0) ** (1 / 3)
    np.testing.assert_allclose(geometric / geometric.sum(axis=0), model.probabilities(data))
