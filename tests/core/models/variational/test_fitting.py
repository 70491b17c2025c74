"""Priors, layouts, weights and families."""

from dataclasses import replace

import numpy as np
import pytest

from core import models
from core.models.utility.variational.people import personal_posteriors
from core.project import open_project, save_project
from core.results import Cancelled, InputError, Progress
from core.spec.file import parse_spec, spec_text
from core.spec.repairs import apply_repair
from core.study.fitting import estimate
from tests.core import kit
from tests.core.models.families import FAMILIES, LOGNORMAL, MODES, NEST, NORMAL, learned_text

BAYES, PERSON = '[model]\nmethod = "variational"\ndraws = 64\n', 'person = "id"'
FRAME = kit.logit_survey(100, 3).assign(n=lambda frame: 1 + frame.id % 3)


def text(data="", **more):
    return kit.model_text(data, tables=BAYES, **more)


def bayesian(frame, text):
    study = kit.study_of(frame, text)
    return study.with_model("m", study.models["m"].with_options(method="variational"))


def test_a_dummy_has_a_unit_of_one_however_rare_it_is():
    frame = kit.logit_survey(200, 1, modes=("a", "b")).assign(rare=lambda frame: (frame.id < 6) * 1)
    settings = {"modes": ("a", "b"), "term": "0", "extra": {"b": "+ g * rare"}, "b_time": None, "b_cost": None}
    prior = kit.fit(frame, text(**settings, asc_b="fixed = 0", g="")).inference.priors["g"]
    assert (prior.mean, prior.sd, prior.unit) == pytest.approx((0, 2.5, 1))


@pytest.mark.parametrize("law", ["", NORMAL, f'{LOGNORMAL}, shift = "g * income"'])
def test_default_priors_follow_the_units(law):
    declared = {"b_time": law} | ({"g": ""} if "shift" in law else {})
    hours = kit.fit(FRAME, text(PERSON, **declared))
    other = FRAME.assign(income=FRAME.income * 1000, **{f"time_{m}": FRAME[f"time_{m}"] * 60 for m in kit.MODES})
    minutes = kit.fit(other, text(PERSON, **declared))
    assert minutes.inference.trace[-1] == pytest.approx(hours.inference.trace[-1], abs=0.01)
    found = minutes.probabilities(kit.study_of(other, text()).choices())
    np.testing.assert_allclose(found, hours.probabilities(kit.study_of(FRAME, text()).choices()), atol=2e-3)


def test_a_constant_may_offset_a_year():
    frame, random = kit.attributes(400, 1)
    scores = kit.utilities(frame) + random.gumbel(size=(3, 400)) + np.outer([0, 0.6, 0], frame.income - 3)
    frame, settings = kit.with_choices(frame, scores), {"extra": {"b": "+ g * (2020 + income)"}, "g": ""}
    plain = kit.fit(frame, kit.model_text(**settings))
    assert kit.values(kit.fit(frame, text(**settings)))["g"] == pytest.approx(kit.values(plain)["g"], rel=0.03)


def test_given_priors_are_kept_in_the_model_file_and_used():
    written = text(
        PERSON, b_time=f"{NORMAL}, spread_prior_mean = 0.8, spread_prior_sd = 0.01", b_cost="prior_sd = 0.001"
    )
    assert parse_spec(spec_text(parse_spec(written))) == parse_spec(written)
    values = kit.values(kit.fit(FRAME, written))
    assert (values["b_time_sd"], values["b_cost"]) == pytest.approx((0.8, 0), abs=0.005)
    by_name = text(PERSON, b_time=NORMAL, b_time_sd="prior_mean = 0.8, prior_sd = 0.01", b_cost="prior_sd = 0.001")
    assert kit.values(kit.fit(FRAME, by_name)) == pytest.approx(values)
    with pytest.raises(InputError, match=r"prior_sd can't be 0"):
        parse_spec(text(b_cost="prior_sd = 0"))


def test_priors_that_are_too_narrow_are_named_and_can_be_widened():
    model = kit.fit(FRAME, text().replace("[model]", "[model]\nprior_scale = 0.2"))
    (repair,) = (repair for problem in model.fit.problems for repair in problem.repairs)
    wider, plain = kit.fit(FRAME, spec_text(apply_repair(model.spec, repair))), kit.fit(FRAME, kit.model_text())
    before, after = (abs(kit.values(each)["b_time"] - kit.values(plain)["b_time"]) for each in (model, wider))
    assert after < before / 4


@pytest.mark.parametrize("law", ["", NORMAL])
def test_long_data_and_counts_give_what_the_plain_file_gives(law):
    wide = kit.fit(FRAME, text(PERSON, b_time=law))
    kit.assert_same_fit(kit.fit(kit.as_long(FRAME), text(PERSON, long=True, b_time=law)), wide, 1e-5)
    counted = kit.fit(FRAME, text(f'{PERSON}\nweight = "n"\nweight_kind = "count"', b_time=law))
    repeated = kit.fit(FRAME.loc[FRAME.index.repeat(FRAME.n)], text(PERSON, b_time=law))
    assert kit.values(counted) == pytest.approx(kit.values(repeated), abs=1e-3)
    assert kit.errors(counted) == pytest.approx(kit.errors(repeated), rel=0.01)


def test_the_scale_of_survey_weights_changes_nothing():
    one, other = (kit.fit(FRAME, text(f'weight = "n * {factor}"')) for factor in (1, 5000))
    kit.assert_same_fit(one, other, 1e-6)
    assert one.inference.widened and not kit.fit(FRAME, text()).inference.widened


def test_asking_people_the_same_thing_again_does_not_narrow_the_intervals():
    once = kit.logit_survey(1500, 1)
    again = kit.fit(once.loc[once.index.repeat(4)], text(PERSON))
    assert kit.errors(again) == pytest.approx(kit.errors(kit.fit(once, text())), rel=0.06)
    assert again.estimates.errors(robust=False) == pytest.approx(again.estimates.errors() / 2, rel=0.06)


@pytest.mark.parametrize(
    "family", ["box-cox", "willingness to pay", "cross-nested", "truncated", "correlated", "component", "probit"]
)
def test_other_families_recover_a_logit(family):
    frame = kit.logit_survey(80, 4, modes=MODES)
    study = kit.estimated(bayesian(frame, FAMILIES[family].replace("draws = 64", "draws = 16")))
    model, data, truth = study.results["m"].model, study.choices(), np.exp(kit.utilities(frame, MODES))
    truth *= data.available
    assert model.fit.converged
    assert np.abs(model.predictive(data) - truth / truth.sum(axis=0)).mean() < 0.04


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (FAMILIES["classes"], "several peaks"),
        (FAMILIES["three levels"], "l and k limit one another"),
        (learned_text("tree", modes=MODES), "is for logits and probits"),
    ],
    ids=["classes", "nests", "tree"],
)
def test_what_it_cannot_fit_is_refused_with_a_way_out(written, cause):
    study = bayesian(kit.logit_survey(60, 2, modes=MODES), written)
    with pytest.raises(InputError, match=cause) as caught:
        estimate(study, "m", Progress())
    assert models.check(study.spec("m"), study.choices(), Progress()) == list(caught.value.problems)
    assert apply_repair(study.spec("m"), caught.value.problems[0].repairs[0]).model.options.method == "likelihood"


def test_a_posterior_that_reaches_where_a_formula_fails_needs_a_bound():
    frame, extra = FRAME[:40], {"b": "+ sqrt(k) * female"}
    model = kit.fit(frame, text(extra=extra, k="start = 1"))
    assert not model.fit.converged and "Give bounds" in model.fit.problems[0].remedy
    assert kit.fit(frame, text(extra=extra, k="start = 1, lower = 0")).fit.converged


def test_it_saves_and_reopens(tmp_path):
    study = kit.fitted(FRAME, text(f'{PERSON}\nweight = "n"', b_time=LOGNORMAL, b_cost="upper = 0"))
    save_project(study, tmp_path / "study.whichway")
    reopened = open_project(tmp_path / "study.whichway")
    before, after = study.results["m"].model, reopened.results["m"].model
    assert reopened.is_current("m") and (after.inference, after.intervals) == (before.inference, before.intervals)
    assert kit.errors(after, robust=False) == kit.errors(before, robust=False)
    np.testing.assert_array_equal(after.predictive(study.choices()), before.predictive(study.choices()))
    stored = before.stored()
    with pytest.raises(ValueError, match="does not match"):
        models.restore(before.spec, replace(stored, arrays=stored.arrays | {"root": np.eye(2)}))


def test_a_lambda_that_may_be_1_keeps_the_lower_end_of_the_middle_95_percent():
    model = kit.fit(FRAME, kit.model_text(tables=BAYES + NEST, l=""))
    sample = model.posterior_points(8192)[:, model.estimates.names.index("l")]
    assert model.intervals["l"] == pytest.approx((np.quantile(sample, 0.025), 1))


def test_progress_is_the_elbo_and_cancel_is_heard():
    study, steps = kit.study_of(FRAME, text(PERSON, b_time=NORMAL)), []
    model = estimate(study, "m", Progress(steps.append)).model
    assert tuple(step.value for step in steps if step.value is not None) == model.inference.trace
    progress = Progress(lambda step: step.value is not None and progress.cancel())
    with pytest.raises(Cancelled):
        estimate(study, "m", progress)


def test_a_calibration_does_not_change_what_a_persons_choices_say_of_them():
    data = kit.study_of(FRAME, text(PERSON)).choices()
    found = [
        personal_posteriors(kit.fit(FRAME, text(PERSON, b_time=NORMAL) + more), data, Progress())[0][1]["b_time"]
        for more in ("", "\n[calibration]\nb = 0.05")
    ]
    np.testing.assert_allclose(*found)
