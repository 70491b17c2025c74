"""The fitted posterior against exact ones, found by quadrature without the engine."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp
from scipy.stats import halfnorm, norm

from core import models
from core.results import Progress
from core.study.opening import open_model_file
from tests.benchmarks.bayes import Case, simulated
from tests.core import kit

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(24)
WEIGHTS /= WEIGHTS.sum()
BINARY = """
[data]
choice = "choice"
{data}
[alternatives.no]
utility = "0"
[alternatives.yes]
utility = "{utility}"
[model]
method = "variational"
[parameters]
{parameters}
"""


def binary(x, yes, **columns):
    return pd.DataFrame({"x": x, "choice": np.where(yes, "yes", "no"), **columns})


class Exact:
    """From the log of likelihood × prior on a grid of two parameters."""

    def __init__(self, first, second, logs):
        self.axes, self.weights = (first, second), np.exp(logs - logsumexp(logs))
        self.evidence = logsumexp(logs) + np.log((first[1] - first[0]) * (second[1] - second[0]))
        points = np.reshape(np.meshgrid(first, second, indexing="ij"), (2, -1))
        self.mean = points @ self.weights.ravel()
        self.covariance = np.cov(points, aweights=self.weights.ravel(), bias=True)
        self.sd, self.peak = np.sqrt(np.diag(self.covariance)), points[:, logs.argmax()]

    def mass(self, axis, low, high):
        marginal = self.weights.sum(axis=1 - axis)
        return np.ptp(np.interp((low, high), self.axes[axis], marginal.cumsum() - marginal / 2, 0, 1))


def assert_matches(model, exact):
    assert model.fit.converged
    assert (model.estimates.values - exact.mean) / exact.sd == pytest.approx([0, 0], abs=0.05)
    assert model.estimates.errors() == pytest.approx(exact.sd, rel=0.04)
    assert exact.evidence - 0.1 < model.inference.trace[-1] < exact.evidence + 0.005
    for axis, name in enumerate(model.estimates.names):
        assert 0.935 < exact.mass(axis, *model.intervals[name]) < 0.965


def exact_logit(x, yes, a, b, prior):
    signs = np.where(yes, 1, -1)
    return Exact(a, b, log_expit(signs * (a[:, None, None] + b[:, None] * x)).sum(axis=2) + prior)


def test_twelve_choices_and_a_prior_that_disagrees_with_them():
    x = np.linspace(0, 3, 12)
    yes = np.array([0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1]) == 1
    parameters = "a = { prior_mean = 1, prior_sd = 2 }\nb = { prior_mean = -1, prior_sd = 1 }"
    model = kit.fit(binary(x, yes), BINARY.format(data="", utility="a + b * x", parameters=parameters))
    a = b = np.linspace(-6, 6, 241)
    exact = exact_logit(x, yes, a, b, norm.logpdf(a, 1, 2)[:, None] + norm.logpdf(b, -1, 1))
    assert_matches(model, exact)
    assert model.estimates.covariance[0, 1] == pytest.approx(exact.covariance[0, 1], rel=0.03)
    assert exact.covariance[0, 1] < -0.7 * exact.sd.prod()  # which a mean-field posterior would miss


def test_under_separation_it_finds_the_mean_and_not_the_peak():
    x, yes = np.arange(30) < 10, (np.arange(30) < 10) | (np.arange(30) % 2 == 0)
    parameters = "a = { prior_sd = 2 }\nb = { prior_sd = 3 }"
    model = kit.fit(binary(x * 1, yes), BINARY.format(data="", utility="a + b * x", parameters=parameters))
    a, b = np.linspace(-3, 3, 121), np.linspace(-3, 16, 381)
    exact = exact_logit(x, yes, a, b, norm.logpdf(a, 0, 2)[:, None] + norm.logpdf(b, 0, 3))
    assert_matches(model, exact)
    z = np.reshape(np.meshgrid(NODES, NODES), (2, -1))

    def elbo(q):
        first, second = q[0] + q[2] * z[0], q[1] + q[3] * z[0] + q[4] * z[1]
        logs = log_expit(np.where(yes, 1, -1) * (first[:, None] + second[:, None] * x)).sum(axis=1)
        logs += norm.logpdf(first, 0, 2) + norm.logpdf(second, 0, 3)
        return logs @ np.outer(WEIGHTS, WEIGHTS).ravel() + np.log(abs(q[2] * q[4]) * 2 * np.pi * np.e)

    best = minimize(lambda q: -elbo(q), [0, 0, 1, 0, 1])
    assert model.inference.trace[-1] == pytest.approx(-best.fun, abs=0.02) and -best.fun < exact.evidence
    assert np.hypot(*best.x[3:]) < 0.9 * exact.sd[1]  # so the best normal alone would be too narrow
    assert exact.mean[1] - exact.peak[1] > 0.35 * exact.sd[1]  # so a Laplace approximation would fail
    assert np.all(np.diff(model.inference.trace) >= 0) and np.ptp(model.inference.trace) > 0.1
    assert "but for the prior" in model.fit.problems[0].cause and model.fit.problems[0].severity == "advice"


def test_a_bound_cuts_the_posterior_off():
    random = np.random.default_rng(0)
    x = random.normal(size=60)
    yes = random.logistic(size=60) < 0.6 * x
    parameters = "a = { prior_sd = 2 }\nb = { upper = 0, prior_sd = 1 }"
    model = kit.fit(binary(x, yes), BINARY.format(data="", utility="a + b * x", parameters=parameters))
    a, b = np.linspace(-2, 2, 81), -(np.arange(600)[::-1] + 0.5) / 400
    assert_matches(model, exact_logit(x, yes, a, b, norm.logpdf(a, 0, 2)[:, None] + halfnorm.logpdf(-b)))
    assert model.intervals["b"][1] == 0 and model.posterior_points(1000)[:, 1].max() <= 0
    assert "pressed against its bound" in model.fit.problems[0].cause


@pytest.mark.parametrize("spread", [0, 1.5, 3])
def test_a_mixed_logit_of_thirty_people(spread):
    random = np.random.default_rng(1)
    x = random.normal(size=(30, 5))
    yes = random.logistic(size=x.shape) < (1 + spread * random.normal(size=(30, 1))) * x
    frame = binary(x.ravel(), yes.ravel(), id=np.arange(30).repeat(5))
    parameters = 'b = { distribution = "normal", prior_sd = 1, spread_prior_sd = 1 }'
    model = kit.fit(frame, BINARY.format(data='person = "id"', utility="b * x", parameters=parameters))

    b, s = np.linspace(-1, 3.5, 46), (np.arange(120) + 0.5) / 25
    tastes = (b[:, None, None] + s[:, None] * NODES)[..., None]
    people = (log_expit(tastes * signed).sum(axis=3) for signed in np.where(yes, x, -x))
    logs = sum(logsumexp(person, axis=2, b=WEIGHTS) for person in people)
    assert_matches(model, Exact(b, s, logs + norm.logpdf(b)[:, None] + halfnorm.logpdf(s)))
    if spread != 1.5:
        assert (model.intervals["b_sd"][0] == 0) == (spread == 0)


@pytest.mark.parametrize("case", [Case(30, 1), Case(200, 1, weighted=True), Case(25, 4, (0.6, 0.0))])
def test_intervals_cover_the_truth(case):
    hits = []
    for seed in range(40):
        frame, text, truth = simulated(case, seed)
        intervals = kit.fit(frame, text.replace("draws = 128", "draws = 32")).intervals
        hits += [intervals[name][0] <= value <= intervals[name][1] for name, value in truth.items()]
    assert 0.9 <= np.mean(hits) < 0.995


@pytest.mark.parametrize("name", ["swissmetro-mnl", "electricity-mixed"])
def test_a_large_survey_agrees_with_its_reference(shared, name):
    study = open_model_file(shared / "reference" / f"{name}.toml")
    spec = study.spec(name).but(model=study.models[name].with_options(method="variational"))
    model = models.fit(spec, study.choices(), Progress())
    assert model.fit.converged
    for key, each in json.loads((shared / "reference" / f"{name}.json").read_text())["parameters"].items():
        assert kit.values(model)[key] == pytest.approx(each["estimate"], abs=each["std_err"])
        assert kit.errors(model)[key] == pytest.approx(each["std_err"], rel=0.2)
