from pathlib import Path

import numpy as np
import pytest

from resources.examples import FOLDER
from tests.core import kit
from tests.simulators.commuters import BENDS, MODES, TRUTH, as_csv, commuters

TRUE_MODEL = Path(__file__).with_name("commuters-truth.toml")


@pytest.fixture(scope="module")
def survey():
    return commuters()


def test_the_shipped_file_is_what_the_simulator_gives(survey):
    shipped = (FOLDER / "commuters-simulated.csv").read_text(encoding="utf-8")
    assert shipped.splitlines() == as_csv(survey).splitlines()


def test_another_seed_gives_other_choices(survey):
    assert (commuters(seed=2)["choice"] != survey["choice"]).mean() > 0.5


def test_everyone_has_a_choice_and_takes_an_available_mode(survey):
    available = survey[[f"{mode}_available" for mode in MODES]].to_numpy()
    assert available.sum(axis=1).min() == 2
    assert available[np.arange(len(survey)), survey["choice"].map(MODES.index)].all()
    for mode in MODES:
        assert survey[f"{mode}_time"].notna().equals(survey[f"{mode}_available"] == 1)


def test_the_true_model_recovers_the_truth_and_every_bend_is_plain():
    model = kit.estimated(kit.opened(TRUE_MODEL)).results["m"].model
    for name, truth in (TRUTH | {name: bend.change for name, bend in BENDS.items()}).items():
        value, error = kit.values(model)[name], kit.errors(model)[name]
        assert abs(value - truth) < 3 * error, name
        assert name not in BENDS or abs(value) > 5 * error, name
