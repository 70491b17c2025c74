"""Likelihoods with several peaks, or none."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from core.models.utility.baseline import Baseline
from core.results import Progress
from core.spec import Model
from core.study.fitting import estimate
from core.study.opening import open_model_file
from core.study.study import Study
from resources import FOLDER
from tests.core import kit
from tests.core.analyses.kit import varied
from tests.core.models.families import BY_CLASS, CLASSES, FAMILIES, MODES, text

PERSON = 'person = "id"\n'


def test_a_trait_that_decides_the_class_outright_is_not_an_optimum():
    frame, random = kit.attributes(60, 8)
    scores = kit.utilities(frame, b_cost=np.where(frame.income > 3, -2, 1))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape))
    fit = kit.fit(frame, kit.model_text(PERSON, tables=CLASSES, **BY_CLASS)).fit
    assert not fit.converged and "no peak, along delta and g:" in fit.problems[0].cause


def test_a_class_that_never_fails_by_luck_gives_way_to_the_peak_near_the_truth():
    frame, random = kit.attributes(400, 1, 127)
    is_rare = random.choice(2, 400, p=[0.75, 0.25])
    scores = kit.utilities(frame, b_time=np.where(is_rare, -2, -0.3), b_cost=np.where(is_rare, -0.2, -1.2))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape))
    tables = '[classes.p]\nmembership = "delta + g * female"\n[classes.q]\n'
    model = kit.fit(
        frame, kit.model_text(tables=tables, delta="", g="", b_time="by_class = true", b_cost="by_class = true")
    )
    values, errors = kit.values(model), kit.errors(model)
    assert model.fit.converged and any("best peak that recurred" in each.cause for each in model.fit.problems)
    for name, truth in zip(sorted(("b_time_p", "b_time_q"), key=values.get), (-2, -0.3), strict=True):
        assert abs(values[name] - truth) < 2 * errors[name]
    assert max(map(abs, values.values())) < 10  # where it never fails, they are in the dozens


def test_a_probit_whose_hessian_has_no_value_is_flat():
    frame, random = kit.attributes(12, 1, 177, MODES)
    frame = kit.with_choices(frame, 0.1 * kit.utilities(frame, MODES) + random.gumbel(size=(4, 12)), MODES)
    fit = kit.fit(frame, FAMILIES["probit"]).fit
    assert not fit.converged and "no peak" in fit.problems[0].cause


@pytest.mark.filterwarnings("error")
def test_far_too_many_classes_are_given_up_soon_and_reported_once(tmp_path):
    """Their tastes run so far that a step is lost in rounding, and no optimum ever recurs."""
    example = FOLDER / "examples" / "travel-mode.toml"
    pd.read_csv(example.with_suffix(".csv"), sep=";").head(400).to_csv(tmp_path / "few.csv", index=False)
    study = open_model_file(example, tmp_path / "few.csv")
    ((name, model),) = study.models.items()
    classes = {each: {"membership": f"delta_{each}"} for each in "abcd"} | {"e": {}}
    parameters = {each: {"by_class": True} for each in model.parameters} | {f"delta_{each}": {} for each in "abcd"}
    model = Model.model_validate({"utilities": model.utilities, "parameters": parameters, "classes": classes})
    fit = estimate(study.with_model(name, model), name, Progress()).model.fit
    (problem,) = fit.problems
    assert not fit.converged and problem.remedy.startswith("Use fewer classes") and not problem.repairs
    assert fit.starts[1] < 50  # of the 624 that it may try


def of_few(family, people, tasks, seed, strength):
    frame, random = kit.attributes(people, tasks, seed, MODES)
    scores = strength * kit.utilities(frame, MODES) + random.gumbel(size=(4, len(frame)))
    return kit.fit(kit.with_choices(frame, scores, MODES), FAMILIES[family]).fit


@pytest.mark.parametrize(
    ("family", "people", "tasks", "seed", "strength", "named"),
    [
        ("classes", 6, 3, 176, 1.0, "delta and g"),
        ("mixed classes", 6, 3, 162, 0.1, "delta and g"),
        ("random willingness to pay", 12, 1, 562, 0.1, "b_time, b_time_sd and b_cost"),
        ("lognormal", 25, 1, 614, 0.1, "b_time and b_time_sd"),
    ],
)
def test_a_slope_that_only_levels_out_is_no_peak(family, people, tasks, seed, strength, named):
    fit = of_few(family, people, tasks, seed, strength)
    assert not fit.converged and f"no peak, along {named}" in fit.problems[0].cause


def test_a_blunt_peak_is_still_one():
    assert of_few("classes", 60, 1, 147, 4.0).converged


@pytest.mark.parametrize("seed", [1, 3])
def test_a_small_class_that_is_unlike_the_whole_is_found_whatever_the_seed(shared, seed):
    study = open_model_file(shared / "reference" / "swissmetro-latent-class.toml")
    (model,) = study.models.values()
    study = Study(study.survey, study.setup.with_data(person=()), {"m": model.with_options(seed=seed)})
    found = estimate(study, "m", Progress()).model
    trips = pd.read_csv(shared / "data" / "swissmetro.dat", sep="\t").query("PURPOSE in (1, 3) and CHOICE != 0")
    time, cost, offered = (trips[[f"TRAIN_{x}", f"SM_{x}", f"CAR_{x}"]].to_numpy() for x in ("TT", "CO", "AV"))
    cost = cost * (1 - np.outer(trips.GA, [1, 1, 0]))

    def log_likelihood(values):
        within = []
        for train, b_time, b_cost, car in np.reshape(values[1:], (4, 2)).T:
            utilities = np.where(offered, [train, 0, car] + (b_time * time + b_cost * cost) / 100, -np.inf)
            within.append(special.log_softmax(utilities, axis=1)[np.arange(len(trips)), trips.CHOICE - 1])
        return np.sum(np.logaddexp(values[0] + within[0], within[1]) - np.logaddexp(values[0], 0))

    start = [-2, 0, 0, 3, -2, 8, -2, 14, 0]  # near the best peak that scipy finds from random starts
    theirs = -optimize.minimize(lambda values: -log_likelihood(values), start, tol=0.01).fun
    assert log_likelihood(found.reported.values) == pytest.approx(found.fit.log_likelihood)
    assert found.fit.log_likelihood > theirs + 1
    assert not found.fit.converged and "Use fewer classes" in found.fit.problems[0].remedy


def test_a_factor_that_one_class_fixes_gives_the_same_model_as_a_coefficient_for_each():
    scale = {"delta": "", "g": "", "k": "by_class = true", "k_x": "fixed = 1"}
    scaled = kit.fit(varied(), text(term="b_time * time + k * b_cost * cost", tables=CLASSES, **scale))
    plain = kit.fit(varied(), FAMILIES["classes"])
    assert scaled.fit.converged and scaled.fit.log_likelihood == pytest.approx(plain.fit.log_likelihood, abs=1e-6)


@pytest.mark.parametrize("draws", [50, 512])
def test_the_bumps_of_a_simulated_likelihood_are_not_a_slope_that_levels_out(shared, draws):
    """Two standard errors from these sharp peaks there are others as high."""
    study = kit.opened(FOLDER / "examples" / "swissmetro.toml", shared / "data" / "swissmetro.dat")
    model = study.models["m"].with_options(draws=draws)
    for name in ("asc_car", "b_time"):
        model = model.with_parameter(name, distribution="normal")
    setup = study.setup.with_data(keep=f"{study.setup.data.keep} and ID < 400")
    found = estimate(Study(study.survey, setup, {"m": model}), "m", Progress()).model
    assert found.fit.converged and (np.abs(found.estimates.values) > 3 * found.estimates.errors(robust=False)).all()


def test_starts_that_run_away_do_not_crowd_out_an_ordinary_peak(shared):
    frame = pd.read_csv(shared / "data" / "swiss_route.csv")
    frame = frame[frame.ID.isin(np.random.default_rng(1).permutation(frame.ID.unique())[:60])]
    study = kit.opened(shared / "reference" / "swiss-route-latent-class.toml")
    parameters = {"d_a": {}, "d_b": {}, "asc_1": {}} | {f"b_{x}": {"by_class": True} for x in ("tt", "tc", "hw", "ch")}
    classes = {"a": {"membership": "d_a"}, "b": {"membership": "d_b"}, "c": {}}
    model = Model.model_validate(
        {"utilities": study.models["m"].utilities, "parameters": parameters, "classes": classes}
    )
    found = estimate(Study(kit.survey_of(frame), study.setup, {"m": model}), "m", Progress()).model
    assert found.fit.converged and np.abs(found.estimates.values).max() < 5


def test_where_the_second_best_has_no_peak_either_the_next_is_tried():
    frame, random = kit.attributes(300, 1, 600)
    scores = kit.utilities(frame, b_time=np.where(random.random(300) < 0.3, -3, -0.5))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape))
    by_class = {"d": "", "b_time": "by_class = true", "b_cost": "by_class = true"}
    fit = kit.fit(frame, kit.model_text(PERSON, tables='[classes.a]\nmembership = "d"\n[classes.b]', **by_class)).fit
    assert fit.converged and any("best peak that recurred" in each.cause for each in fit.problems)


@pytest.mark.parametrize("fixed", [{"b_time_x": "fixed = -1"}, {"b_cost_x": "fixed = 0.2"}])
def test_one_odd_class_does_not_bend_a_plain_logit_that_is_identified_without_it(fixed):
    """Every start is scattered around that logit."""
    frame, declared = kit.logit_survey(modes=MODES), BY_CLASS | {"b_time": "by_class = true"} | fixed
    term = "b_cost * (cost + b_time * time)"
    study = kit.study_of(frame, text(term=term, tables=CLASSES, **declared))
    plain = Baseline(study.spec("m"), study.choices(), Progress()).solve(lambda _: None)
    assert plain.at.value == pytest.approx(kit.fit(frame, text(term=term)).fit.log_likelihood)


def test_a_class_that_likes_a_higher_price_is_found_in_willingness_to_pay_space_too():
    """From the others' side of 0, its cost coefficient stalls there and its value of time runs away."""
    frame, random = kit.attributes(150, 8, 2, MODES)
    scores = kit.utilities(frame, MODES, b_cost=np.where(frame.id % 2, 0.4, -1.2))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape), MODES)
    declared = BY_CLASS | {"b_time": "by_class = true"}
    priced = kit.fit(frame, text(term="b_cost * (cost + b_time * time)", tables=CLASSES, **declared)).fit
    plain = kit.fit(frame, text(tables=CLASSES, **declared)).fit
    assert priced.converged and priced.log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-6)


def test_a_start_with_draws_that_ends_a_little_higher_without_a_peak_is_told_of_and_passed_over():
    frame, random = kit.attributes(100, 6, 9, MODES)
    scores = kit.utilities(frame, MODES, b_time=random.normal(-1, 0.6, 100).repeat(6))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape), MODES)
    fit = kit.fit(frame, FAMILIES["mixed classes"]).fit
    assert fit.converged and any("best peak that recurred" in each.cause for each in fit.problems)
