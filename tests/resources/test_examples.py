import json

import pandas as pd
import pytest
from statsmodels.datasets import modechoice
from statsmodels.discrete.conditional_models import ConditionalLogit

from core.results import InputError, Progress
from core.spec.file import read_spec
from core.study.doctor import diagnose
from core.study.opening import open_model_file
from resources.examples import EXAMPLES, FOLDER
from tests.core import kit

SURVEYS = [example for example in EXAMPLES if not read_spec(example.path).setup.network]


def fitted(name, data_file=None):
    study = kit.opened(FOLDER / f"{name}.toml", data_file)
    assert diagnose(study, "m", Progress()) == ()
    return kit.values(kit.estimated(study).results["m"].model)


def test_every_model_file_is_offered():
    assert sorted(example.path for example in EXAMPLES) == sorted(FOLDER.glob("*.toml"))


@pytest.mark.parametrize("example", SURVEYS, ids=lambda example: example.path.stem)
def test_every_attribute_has_a_label_and_a_unit(example):
    setup = read_spec(example.path).setup
    assert {"time", "cost"} < set(setup.attribute_names)
    assert all(setup.note(name).label and setup.note(name).unit for name in setup.attribute_names)


def test_the_travel_mode_logit_equals_statsmodels_on_its_own_copy():
    trips = modechoice.load_pandas().data
    terms = pd.get_dummies(trips["mode"], dtype=float).set_axis(["asc_air", "asc_train", "asc_bus", ""], axis=1)
    terms = terms.drop(columns="").assign(b_time=trips["invt"], b_wait=trips["ttme"], b_cost=trips["invc"])
    terms["b_party_air"] = terms["asc_air"] * trips["psize"]
    expected = ConditionalLogit(trips["choice"], terms, groups=trips["individual"]).fit(method="newton")
    assert fitted("travel-mode") == pytest.approx(expected.params.to_dict(), rel=1e-4)


def test_the_commuter_logit_dislikes_time_cost_and_rain():
    values = fitted("commuters")
    assert all(value < 0 for name, value in values.items() if name.startswith("b_"))


def test_swissmetro_ships_without_its_data():
    with pytest.raises(InputError, match=r"swissmetro\.dat"):
        open_model_file(FOLDER / "swissmetro.toml")


def test_swissmetro_gives_biogemes_estimates(shared):
    expected = json.loads((shared / "reference" / "swissmetro-mnl.json").read_text())["parameters"]
    # The reference measures time and cost in hundreds.
    expected = {name: each["estimate"] / (100 if name.startswith("b_") else 1) for name, each in expected.items()}
    assert fitted("swissmetro", shared / "data" / "swissmetro.dat") == pytest.approx(expected, rel=1e-3)
