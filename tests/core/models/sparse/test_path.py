"""The penalised estimates and their cross-validation, against other programs and the conditions for an optimum."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from core.data import splits
from tests.core import kit
from tests.core.models.sparse.surveys import haystack, haystack_text


def binary():
    """Correlated columns of very different sizes and origins."""
    frame, _ = haystack(1, 200, 12, 0.8, 0.6)
    x = frame.drop(columns="choice") * np.geomspace(1e-3, 1e3, 12) + 50
    return x.assign(choice=frame.choice, w=np.random.default_rng(0).uniform(0.2, 3, 200), id=np.arange(200) // 4)


def standardised(frame):
    x = frame.filter(like="x").to_numpy()
    x = x - np.average(x, axis=0, weights=frame.w)
    return x / np.sqrt(np.average(x**2, axis=0, weights=frame.w))


def scikit(x, frame, penalty, share=1.0):
    strength = 1 / (penalty * frame.w.sum())
    peer = LogisticRegression(C=strength, l1_ratio=share, solver="saga", tol=1e-10, max_iter=100_000, random_state=0)
    return peer.fit(x, frame.choice, frame.w).coef_[0]


@pytest.mark.parametrize(("lasso", "share"), [("", 1.0), ('kind = "elastic_net"\nmix = 0.3', 0.3)])
def test_the_path_equals_scikit_learns(lasso, share):
    frame = binary()
    path = kit.fit(frame, haystack_text(frame, lasso, 'weight = "w"')).path
    assert not path.values[0].any() and len(path.penalties) > 40
    for penalty, values in zip(path.penalties[2::8], path.values[2::8], strict=True):
        expected = scikit(standardised(frame), frame, penalty, share)
        assert values * path.spreads == pytest.approx(expected, abs=2e-5)
        assert ((values == 0) == (expected == 0)).all()


def test_the_held_out_loss_is_that_of_refits_on_other_people():
    frame = binary()
    study = kit.study_of(frame, haystack_text(frame, "folds = 4", 'weight = "w"\nperson = "id"'))
    path, x = kit.estimated(study).results["m"].model.path, standardised(frame)
    losses = np.zeros(len(frame))
    for held in splits.folds(study.choices(), 4, 1):
        assert not set(frame.id[held]) & set(frame.id[~held])
        kept = scikit(x[~held], frame[~held], path.penalties[path.chosen]) != 0
        refit = LogisticRegression(C=1e9, tol=1e-9).fit(x[~held][:, kept], frame.choice[~held], frame.w[~held])
        losses[held] = -refit.predict_log_proba(x[held][:, kept])[np.arange(held.sum()), frame.choice[held]]
    assert path.losses[path.chosen] == pytest.approx(np.average(losses, weights=frame.w), abs=1e-3)


def test_the_cautious_rule_takes_the_first_step_within_an_error_of_the_best():
    frame = binary()
    cautious, best = (kit.fit(frame, haystack_text(frame, f'rule = "{rule}"')).path for rule in ("cautious", "best"))
    assert best.chosen == best.losses.argmin() > cautious.chosen
    assert cautious.chosen == np.argmax(cautious.losses - cautious.errors <= cautious.losses.min())


@pytest.mark.parametrize("kind", ["lasso", "elastic_net", "group"])
def test_every_step_is_an_optimum_with_unequal_sets_weights_bounds_and_a_fixed_term(kind):
    frame = kit.logit_survey(200).assign(w=lambda f: 0.5 + f.income, job=lambda f: f.id % 3)
    extra = {m: f"+ j1_{m} * (job == 1) + j2_{m} * (job == 2) + inc_{m} * income" for m in "bc"}
    declared = dict.fromkeys(["j1_b", "j2_b", "j1_c", "inc_b"], "") | {
        "b_cost": "fixed = -0.5",
        "b_time": "lower = -0.6",
    }
    declared |= {"inc_c": "lower = 0", "j2_c": "lower = -0.02, upper = 0.02"}
    tables = f'[model]\nmethod = "lasso"\n[lasso]\nkind = "{kind}"'
    path = kit.fit(frame, kit.model_text('weight = "w"', extra=extra, tables=tables, **declared)).path

    x = {"b_time": frame[["time_a", "time_b", "time_c"]].to_numpy().T}
    for j, mode in enumerate("bc", 1):
        for stem, column in {
            "asc": frame.id >= 0,
            "j1": frame.job == 1,
            "j2": frame.job == 2,
            "inc": frame.income,
        }.items():
            x[f"{stem}_{mode}"] = np.outer(np.arange(3) == j, column).astype(float)
    terms, constants = np.array([x[name] for name in path.names]), np.array([x["asc_b"], x["asc_c"]])
    offset = np.where(frame[["av_a", "av_b", "av_c"]].T == 1, -0.5 * frame[["cost_a", "cost_b", "cost_c"]].T, -np.inf)
    chosen, weight = np.array([frame.choice == mode for mode in "abc"]), (frame.w / frame.w.sum()).to_numpy()
    bounds = {"b_time": (-0.6, np.inf), "inc_c": (0, np.inf), "j2_c": (-0.02, 0.02)}
    lower, upper = np.array([bounds.get(name, (-np.inf, np.inf)) for name in path.names]).T * path.spreads
    groups = np.array([name[0] if kind == "group" else name for name in path.names])
    share = 0.5 if kind == "elastic_net" else 1.0
    assert path.values[-1, path.names.index("b_time")] == pytest.approx(-0.6)

    asc = np.zeros(2)
    for penalty, values in zip(path.penalties[::6], path.values[::6], strict=True):
        for _ in range(150):
            shares = softmax(offset + np.tensordot(values, terms, 1) + np.tensordot(asc, constants, 1), axis=0)
            asc += 4 * np.tensordot(constants, (chosen - shares) * weight)
        z = values * path.spreads
        pull = np.tensordot(terms, (chosen - shares) * weight) / path.spreads - penalty * (1 - share) * z
        assert ((lower - 1e-12 <= z) & (z <= upper + 1e-12)).all()
        for members in (groups == group for group in set(groups)):
            price, length = penalty * share * np.sqrt(members.sum()), np.linalg.norm(z[members])
            left = pull - price * z / (length or 1)
            left[((z <= lower + 1e-12) & (left < 0)) | ((z >= upper - 1e-12) & (left > 0))] = 0
            assert np.linalg.norm(left[members]) <= (0 if length else price) + 2e-6
