"""Models whose first start does not lead to the highest peak."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from tests.core import kit
from tests.core.models.families import CLASSES, DRAWS, LOGNORMAL, NORMAL, text
from tests.core.models.test_recovery import PEOPLE, simulated


@pytest.mark.parametrize(
    ("law", "draw"),
    [
        ('"rayleigh"', lambda random: random.rayleigh(1, PEOPLE)),
        ('"truncated_normal", side = "positive"', lambda random: np.abs(random.normal(size=PEOPLE))),
    ],
)
def test_a_negative_loading_on_a_one_sided_draw(law, draw):
    frame = simulated(lambda random, income: {"asc_b": 3 - 2.5 * draw(random)})
    settings = {"e": f"distribution = {law}, fixed = 0", "e_sd": "fixed = 1", "k": ""}
    kit.assert_recovers(kit.fit(frame, text(extra={"b": "+ k * e"}, tables=DRAWS, **settings)), {"asc_b": 3, "k": -2.5})


def test_classes_that_differ_only_in_the_shift_of_a_lognormal():
    def tastes(random, income):
        slope = np.where(random.random(PEOPLE) < 0.5, 0.35, -0.25)
        return {"b_time": -np.exp(random.normal(-0.5 + slope * income, 0.3))}

    settings = {"delta": "", "g": "fixed = 0", "h": "by_class = true", "b_time": f'{LOGNORMAL}, shift = "h * income"'}
    model = kit.fit(simulated(tastes), text(tables=CLASSES + DRAWS, **settings))
    falling, rising = sorted(("h_x", "h_y"), key=kit.values(model).get)
    kit.assert_recovers(model, {"b_time": -0.5, "b_time_sd": 0.3, rising: 0.35, falling: -0.25})


def test_a_lognormal_that_shifts_with_an_income_in_millions():
    frame = simulated(lambda random, income: {"b_time": -np.exp(random.normal(-0.6 + 0.2 * income, 0.5))})
    written = text(tables=DRAWS, b_time=f'{LOGNORMAL}, shift = "g * income"', g="")
    kit.assert_recovers(kit.fit(frame.assign(income=frame.income * 1e6), written), {"b_time": -0.6, "g": 0.2e-6})


@pytest.mark.parametrize(
    ("term", "felt", "truth"),
    [
        ("time ** p", np.sqrt, 0.5),
        ("exp(-time / p)", lambda hours: -np.exp(-hours / 2), 7200),
        ("(1 - exp(-p * time))", lambda hours: -np.exp(-hours / 2), 1 / 7200),
    ],
)
def test_a_curve_in_seconds_needs_no_start(term, felt, truth):
    frame, random = kit.attributes(8000, 1)
    times = [f"time_{mode}" for mode in kit.MODES]
    scores = kit.utilities(frame.assign(**4 * felt(frame[times]))) + random.gumbel(size=(3, len(frame)))
    frame = kit.with_choices(frame, scores).assign(**3600 * frame[times])
    model = kit.fit(frame, kit.model_text(term=f"b_time * {term} + b_cost * cost", p=""))
    assert kit.values(model)["p"] == pytest.approx(truth, rel=0.2)
    kit.assert_recovers(model, {"p": truth, "b_cost": -0.6})


@pytest.fixture
def swissmetro(shared):
    """With the train, Swissmetro and the car as a, b and c."""
    trips = pd.read_csv(shared / "data" / "swissmetro.dat", sep="\t").query("PURPOSE in (1, 3) and CHOICE != 0")
    frame = pd.DataFrame({"id": trips.ID, "choice": np.take(kit.MODES, trips.CHOICE - 1)})
    for mode, name in zip(kit.MODES, ("TRAIN", "SM", "CAR"), strict=True):
        frame[f"time_{mode}"], frame[f"av_{mode}"] = trips[f"{name}_TT"] / 100, trips[f"{name}_AV"]
        frame[f"cost_{mode}"] = trips[f"{name}_CO"] / 100 * (1 - trips.GA * (mode != "c"))
    return frame


@pytest.mark.parametrize("start", ["", "start = 1"])
def test_paired_nests_reach_the_higher_of_two_peaks(swissmetro, start):
    pairs, chosen = {"ab": [0, 1], "ac": [0, 2], "bc": [1, 2]}, swissmetro.choice.map("abc".index).to_numpy()

    def loss(values):
        scores = kit.utilities(swissmetro, **dict(zip(kit.TRUTH, values, strict=False)))
        scores, parts = np.where(kit.offered(swissmetro), scores, -1e3), np.full((3, *scores.shape), -np.inf)
        for nest, (pair, scale) in enumerate(zip(pairs.values(), np.exp(values[4:]), strict=True)):
            parts[nest, pair] = scores[pair] / scale + (scale - 1) * special.logsumexp(scores[pair] / scale, axis=0)
        return -special.log_softmax(special.logsumexp(parts, axis=0), axis=0)[chosen, np.arange(len(chosen))].sum()

    tables = "".join(f'[nests.{x}{y}]\nmembers = {{ {x} = 0.5, {y} = 0.5 }}\nlambda = "{x}{y}"\n' for x, y in pairs)
    model = kit.fit(swissmetro, kit.model_text(tables=tables, **dict.fromkeys(pairs, start)))
    theirs = -optimize.minimize(loss, [0.1, 0.1, -0.2, -0.2, -2.5, -2, -3.5], tol=0.1).fun  # the other is 75 lower
    assert model.fit.converged and model.fit.log_likelihood == pytest.approx(theirs, abs=0.01)


def test_mixed_cross_nests_do_no_worse_than_the_nested_model_inside_them(swissmetro):
    def fit(nests, **more):
        tables = nests + "[model]\ndraws = 128"
        return kit.fit(swissmetro, kit.model_text('person = "id"', tables=tables, b_time=NORMAL, k="", **more)).fit

    second = '[nests.m]\nmembers = { c = "%s", a = 1 }\nlambda = "k"\n'
    crossed = fit('[nests.n]\nmembers = { c = "alpha", b = 1 }\nlambda = "l"\n' + second % "1 - alpha", l="", alpha="")
    assert crossed.log_likelihood > fit(second % 1).log_likelihood - 0.01


def test_loadings_of_opposite_signs_are_found_whichever_way_they_are_written(swissmetro):
    def height(sign):
        extra, settings = {"a": "+ k * e", "c": f"{sign} j * e"}, {"e": f"{NORMAL}, fixed = 0", "e_sd": "fixed = 1"}
        text = kit.model_text('person = "id"', extra=extra, tables="[model]\ndraws = 256", k="", j="", **settings)
        model = kit.fit(swissmetro, text)
        return model.fit.log_likelihood, kit.values(model)["j"]

    (plus, loading), (minus, turned) = height("+"), height("-")
    assert plus == pytest.approx(minus, abs=0.01) and loading == pytest.approx(-turned, rel=0.01)
