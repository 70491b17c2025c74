"""Mistakes in a model file, and advice on a fit."""

import numpy as np
import pytest

from core.results import Progress
from core.study.doctor import diagnose
from core.study.opening import open_model_file
from resources.examples import FOLDER
from tests.core import kit
from tests.core.models.families import CLASSES, NEST, NORMAL
from tests.core.study.doctor.kit import only


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"extra": {"a": "+ b_tme * income"}}, "Did you mean b_time?"),
        ({"income": ""}, "both a parameter and a column"),
        ({"b_time": "lower = 1, upper = 0"}, "above its upper"),
        ({"tables": NEST.replace('"c"', '"cc"'), "l": ""}, "Did you mean c?"),
        ({"tables": NEST}, "l, in the nest n, is not a declared parameter"),
        ({"tables": NEST + NEST.replace(".n", ".m"), "l": "", "modes": tuple("abc")}, "sum to 1"),
        ({"tables": NEST.replace('"c"', '"n"'), "l": ""}, "inside themselves"),
        ({"tables": NEST, "l": NORMAL}, "l varies between people"),
        ({"b_time": 'distribution = "truncated_normal"'}, "side"),
        ({"tables": '[model]\ncorrelated = ["b_time"]'}, "b_time can't be correlated"),
        (
            {"tables": '[model]\ncorrelated = ["b_time", "b_cost"]', "b_time": NORMAL, "b_cost": NORMAL}
            | {"corr_b_time_b_cost": "fixed = 0.5"},
            "has no settings",
        ),
        ({"b_time": "by_class = true"}, "there are no classes"),
        ({"extra": dict.fromkeys("abc", "+ e"), "e": f"{NORMAL}, fixed = 0"}, "e_sd can't be estimated"),
        ({"data": 'person = "id"\nweight = "1 + task"', "b_time": NORMAL}, "differs within a person"),
        ({"data": 'weight = "income - 2"'}, "blank or negative"),
        ({"data": 'person = "ID"'}, "Did you mean id?"),
        ({"data": 'person = "task"\ncluster = "id"'}, "identify people by id and task together"),
        (
            {
                "data": 'person = "id"',
                "tables": CLASSES.replace("income", "task"),
                "delta": "",
                "g": "",
                "b_cost": "by_class = true",
            },
            "reads task",
        ),
    ],
)
def test_a_mistaken_specification_is_explained(frame, changes, words):
    assert words in kit.refusal(frame, kit.model_text(**changes))[0].message


def test_misspelt_text_is_named(frame):
    frame["purpose"] = np.array(["work", "école", "shop"])[frame.id % 3]
    text = kit.model_text('keep = \'purpose in ("work", "ecole")\'')
    assert only(kit.refusal(frame, text)) == "purpose is never “ecole”. Did you mean “école”?"
    assert kit.fit(frame, text.replace("ecole", "holiday")).fit.converged


def test_a_misspelt_alternative_is_not_left_to_the_shared_utility(frame):
    long = kit.as_long(frame).replace({"mode": {"b": "train"}})
    text = kit.model_text(long=True, modes=("Trian",), tables='[alternatives."*"]\nutility = "b_time * time"')
    assert "mode is never Trian. Did you mean train?" in kit.refusal(long, text)[0].message


def test_advice_on_few_clusters_and_on_a_marked_cost_with_the_wrong_sign(frame):
    frame = frame.assign(**{f"cost_{mode}": 5 - frame[f"cost_{mode}"] for mode in "abc"}, id=frame.id % 8)
    assert not kit.fit(frame, kit.model_text()).fit.problems  # a name alone marks nothing
    sign, clusters = kit.fit(frame, kit.model_text('person = "id"\nless_is_better = ["time", "cost"]')).fit.problems
    assert "More cost makes a, b and c more attractive" in sign.cause and "b_cost" in sign.cause
    assert "only 8 clusters" in clusters.cause
    assert sign.severity == clusters.severity == "advice"


def test_one_cluster_gives_no_robust_errors(frame):
    model = kit.fit(frame.assign(id=1), kit.model_text('person = "id"'))
    assert np.isnan(model.reported.errors()).all() and (model.reported.errors(robust=False) > 0).all()


def test_an_amount_that_falls_with_its_column_keeps_its_sign(frame):
    text = kit.model_text('less_is_better = "time"') + '\n[variables]\ntime_a = "60 / frequency"'
    assert not kit.fit(frame.assign(frequency=60 / frame.time_a).drop(columns="time_a"), text).fit.problems


def test_leaving_an_attribute_out_of_a_network_leaves_the_logit_that_reads_it_whole():
    study = open_model_file(FOLDER / "travel-mode.toml")
    study = study.with_model("net", study.models["travel-mode"].with_options(family="f_dnn"))
    (refusal,) = (each for each in diagnose(study, "net", Progress()) if each.severity == "error")
    assert refusal.repairs[0].label == "Leave wait out"
    study = study.repaired("net", refusal.repairs[0])
    assert not [each for name in study.models for each in diagnose(study, name, Progress()) if each.severity == "error"]
