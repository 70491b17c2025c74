import numpy as np
import pytest
from scipy import stats

from tests.core import kit
from tests.core.analyses.kit import rows, run, varied
from tests.core.models.families import CLASSES, FAMILIES, LOGNORMAL, NORMAL, text


def test_a_lognormal_is_shown_as_the_coefficient_that_it_implies():
    study = kit.fitted(varied(), text(tables="[model]\ndraws = 256", b_time=LOGNORMAL))
    raw = kit.values(study.results["m"].model)
    law = stats.lognorm(raw["b_time_sd"], scale=np.exp(raw["b_time"]))
    table = rows(run("estimates", study), "parameters", "parameter")
    assert (table["b_time (mean)"]["estimate"], table["b_time (s.d.)"]["estimate"]) == pytest.approx(
        (-law.mean(), law.std())
    )
    (row,) = run("tastes", study).tables["tastes"].records()
    assert (row["median"], row["p5"], row["negative"]) == pytest.approx((-law.median(), -law.ppf(0.95), 1), rel=1e-3)
    people = run("people", study).tables["people"].records()
    assert [row["id"] for row in people] == list(map(str, range(400)))
    assert np.mean([row["b_time"] for row in people]) == pytest.approx(-law.mean(), rel=0.02)  # total expectation


@pytest.mark.parametrize("side", ["truncated", "rayleigh"])
def test_other_skewed_coefficients_have_scipys_moments(side):
    study = kit.fitted(
        varied(), FAMILIES[side].replace("b_time * time", "b_time * time" if side == "truncated" else "-b_time * time")
    )
    m, s = (kit.values(study.results["m"].model)[name] for name in ("b_time", "b_time_sd"))
    law = stats.truncnorm(-np.inf, -m / s, m, s) if side == "truncated" else stats.rayleigh(m, s)
    table = rows(run("estimates", study), "parameters", "parameter")
    assert (table["b_time (mean)"]["estimate"], table["b_time (s.d.)"]["estimate"]) == pytest.approx(
        (law.mean(), law.std())
    )


def test_a_persons_coefficient_is_the_posterior_mean():
    frame, random = kit.attributes(150, 6)
    frame = kit.with_choices(
        frame, kit.utilities(frame, b_time=random.normal(-1, 0.8, 150).repeat(6)) + random.gumbel(size=(3, 900))
    )
    study = kit.fitted(frame[::-1], kit.model_text('person = "id"', tables="[model]\ndraws = 2048", b_time=NORMAL))
    found, person, grid = kit.values(study.results["m"].model), frame[frame.id == 7], np.linspace(-6, 4, 801)
    chosen = person.choice.map("abc".index), range(6)
    weights = [kit.probabilities(person, **found | {"b_time": b})[chosen].prod() for b in grid]
    expected = np.average(grid, weights=weights * stats.norm.pdf(grid, found["b_time"], found["b_time_sd"]))
    assert rows(run("people", study), "people", "id")["7"]["b_time"] == pytest.approx(expected, abs=2e-3)


def test_class_profiles_find_who_is_in_each_class():
    model = text(tables=CLASSES, delta="", g="", b_cost="by_class = true")
    finding = run("classes", kit.fitted(varied(), model))
    keen = min(("class_x", "class_y"), key=rows(finding, "tastes", "parameter")["b_cost"].get)
    truth, profile = varied()[::8].query("true_cost == -2"), rows(finding, "profiles", "trait")
    assert profile["Share of people"][keen] == pytest.approx(len(truth) / 400, abs=0.08)
    assert profile["income"][keen] == pytest.approx(truth.income.mean(), abs=0.15)
    assert profile["income"]["everyone"] == pytest.approx(varied().income.mean())
