import numpy as np
import pytest

from core.results import Progress
from core.study import predicting
from core.study.predicting import predicted, repredicted
from tests.core import kit
from tests.core.analyses.kit import weighted, zones


def test_a_prediction_in_pieces_is_the_same_and_is_made_once(monkeypatch):
    study = kit.fitted(weighted(1500), kit.model_text())
    model, data = study.results["m"].model, study.choices()
    monkeypatch.setattr(predicting, "_PIECE", 1000)
    found = predicted(model, data, Progress())
    assert found == pytest.approx(model.probabilities(data)) and predicted(model, data, Progress()) is found


def test_a_network_for_zones_scores_only_those_that_change(monkeypatch):
    model, data = zones().results["m"].model, zones().choices()
    changed = data.with_column("cost", data.columns["cost"] + np.isin(np.arange(24), (2, 5))[:, None])
    usual, expected = model.probabilities(data), model.probabilities(changed)
    monkeypatch.setattr(predicting, "predicted", None)
    assert repredicted(model, data, usual, changed, Progress()) == pytest.approx(expected, abs=1e-7)
