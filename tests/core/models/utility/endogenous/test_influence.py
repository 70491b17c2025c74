"""Social influence, against a simulation and an estimator that use none of the engine."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

import core
from core.data import splits
from core.data.prepare import for_prediction
from core.models.contract import Interacting
from core.results import Cancelled, Progress
from core.study.doctor import diagnose
from core.study.fitting import estimate
from core.study.opening import open_model_file
from core.study.predictions import predictions
from tests.core import endogenous, kit
from tests.core.endogenous import PERSON, influence_text, zoned
from tests.core.models.families import BY_CLASS, CLASSES, DRAWS, NEST, NORMAL

TRUTH = kit.TRUTH | {"b_influence": 1.5}
SMALL, PANEL = zoned(40, 8), zoned(40, 5, tasks=3, seed=1)


def scores_at(frame, values, expected):
    return kit.utilities(frame, **values) + values["b_influence"] * expected


def chances_at(frame, values, weight=None):
    expected = endogenous.equilibrium(frame, kit.utilities(frame, **values), values["b_influence"], weight=weight)
    return endogenous.logit(frame, scores_at(frame, values, expected)), expected


def logs(frame, values, expected):
    chances = endogenous.logit(frame, scores_at(frame, dict(zip(TRUTH, values, strict=True)), expected))
    return np.log(chances[frame.choice.map(kit.MODES.index), np.arange(len(frame))])


def causes(model):
    return " ".join(problem.cause for problem in model.fit.problems)


def test_it_removes_the_plain_logits_bias():
    frame = zoned(400, 15)
    plain, model = kit.fit(frame, kit.model_text()), kit.fit(frame, influence_text())
    assert kit.values(plain)["b_cost"] < TRUTH["b_cost"] - 8 * kit.errors(plain)["b_cost"]
    kit.assert_recovers(model, TRUTH)
    assert not model.fit.problems


def test_it_finds_no_influence_where_groups_only_share_a_shock():
    model = kit.fit(zoned(400, 15, strength=0, shock=0.5), influence_text())
    assert abs(kit.values(model)["b_influence"]) < 2.5 * kit.errors(model)["b_influence"] < 1


@pytest.mark.parametrize("weight", [None, "w"])
def test_the_estimates_are_the_best_reply_to_their_own_equilibrium(weight):
    frame = PANEL.assign(w=1.0 + PANEL["id"] % 4, zone=PANEL.zone.where(PANEL["id"] > 3, -PANEL["id"] - 1))
    model = kit.fit(frame, influence_text(f'{PERSON}\nweight = "{weight or 1}"'))
    values, weights = kit.values(model), frame[weight] / frame[weight].mean() if weight else 1
    chances, expected = chances_at(frame, values, weight)
    best = minimize(lambda at: -(logs(frame, at, expected) * weights).sum(), np.zeros(5), jac="3-point", tol=1e-9)
    assert list(values.values()) == pytest.approx(best.x, abs=1e-5)
    assert model.fit.log_likelihood == pytest.approx(-best.fun)
    np.testing.assert_allclose(predictions(model, kit.survey_of(frame))[0].T, chances, atol=1e-8)
    assert "5 people of 200 had nobody else" in causes(model)


def test_the_errors_are_the_sandwich_through_the_fixed_point():
    model = kit.fit(SMALL, influence_text())
    values, nudges = model.reported.values, 1e-4 * np.eye(5)

    def scores(at):
        expected = chances_at(SMALL, dict(zip(TRUTH, at, strict=True)))[1]
        return np.array([logs(SMALL, at + each, expected) - logs(SMALL, at - each, expected) for each in nudges]) / 2e-4

    slope = np.array([(scores(values + each) - scores(values - each)).sum(axis=1) / 2e-4 for each in nudges]).T
    by_zone = pd.DataFrame(scores(values).T).groupby(SMALL.zone).sum().to_numpy() @ np.linalg.inv(slope).T
    assert model.reported.errors() == pytest.approx(np.sqrt(np.diag(by_zone.T @ by_zone) * 40 / 39), rel=5e-3)


def test_layout_order_spelling_and_the_scale_of_weights_change_nothing():
    frame = PANEL.assign(w=1.0 + PANEL["id"] % 3)
    model = kit.fit(frame, influence_text(f'{PERSON}\nweight = "w"'))
    other = kit.as_long(frame.assign(w=frame.w * 70, zone="<b>" + frame.zone.astype(str))).sample(
        frac=1, random_state=0
    )
    kit.assert_same_fit(model, kit.fit(other, influence_text(f'{PERSON}\nweight = "w"', long=True)), 1e-5)


@pytest.mark.parametrize(("frame", "person"), [(SMALL, ""), (PANEL, PERSON)])
def test_counts_give_what_repeated_rows_do(frame, person):
    frame = frame.assign(n=1 + np.arange(len(frame)) % 4)
    counted = kit.fit(frame, influence_text(f'{person}\nweight = "n"\nweight_kind = "count"'))
    kit.assert_same_fit(counted, kit.fit(frame.loc[frame.index.repeat(frame.n)], influence_text(person)), 1e-5)


def test_a_blank_group_is_no_group():
    blank = kit.fit(SMALL.assign(zone=SMALL.zone.where(SMALL["id"] >= 16)), influence_text())
    alone = kit.fit(SMALL.assign(zone=SMALL.zone.where(SMALL["id"] >= 16, -SMALL["id"] - 1)), influence_text())
    kit.assert_same_fit(blank, alone, 1e-5)
    assert "zone is blank in 16 rows" in causes(blank)


@pytest.mark.parametrize("person", ["", PERSON])
def test_a_prediction_needs_neither_choices_nor_the_other_rows(person):
    study = kit.fitted(zoned(100, 2, tasks=2 if person else 1), influence_text(person))
    model, data, frame = study.results["m"].model, study.choices(), study.survey.frame
    chances = model.probabilities(data)
    assert np.log(chances[data.chosen, np.arange(len(data))]).sum() == pytest.approx(model.fit.log_likelihood)
    rows = frame.iloc[[7, 3]].drop(columns="choice").assign(zone=lambda each: "00" + each.zone.astype(str))
    np.testing.assert_allclose(predictions(model, kit.survey_of(rows))[0].T, chances[:, [7, 3]], rtol=1e-12)
    dearer = data.with_column("cost_a", data.columns["cost_a"] + 1).take(np.array([7, 7, 3]))
    np.testing.assert_array_equal(model.added(dearer), model.added(data)[:, [7, 7, 3]])


def test_a_newcomer_expects_what_the_whole_group_does_and_a_stranger_what_everyone_does():
    study = kit.fitted(PANEL, influence_text(PERSON))
    model, chances = study.results["m"].model, study.results["m"].model.probabilities(study.choices())
    new = for_prediction(kit.survey_of(PANEL[:3].assign(id=-1, zone=[2, 999, np.nan])), study.setup, model.codes)
    expected = chances[:, PANEL.zone == 2].mean(axis=1), chances.mean(axis=1), np.zeros(3)
    np.testing.assert_allclose(model.added(new).T, expected, atol=1e-8)
    (advice,) = model.check(new)
    assert advice.severity == "advice" and "row 2" in advice.cause
    lacking = for_prediction(kit.survey_of(PANEL.drop(columns="zone")), study.setup, model.codes)
    assert "reads zone, which this file lacks" in model.check(lacking)[0].cause


def test_held_out_choices_play_no_part():
    data = (study := kit.study_of(SMALL, influence_text(PERSON))).choices()
    held = splits.held_out(data, 0.3, 1)
    other = kit.study_of(SMALL.assign(choice=SMALL.choice.where(~held, "a")), influence_text(PERSON))
    found = [
        estimate(each, "m", Progress(), splits.part(each.choices(), ~held)).model.probabilities(splits.part(data, held))
        for each in (study, other)
    ]
    np.testing.assert_array_equal(*found)


def test_a_change_settles_where_the_simulation_does_at_any_parameters():
    study = kit.fitted(SMALL, influence_text())
    model, today = study.results["m"].model, study.choices()
    assert isinstance(model, Interacting)
    changed = today.with_column("cost_a", today.columns["cost_a"] - 1)
    changed = replace(changed, available=today.available & ((np.arange(3) != 2)[:, None] | (SMALL.zone > 9).to_numpy()))
    frame = SMALL.assign(cost_a=SMALL.cost_a - 1, av_c=SMALL.av_c * (SMALL.zone > 9))
    points = np.array([model.estimates.values, model.estimates.values + 0.003])
    found = model.in_equilibrium(today, changed).probabilities_at(changed, points)
    for chances, point in zip(found, points, strict=True):
        np.testing.assert_allclose(chances, chances_at(frame, dict(zip(TRUTH, point, strict=True)))[0], atol=2e-6)


@pytest.mark.parametrize(
    ("tables", "declared"), [(NEST, {"l": ""}), (DRAWS, {"b_time": NORMAL}), (DRAWS + 'family = "probit"', {})]
)
def test_richer_families_reach_a_fixed_point(tables, declared):
    study = kit.fitted(PANEL, influence_text(PERSON, tables, **declared))
    model, data = study.results["m"].model, study.choices()
    assert model.fit.converged and kit.errors(model)["b_influence"] > 0
    np.testing.assert_allclose(model.added(data), endogenous.averaging(PANEL)(model.probabilities(data)), atol=1e-7)


def test_freeing_a_coefficient_between_classes_never_fits_worse():
    """Searched under the observed shares, the wider model ended 1.6 lower."""
    study = open_model_file(Path(core.__file__).parents[1] / "resources" / "examples" / "neighbours.toml")
    classes = {"a": {"membership": "m"}, "b": {}}
    narrow = study.models["neighbours"].but(classes=classes).with_parameter("m").with_parameter("b_cost", by_class=True)
    fits = (
        estimate(study.with_model("m", model), "m", Progress()).model.fit
        for model in (narrow, narrow.with_parameter("b_time", by_class=True))
    )
    assert next(fits).log_likelihood < next(fits).log_likelihood


def test_a_class_that_a_trait_decides_outright_is_no_optimum_here_either():
    frame, random = kit.attributes(120, 6)
    scores = kit.utilities(frame, b_cost=np.where(frame.income > 3, -2, 1))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape)).assign(zone=frame.id // 3)
    fit = kit.fit(frame, influence_text(PERSON, CLASSES, **BY_CLASS)).fit
    assert not fit.converged and "no peak, along delta and g:" in fit.problems[0].cause


def test_it_says_when_there_are_other_equilibria():
    model = kit.fit(zoned(80, 20, strength=3.2, seed=1), influence_text())
    kit.assert_recovers(model, {"b_influence": 3.2})
    assert "The equilibrium is not unique" in causes(model)


def test_it_says_when_groups_are_too_few_or_too_alike():
    assert "only 8 separate groups" in causes(kit.fit(zoned(8, 40), influence_text()))
    frame = kit.logit_survey(600, 1).assign(zone=lambda each: each["id"] % 12)
    assert "weakly identified" in causes(kit.fit(frame, influence_text()))
    alike = kit.fit(frame.assign(av_c=1), influence_text(term="0", b_time=None, b_cost=None))
    assert not alike.fit.converged and "not be identified" in causes(alike)


def test_constants_for_every_group_leave_nothing_to_identify_it():
    constants = {f"z_{mode}{zone}": (mode, zone) for mode in "bc" for zone in range(1, 6)}
    extra = {
        m: "".join(f"+ {name} * (zone == {z})" for name, (mode, z) in constants.items() if mode == m) for m in "bc"
    }
    model = kit.fit(zoned(6, 100), influence_text(extra=extra, **dict.fromkeys(constants, "")))
    assert not model.fit.converged and "The influence is not identified" in causes(model)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (influence_text().replace('"zone"', '"zome"'), "Did you mean zone?"),
        (influence_text().replace('"zone"', "[]"), "needs a group"),
        (influence_text().replace('"zone"', '"id"'), "No two people have the same id"),
        (influence_text().replace('"zone"', '"av_a"'), "Everyone with company has the same av_a"),
        (influence_text(tables='[model]\nfamily = "tree"'), "needs a logit or a probit"),
        (influence_text(tables='[model]\nmethod = "lasso"'), "method is lasso"),
        (influence_text(tables=endogenous.CONTROL), "not both"),
        (influence_text(extra={"a": "+ b_influence"}, b_influence=""), "keeps the name b_influence"),
        (influence_text(b_influence=NORMAL), "the same for everyone"),
    ],
)
def test_refusals_come_before_the_fit_and_their_repairs_work(text, message):
    study = kit.study_of(SMALL, text)
    problem = next(each for each in diagnose(study, "m", Progress()) if message in each.message)
    assert problem in kit.refusal(SMALL, text)
    for repair in problem.repairs:
        assert problem not in diagnose(study.repaired("m", repair), "m", Progress())


def test_a_group_is_the_persons_and_not_an_alternatives():
    text = influence_text(long=True).replace('"zone"', '"time"')
    assert "differs between the alternatives" in kit.refusal(kit.as_long(SMALL), text)[0].cause


def test_an_influence_fixed_at_zero_is_the_plain_logit():
    model, plain = kit.fit(SMALL, influence_text(b_influence="fixed = 0")), kit.fit(SMALL, kit.model_text())
    assert kit.values(model) == pytest.approx(kit.values(plain) | {"b_influence": 0})


def test_cancel_is_heard_between_rounds():
    progress = Progress(lambda step: progress.cancel() if "round 2" in step.message else None)
    with pytest.raises(Cancelled):
        estimate(kit.study_of(SMALL, influence_text()), "m", progress)
