import numpy as np
import pytest

from core.analyses.explain.focus import inputs_of
from core.analyses.explain.variations import Variations
from tests.core import kit


@pytest.mark.parametrize("zones", [3, 24])
@pytest.mark.parametrize("family", ["asu_dnn", "l_mnl", "tastenet", "gaussian_process"])
def test_working_out_only_the_utilities_that_move_gives_the_whole_models_probabilities(family, zones):
    modes = ("c", *(f"z{number}" for number in range(zones - 1)))  # c is not always there
    tables = f'[model]\nfamily = "{family}"\n[learning]\nepochs = 2\nwidth = 4\nmembers = 2\n[alternatives."*"]\n'
    tables += 'utility = "b_time * time"\nattributes = { time = "time", cost = "cost" }'
    text = kit.model_text('traits = ["income"]', tables=tables, modes=(), long=True, b_cost=None)
    study = kit.fitted(kit.as_long(kit.logit_survey(60, modes=modes), modes), text)
    model, data, inputs = study.results["m"].model, study.choices(), inputs_of(study, "m", [0, 2])
    model, copies = model.restated(model.spec, offsets={"z1": 0.5}), np.arange(3000) % len(data)
    for number in range(len(inputs)):
        values = inputs.values(data)[:, copies]
        values[number] = 1 + np.arange(len(copies)) % 7
        found = Variations(model, inputs, data).probabilities([number], values[number], copies)[:, 0]
        assert found == pytest.approx(model.probabilities(inputs.build(data, values, copies)), abs=1e-12)
