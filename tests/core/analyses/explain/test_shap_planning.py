"""When SHAP values are sampled, and with how many rows."""

from dataclasses import replace

import numpy as np
import pytest

from core.analyses.explain.focus import inputs_of
from core.analyses.explain.shap.exhaustive import Corners, Kernel
from core.analyses.explain.shap.game import Game
from core.analyses.explain.shap.planning import Request, planned
from core.analyses.explain.shap.sampled import SampledOrders
from core.analyses.explain.shap.separable import Separable
from core.analyses.explain.shap.values import attribute
from core.results import Cancelled, InputError, Progress
from tests.core import kit
from tests.core.analyses.explain.kit import TRAITS, assert_adds_up, assert_matches_shap, exact_route, fitted, frame_of
from tests.core.analyses.kit import run


def test_a_slow_model_gives_up_background_rows_before_explained_ones(survey, monkeypatch):
    study = fitted(survey)
    route = exact_route(study)
    monkeypatch.setattr("core.analyses.explain.shap.planning._BUDGET", route.work * 200 * 30.1)
    whole = run("shap", study)
    assert "all 200 situations" in whole.method and "of 30 training rows" in whole.method
    assert "of 30 training rows" in run("shap_row", study).method
    assert "a random 180 of" in run("shap", study, background=100).method


@pytest.fixture(scope="module")
def attention():
    """Wide enough to be slow."""
    tables = '[model]\nfamily = "attention"\n[learning]\nepochs = 8\nmembers = 2\nwidth = 16'
    return fitted(kit.logit_survey(300), TRAITS, tables=tables)


def test_a_slow_network_is_sampled_within_the_error_that_it_states(attention):
    sampled, exact = run("shap", attention, rows=12), run("shap", attention, rows=12, background=40)
    assert sampled.method.startswith("Sampled") and exact.method.startswith("Exact")
    values, truth = frame_of(sampled, "values"), frame_of(exact, "values")
    assert f"standard error is {values.std_err.mean():.2g} on average" in sampled.method and "std_err" not in truth
    error = np.linalg.norm(values.value - truth.value)
    assert error == pytest.approx(np.linalg.norm(values.std_err), rel=0.4) and error < 0.03 * np.linalg.norm(
        truth.value
    )
    assert_adds_up(sampled)


def test_a_sampled_waterfall_agrees_with_its_dot(attention):
    values = frame_of(run("shap", attention, rows=12), "values").query("alternative == 'b'")
    own, row = values.tail(8), int(values.row.max())
    waterfall = frame_of(run("shap_row", attention, row=row, alternative="b"), "contributions").set_index("variable")
    assert waterfall.loc[own.variable, ["value", "std_err"]].to_numpy() == pytest.approx(own.iloc[:, 3:].to_numpy())


@pytest.mark.parametrize("analysis", ["shap", "shap_dependence", "shap_row", "theory"])
def test_either_kind_of_value_can_be_asked_for(attention, logit, analysis):
    few = {} if analysis == "shap_row" else {"rows": 2}
    for study, usual, other in ((attention, "Sampled", "Exact"), (logit, "Exact", "Sampled")):
        assert run(analysis, study, **few).method.startswith(usual)
        assert run(analysis, study, precision=other.lower(), **few).method.startswith(other)


def test_a_quick_model_stays_exact_though_sampling_would_be_quicker(survey):
    tables = '[variables]\nburden = "time_a / income"\n[model]\nfamily = "tree"'
    study = fitted(survey, 'traits = ["burden", "female"]', tables=tables)
    assert isinstance(planned(study.choice_model("m"), inputs_of(study, "m"), Request(), Progress())[0], Kernel)


@pytest.mark.parametrize("traits, route", [('"income", "female"', Corners), ('"income", "female", "w"', SampledOrders)])
def test_mixtures_from_corners_are_quick_enough_for_eight_inputs(survey, traits, route):
    study = fitted(survey, f"traits = [{traits}]", tables='[model]\nfamily = "f_dnn"\n[learning]\nepochs = 1')
    assert type(planned(study.choice_model("m"), inputs_of(study, "m"), Request(), Progress())[0]) is route


def test_a_tiny_survey_makes_up_for_its_background_with_more_orders(survey):
    study = fitted(survey[:16], b_time="fixed = -1", b_cost="fixed = -1")
    route, background, _ = planned(
        study.choice_model("m"), inputs_of(study, "m"), Request(precision="sampled"), Progress()
    )
    assert route.rounds * len(background.weights) == 128


def test_exact_values_of_too_many_inputs_are_refused():
    modes = tuple("abdefghij")
    with pytest.raises(InputError, match="these 18 have too many"):
        run("shap", fitted(kit.logit_survey(100, modes=modes), modes=modes), precision="exact")


def test_so_are_those_of_fewer_that_all_interact(survey):
    traits = {f"t{number}": survey.id % (3 + number) for number in range(10)}
    tables = '[model]\nfamily = "asu_dnn"\n[learning]\nepochs = 1\nmembers = 1'
    with pytest.raises(InputError, match="these 16 have too many"):
        run("shap_row", fitted(survey.assign(**traits), f"traits = {list(traits)}", tables=tables), precision="exact")


def test_one_row_against_a_large_background_shows_its_progress(logit):
    """Exact values add up over the background, however it is cut."""
    steps, whole = [], exact_route(logit)
    route = Separable(replace(whole.game, progress=Progress(steps.append)), whole.game.separation)
    route.work, background = 1e9, whole.game.inputs.background(200)
    found, expected = (attribute(each, logit.choices().take(slice(1)), background) for each in (route, whole))
    assert [step.fraction for step in steps] == pytest.approx(np.arange(200) / 200)
    assert found.sums == pytest.approx(expected.sums, abs=1e-14)


def test_a_slow_model_hears_cancel_between_small_predictions(survey, monkeypatch):
    study = fitted(survey, tables='[model]\nfamily = "probit"\ndraws = 16')
    model, progress, sizes = study.choice_model("m"), Progress(), []
    route = Kernel(Game(model, inputs_of(study, "m"), False, progress))

    def predict(_, data):
        progress.cancel()
        sizes.append(data.available.size)
        return data.available / 3

    monkeypatch.setattr(type(model), "probabilities", predict)
    with pytest.raises(Cancelled):
        attribute(route, study.choices(), route.game.inputs.background(200))
    assert len(sizes) == 1 and sizes[0] * model.effort < 3.4e7


def test_a_random_parameter_inside_a_function_counts_as_slow(survey):
    """Its formula is worked out for every cell and draw."""
    settings = {"tables": "[model]\ndraws = 16", "p": 'distribution = "normal", fixed = 1', "p_sd": "fixed = 0.2"}
    plain, tangled = (
        fitted(survey, term=f"b_time * time {op} p + b_cost * cost", **settings).choice_model("m") for op in ("*", "**")
    )
    assert tangled.effort > 10 * plain.effort


def test_a_wide_lognormal_keeps_its_extreme_draws_to_a_few_batches(survey):
    """One in 50 is over e⁶, so in any order half the batches of 32 would have to take the slow way."""
    settings = {"b_time": 'distribution = "negative_lognormal", fixed = 0', "b_time_sd": "fixed = 2.9"}
    study = fitted(survey, tables="[model]\ndraws = 16", **settings)
    (link,) = exact_route(study).game.separation.links
    assert (np.abs(link.basis[link.rules[-2] :]).max(axis=(1, 2)) > np.exp(6)).sum() == 1
    assert_matches_shap(study)


def test_a_step_that_changes_nothing_is_not_predicted(logit, monkeypatch):
    game, counts, outputs = replace(exact_route(logit).game), [], Game.outputs
    vars(game)["adds_up"] = False
    monkeypatch.setattr(Game, "outputs", lambda *given: counts.append(len(given[-1])) or outputs(*given))
    lacking = logit.choices().take(np.flatnonzero(~logit.choices().available[2])[:1])
    attribute(SampledOrders(game, 2), lacking, game.inputs.background(1))
    assert counts == [1 + 2 * 2 * 4]  # the start, and then in two rounds and both ways each of the inputs that it has
