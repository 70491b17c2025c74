import numba
import numpy as np
import pytest
from scipy import optimize, special, stats

from core.estimation import compiled
from core.estimation.draws import Draws
from core.estimation.identification import dependent_sets, joined
from core.estimation.likelihood import Evaluation, Likelihood
from core.estimation.limits import Limits
from core.estimation.optimiser import climb
from core.models.utility.kernels.normal import cdfs, fitted_normal, quantiles_under
from core.results import Progress


@numba.njit
def exps_and_logs(x, y):
    return np.array([compiled.exp(each) for each in x]), np.array([compiled.log(each) for each in y])


def test_exp_and_log_are_accurate_to_double_precision():
    x = np.random.default_rng(0).uniform(-699, 700, 20_000)
    exps, logs = exps_and_logs(np.append(x, [-1e100, np.nan]), np.exp(x))
    np.testing.assert_allclose(exps[:-2], np.exp(x), rtol=1e-13)  # 1e-15 where the processor has fused multiply-add
    np.testing.assert_allclose(logs, np.log(np.exp(x)), rtol=1e-15)
    assert exps[-2] == 0 and np.isnan(exps[-1])


@numba.njit
def normal_functions(normal, x, draws):
    shares, scaled, slopes, spare, errors = np.empty((5, len(x)))
    cdfs(normal, x, shares, scaled, slopes)
    quantiles_under(normal, draws, x, shares, scaled, spare, errors)
    return shares, scaled, slopes, errors


def test_the_normal_distribution_equals_scipys():
    x = np.append(np.linspace(-90, 4.4, 5001), [9, 1e3, -1e3])
    uniform, logs = np.random.default_rng(0).uniform(1e-5, 1 - 1e-5, len(x)), stats.norm.logcdf(x)
    shares, scaled, slopes, errors = normal_functions(fitted_normal(), x, 2 * uniform - 1)
    np.testing.assert_allclose(shares, np.exp(logs), rtol=1e-10, atol=1e-300)
    np.testing.assert_allclose(np.log(scaled) - np.minimum(x, 0) ** 2 / 2, logs, rtol=1e-10, atol=1e-14)
    np.testing.assert_allclose(slopes, np.exp(stats.norm.logpdf(x) - logs), rtol=1e-10, atol=1e-14)
    np.testing.assert_allclose(errors[:-1], special.ndtri_exp(logs + np.log(uniform))[:-1], rtol=0, atol=1e-9)


@pytest.mark.parametrize("kind", ["sobol", "halton"])
def test_each_person_has_their_own_evenly_spread_draws(kind):
    laws = {"normal": stats.norm, "uniform": stats.uniform(-1, 2), "triangular": stats.triang(0.5, -1, 2)}
    laws["rayleigh"] = stats.rayleigh
    draws = Draws(tuple(laws), 1024, kind, 1, units=np.arange(50))
    everyone = draws.of(0, 50)
    for law, dimension in zip(laws.values(), everyone, strict=True):
        assert max(stats.kstest(person, law.cdf).statistic for person in dimension) < 0.005  # chance gives 0.027
    assert len({tuple(person) for person in everyone[0]}) == 50
    np.testing.assert_array_equal(draws.of(20, 5), everyone[:, 20:25])
    np.testing.assert_array_equal(Draws(tuple(laws), 1024, kind, 1, np.array([3, 9])).of(0, 2), everyone[:, [3, 9]])
    assert np.abs(np.corrcoef(everyone.reshape(4, -1)) - np.eye(4)).max() < 0.005


def test_a_limited_step_is_the_optimum_that_slsqp_finds():
    random = np.random.default_rng(0)
    limits = Limits(
        np.array([0, -np.inf, -1, -np.inf]), np.array([1, 1, np.inf, np.inf]), np.array([[0, 1.0, -1, 0]]), np.zeros(1)
    )
    for _ in range(20):
        root, target = random.normal(size=(4, 4)) + 3 * np.eye(4), 3 * random.normal(size=4)
        expected = optimize.minimize(
            lambda x, root=root, target=target: np.sum(np.linalg.solve(root, x - target) ** 2),
            np.zeros(4),
            method="SLSQP",
            bounds=optimize.Bounds(limits.lower, limits.upper),
            constraints=optimize.LinearConstraint(limits.rows, ub=0),
            tol=1e-14,
        )
        np.testing.assert_allclose(limits.nearest(target, root), expected.x, atol=1e-5)


def test_a_stride_holds_back_a_parameter_whose_scores_vanish():
    class Tail(Likelihood):
        """log Φ(x) - x² / 1000, as a likelihood whose information is lost far above its peak."""

        def __call__(self, values, informed=False):
            tried.append(values[0])
            hazard = np.exp(stats.norm.logpdf(values) - stats.norm.logcdf(values))
            value = float(stats.norm.logcdf(values[0]) - values[0] ** 2 / 1000)
            return Evaluation(value, hazard - values / 500, np.diag(hazard**2 + 1e-30) if informed else None)

    tried, free = [], Limits(np.array([-np.inf]), np.array([np.inf]), np.empty((0, 1)), np.empty(0))
    peak = optimize.minimize_scalar(lambda x: x**2 / 1000 - stats.norm.logcdf(x)).x
    reached = climb(Tail([], Progress()), np.array([20.0]), free, 1e-10, strides=5.0)
    assert reached.values[0] == pytest.approx(peak, abs=1e-3) and min(tried) > -5


def test_each_dependent_set_is_whole_and_no_larger():
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 100))
    columns = np.array([a, b, c, 1e6 * (a + b), d, -2 * d])
    assert dependent_sets(columns @ columns.T) == [[0, 1, 3], [4, 5]]


def test_flat_sets_that_overlap_are_one():
    assert sorted(joined([[0, 1], [5], [2, 3], [1, 2], [5]])) == [[0, 1, 2, 3], [5]]
