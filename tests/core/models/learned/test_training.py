"""Seeds, weights, early stopping, Cancel and saving."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from core import models
from core.models.contract import Learned, Parametric, Stored
from core.models.learned import fitting
from core.results import Cancelled, InputError, Progress
from tests.core import kit
from tests.core.models.families import learned_text

FRAME = kit.logit_survey(200, 3)
DATA = kit.study_of(FRAME, learned_text("asu_dnn")).choices()
KINDS = ["asu_dnn", "tree", "boosted_trees"]


@pytest.mark.parametrize("family", [*KINDS, "gaussian_process"])
def test_the_seed_alone_decides_the_model(family):
    import torch

    def probabilities(seed):
        text = learned_text(family, learning="epochs = 5\nmembers = 2\ndropout = 0.1")
        return kit.fit(FRAME, text.replace("[model]", f"[model]\nseed = {seed}")).probabilities(DATA)

    states = torch.get_rng_state(), np.random.get_state()[1].copy()
    np.testing.assert_array_equal(probabilities(3), probabilities(3))
    assert family == "tree" or not np.allclose(probabilities(3), probabilities(4))
    assert torch.equal(torch.get_rng_state(), states[0]) and (np.random.get_state()[1] == states[1]).all()


@pytest.mark.parametrize("kind", ["survey", "count"])
@pytest.mark.parametrize("family", [*KINDS, "gaussian_process"])
def test_weights_move_the_shares(family, kind):
    frame = FRAME.assign(w=np.where(FRAME.choice == "c", 5, 1) * (FRAME.id > 10))
    study = kit.study_of(frame, learned_text(family, f'weight = "w"\nweight_kind = "{kind}"', "members = 3"))
    model, data = kit.estimated(study).results["m"].model, study.choices()
    assert data.shares()[2] > 0.5
    assert data.shares(model.probabilities(data))[2] == pytest.approx(data.shares()[2], abs=0.06)
    chosen = model.probabilities(data)[data.chosen, np.arange(len(data))]
    assert model.fit.log_likelihood == pytest.approx(np.log(chosen) @ data.fit_weight)


def test_early_stopping_holds_out_whole_people_and_keeps_the_best(monkeypatch):
    seen, steps, arrange = [], [], fitting.examples_of
    monkeypatch.setattr(fitting, "examples_of", lambda *given: seen.append(arrange(*given)) or seen[0])
    spec = kit.study_of(FRAME, learned_text("f_dnn", learning="members = 3")).spec("m")
    model = models.fit(spec, DATA, Progress(steps.append))
    held, training = seen[0].held_out, model.fit.training
    assert all(set(DATA.person[mask]).isdisjoint(DATA.person[~mask]) for mask in held) and held.sum(axis=0).max() == 1
    curve = [point[2] for point in training.history]
    assert [step.value for step in steps if step.value] == curve and training.held_out == min(curve) < curve[-1]
    chosen = model.member_probabilities(DATA)[:, DATA.chosen, np.arange(len(DATA))]
    assert -np.log(chosen[held]).mean() == pytest.approx(training.held_out, rel=1e-5)
    assert isinstance(model, Learned) and not isinstance(model, Parametric)


@pytest.mark.parametrize("family", KINDS)
def test_cancel_stops_training_at_once(family):
    points = []
    progress = Progress(lambda step: step.value and (points.append(step) or progress.cancel()))
    with pytest.raises(Cancelled):
        models.fit(kit.study_of(FRAME, learned_text(family)).spec("m"), DATA, progress)
    assert len(points) == 1


def test_boosted_members_grow_side_by_side_into_the_same_model(monkeypatch):
    from core.models.learned.trees.boosted_trees import HistGradientBoostingClassifier as Grower

    spec = kit.study_of(FRAME, learned_text("boosted_trees", learning="members = 2\nepochs = 30")).spec("m")
    monkeypatch.setattr("core.estimation.pool.WORKERS", 1)
    alone, steps, both, grow = models.fit(spec, DATA, Progress()), [], threading.Barrier(2, timeout=30), Grower.fit
    monkeypatch.setattr("core.estimation.pool.WORKERS", 2)
    monkeypatch.setattr(Grower, "fit", lambda *given: (both.wait(), grow(*given)))
    np.testing.assert_equal(models.fit(spec, DATA, Progress(steps.append)).arrays, alone.arrays)
    followed = [step.message for step in steps if step.value]
    assert followed[0] == "Boosting member 1 of 2" and followed == sorted(followed)


@pytest.mark.parametrize("data", ["", 'weight = "income"'])
@pytest.mark.parametrize("modes", [("a", "b"), ("a", "b", "d")])
def test_saved_boosted_trees_predict_as_scikit_learn_does(modes, data, monkeypatch):
    from core.models.learned.trees.boosted_trees import HistGradientBoostingClassifier as Grower

    expected, grow = [], Grower.fit
    monkeypatch.setattr(Grower, "fit", lambda self, x, *rest: expected.append(grow(self, x, *rest).predict_proba(x)))
    text = learned_text("boosted_trees", data, "members = 1\nepochs = 20\nearly_stopping = false", modes=modes)
    study = kit.fitted(kit.logit_survey(modes=modes), text)
    np.testing.assert_allclose(study.results["m"].model.probabilities(study.choices()).T, expected[0], rtol=1e-9)


@pytest.mark.parametrize(("family", "array"), [("tree", "left"), ("f_dnn", "out.weight")])
def test_damaged_weights_are_refused(family, array):
    model = kit.fit(FRAME, learned_text(family, learning="epochs = 1"))
    stored = model.stored()
    damaged = stored.arrays | {array: stored.arrays[array] * 1000 if family == "tree" else np.zeros(3)}
    with pytest.raises(InputError, match="Estimate it again"):
        models.restore(model.spec, Stored(stored.facts, damaged)).probabilities(DATA)


def test_the_engine_loads_without_the_learning_libraries():
    code = "import sys, core.models; sys.exit('torch' in sys.modules or 'sklearn' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code], cwd=Path(models.__file__).parents[2]) == 0
