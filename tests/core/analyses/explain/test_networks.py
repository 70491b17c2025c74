from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core.analyses.explain.focus import inputs_of
from core.analyses.explain.networks.values import Tracer, spread
from core.results import InputError, Progress
from core.spec.families import FAMILIES
from tests.core import kit
from tests.core.analyses.kit import run

NETWORKS = [name for name, each in FAMILIES.items() if each.learned and each.smooth]
DATA = 'person = "id"\ntraits = ["income", "job", "per_income"]\nweight = "w"'


@cache
def study_of(family, long=False, placeholder=0):
    frame = kit.logit_survey(100, 2)
    frame = frame.assign(
        job=np.array(["none", "part", "full"])[frame.id % 3], w=1 + frame.id % 2, size=1 + frame.id % 5
    )
    frame.loc[frame.av_c == 0, ["time_c", "cost_c"]] = placeholder
    learning = f'[model]\nfamily = "{family}"\n[learning]\nepochs = 6\nmembers = 2\nwidth = 8'
    text = kit.model_text(DATA, tables=f'[variables]\nper_income = "income / size"\n{learning}', long=long)
    if long:
        frame, text = (
            kit.as_long(frame),
            text.replace("utility =", 'attributes = { t = "time", c = "cost" }\nutility ='),
        )
    return kit.fitted(frame, text)


def traced(study, method, steps=1):
    model, inputs = study.results["m"].model, inputs_of(study, "m")
    rows, background = study.choices().take(slice(12)), inputs.background(3)
    *_, values = Tracer(model, inputs, 1, method, steps).growing(rows, background, Progress())
    return model, inputs, rows, background, values


def layers(model, data):
    members = model.member_probabilities(data)[:, 1] if model.spec.model.settings.members > 1 else []
    return np.array([model.probabilities(data)[1], *members])


@pytest.mark.parametrize(("method", "steps", "within"), [("deeplift", 1, 1e-8), ("integrated_gradients", 8, 1e-6)])
@pytest.mark.parametrize(("family", "long"), [*((each, False) for each in NETWORKS), ("asu_dnn", True)])
def test_baseline_plus_attributions_is_the_prediction_of_every_member(family, long, method, steps, within):
    model, inputs, rows, background, values = traced(study_of(family, long), method, steps)
    baselines = [layers(model, inputs.build(rows, np.tile(each[:, None], len(rows)))) for each in background.values.T]
    change = layers(model, rows) - np.average(baselines, axis=0, weights=background.weights)
    assert np.abs(change).max() > 0.02
    assert values.sum(axis=1) == pytest.approx(change, abs=within)


@pytest.mark.parametrize("family", NETWORKS)
def test_saliency_is_the_finite_difference_in_the_users_own_column(family):
    model, inputs, rows, _, values = traced(study_of(family), "saliency")
    for number, source in enumerate(inputs):
        if not source.categorical:
            step = 1e-7 * spread(inputs, number)
            up, down = (rows.with_column(source.column, source.values(rows) + each) for each in (step, -step))
            assert values[:, number] == pytest.approx((layers(model, up) - layers(model, down)) / 2e-7, abs=1e-6)


@pytest.mark.parametrize("method", ["integrated_gradients", "deeplift"])
def test_a_calibrated_network_is_traced_with_its_constants(method):
    study = study_of("asu_dnn")
    result = study.results["m"]
    shifted = result.model.restated(result.model.spec, offsets={"b": 2.0, "c": -1.0})
    assert "within 0.00 percentage" in run(method, study.with_result("m", replace(result, model=shifted))).method


def test_each_input_gets_its_own_integral():
    """With the standard transform the network's path is straight in an attribute too, so it can be summed outside."""
    text = kit.model_text(tables='[model]\nfamily = "f_dnn"\n[learning]\nepochs = 6\ntransform = "standard"\nwidth = 8')
    model, inputs, rows, background, values = traced(
        kit.fitted(kit.logit_survey(100, 2), text), "integrated_gradients", 32
    )
    end, expected = inputs.values(rows), np.zeros(values.shape[1:])
    copies, along = np.tile(np.arange(len(rows)), 200), np.repeat((np.arange(200) + 0.5) / 200, len(rows))
    for start, weight in zip(background.values.T, background.weights, strict=True):
        change = end - start[:, None]
        path = start[:, None] + along * change[:, copies]
        for number, step in enumerate(1e-6 * np.eye(len(inputs))[..., None]):
            up, down = (model.probabilities(inputs.build(rows, path + each, copies))[1] for each in (step, -step))
            expected[number] += weight * change[number] * ((up - down) / 2e-6).reshape(200, -1).mean(axis=0)
    assert values[0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("method", ["integrated_gradients", "deeplift", "saliency"])
def test_inputs_are_source_columns_and_placeholders_play_no_part(method):
    row = int(np.flatnonzero(~study_of("f_dnn").choices().available[2])[0]) + 1
    one, other = (run(method, study_of("f_dnn", False, each), row=row).tables["attributions"] for each in (0, 999))
    values = {each["variable"]: each["value"] for each in one.records()}
    assert {"income", "size", "job"} == {name for name in values if not name.startswith(("time", "cost"))}
    assert values["time_c"] == 0 != values["job"]
    assert one.rows == other.rows


def test_attention_adds_up_to_one_and_ignores_what_is_not_on_offer():
    study = study_of("attention")
    weights = np.reshape([each["value"] for each in run("attention", study).tables["map"].records()], (3, 3))
    assert weights[2].sum() == pytest.approx(1)  # where the third is offered, all are
    assert weights[0].sum() > 1.01  # the third is not marked down for being absent
    row = int(np.flatnonzero(~study.choices().available[2])[0]) + 1
    assert sum(each["value"] for each in run("attention", study, row=row).tables["map"].records()) == pytest.approx(2)


def test_activation_maps_follow_from_finite_differences_on_the_last_filters():
    from core.models.learned.networks import gradients, maps

    study = study_of("cnn")
    model, data = study.results["m"].model, study.choices()
    model, offsets = model.restated(model.spec, offsets={"b": 2.0}), np.array([0, 2.0, 0])[:, None, None]
    features = model.encoder().features(data.take(np.flatnonzero(data.available.all(axis=0))[:5]))
    network = gradients.network_of(model)
    batch = network.batch(features)
    filters, cam, evidence = network.maps(batch), 0, 0
    for channel in range(filters.shape[-1]):
        nudged = filters.clone()
        nudged[..., channel] += 1e-7
        before, after = (network.judged(batch, each) + filters.new_tensor(offsets) for each in (filters, nudged))
        cam += (after - before)[:, None] / 1e-7 * filters[..., channel]
        evidence += (after.log_softmax(0) - before.log_softmax(0))[:, None] / 3e-7 * filters[..., channel]
    assert maps.cam(network, features) == pytest.approx(cam.numpy(), abs=1e-6)
    assert maps.grad_cam(network, features) == pytest.approx(evidence.relu().numpy(), abs=1e-6)
    assert all(len(run(name, study).tables["map"].rows) == 9 for name in ("cam", "grad_cam"))


def test_a_method_that_cannot_apply_says_why():
    logit = kit.fitted(kit.logit_survey(100, 2), kit.model_text())
    for study, name, reason in ((logit, "deeplift", "neural network"), (study_of("f_dnn"), "cam", "convolutions")):
        with pytest.raises(InputError, match=reason):
            run(name, study)


@pytest.mark.parametrize("cost", ["cost", "cost / income"])
def test_of_many_zones_the_few_that_are_traced_add_up(cost):
    modes = ("c", *(f"z{number}" for number in range(23)))
    tables = '[model]\nfamily = "asu_dnn"\n[learning]\nepochs = 6\nwidth = 4\nmembers = 2\n[alternatives."*"]\n'
    tables += f'attributes = {{ time = "time", cost = "{cost}" }}'
    text = kit.model_text('traits = ["income"]', tables=tables, modes=(), long=True, b_time=None, b_cost=None)
    study = kit.fitted(kit.as_long(kit.logit_survey(60, modes=modes), modes), text)
    model, inputs, rows, background, values = traced(study, "deeplift")
    baselines = [layers(model, inputs.build(rows, np.tile(each[:, None], len(rows)))) for each in background.values.T]
    change = layers(model, rows) - np.average(baselines, axis=0, weights=background.weights)
    assert not inputs.complete and values.sum(axis=1) == pytest.approx(change, abs=1e-8)
