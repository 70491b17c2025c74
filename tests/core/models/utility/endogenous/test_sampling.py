"""Social influence in a sample of each group, against the whole populations that were simulated."""

import functools

import numpy as np
import pytest

from core.analyses import BY_NAME
from core.data.prepare import for_prediction
from core.project import open_project, save_project
from core.results import InputError, Progress
from core.spec.file import parse_spec, spec_text
from core.study.doctor import diagnose
from core.study.scenarios.future import future_of
from tests.core import endogenous, kit
from tests.core.endogenous import PERSON, influence_text, sample_of, zoned
from tests.core.models.families import DRAWS, NEST, NORMAL
from tests.core.project.sample import SAVED

TRUTH = kit.TRUTH | {"b_influence": 1.5}
SMALL, PANEL = sample_of(zoned(40, 30), 8), sample_of(zoned(40, 20, tasks=3, seed=1), 5)
SCENARIOS = """[forecast.scenarios.same]
changes = [{ action = "add", attribute = "cost", value = 0 }]
[forecast.scenarios.dearer]
changes = [{ action = "add", attribute = "cost", alternatives = "a", value = 1 }]
"""
sampled = functools.partial(influence_text, surveyed=0.2)


@pytest.fixture(scope="module")
def everyone():
    return zoned(1000, 50, within=0.6)


@pytest.fixture(scope="module")
def study(everyone):
    return kit.fitted(sample_of(everyone, 10), sampled(tables=SCENARIOS))


def after(study, scenario):
    future = future_of(study, "m", study.setup.forecast.scenarios[scenario], scenario, Progress())
    return future.after.probabilities(Progress())


def test_a_sample_shows_the_whole_influence(everyone, study):
    model, as_whole = study.results["m"].model, kit.fit(sample_of(everyone, 10), influence_text())
    assert kit.values(as_whole)["b_influence"] < 1.5 - 6 * kit.errors(as_whole)["b_influence"]
    kit.assert_recovers(model, TRUTH)
    assert kit.errors(model)["b_influence"] < 0.12 and not model.fit.problems


def test_so_does_one_with_weights_and_very_unequal_numbers(everyone):
    random = np.random.default_rng(0)
    frame = sample_of(everyone, random.integers(1, 40, 1000)).assign(w=lambda each: 1 + 2 * each.av_c)
    frame = frame[random.random(len(frame)) < 1 / frame.w]
    model = kit.fit(frame, sampled('weight = "w"'))
    kit.assert_recovers(model, TRUTH)
    assert kit.errors(model)["b_influence"] < 0.15


def test_it_finds_no_influence_where_groups_only_share_a_shock():
    model = kit.fit(sample_of(zoned(1500, 20, strength=0, shock=0.5, within=0.6), 10), sampled())
    assert abs(kit.values(model)["b_influence"]) < 2.5 * kit.errors(model)["b_influence"] < 0.6


def test_it_owns_that_an_influence_with_several_equilibria_is_understated():
    model = kit.fit(sample_of(zoned(60, 30, strength=3), 10), sampled())
    assert model.fit.converged and "still understated" in model.fit.problems[-1].cause


def test_the_multiplier_and_a_scenario_are_those_of_the_population(everyone, study):
    finding = BY_NAME["influence"].run(study, "m", None, Progress())
    _, _, _, low, high = next(row for row in finding.tables["multipliers"].rows if row[0] == "a")
    assert low < endogenous.multiplier(everyone) < high < 1.3 * low
    assert "hold 20% of each group" in finding.summary

    def share(frame):
        scores = kit.utilities(frame)
        return endogenous.logit(frame, scores + 1.5 * endogenous.equilibrium(frame, scores, 1.5))[0].mean()

    change = share(everyone.assign(cost_a=everyone.cost_a + 1)) - share(everyone)
    assert (after(study, "dearer") - after(study, "same"))[0].mean() == pytest.approx(change, rel=0.06)  # 3 s.d.


def test_a_newcomer_expects_something_nearer_the_truth_than_the_samples_mean(everyone, study):
    model, firsts = study.results["m"].model, everyone[::50].assign(time_a=9)
    true = endogenous.equilibrium(everyone, kit.utilities(everyone), 1.5)[:, ::50]
    expected = model.added(for_prediction(kit.survey_of(firsts), study.setup, model.codes))
    mean = model.probabilities(study.choices()).reshape(3, 1000, 10).mean(axis=2)
    assert np.std(expected - true) < 0.85 * np.std(mean - true)


def test_a_newcomer_to_a_small_sample_expects_what_its_members_do_whatever_their_weights():
    frame = sample_of(SMALL, 3).assign(w=lambda each: 1 + 20 * (each["id"] % 3 == 0))
    study = kit.fitted(frame, influence_text(f'{PERSON}\nweight = "w"', surveyed=0.001))
    model, new = study.results["m"].model, kit.survey_of(frame.assign(id=-1 - frame["id"]))
    expected = model.added(for_prediction(new, study.setup, model.codes))
    np.testing.assert_allclose(expected, model.added(study.choices()), atol=2e-3)


@pytest.mark.parametrize(
    ("frame", "text"),
    [
        (SMALL, sampled(tables=SCENARIOS)),
        (SMALL.assign(n=1 + SMALL["id"] % 3), sampled('weight = "n"\nweight_kind = "count"', SCENARIOS)),
        (kit.as_long(PANEL), sampled(PERSON, SCENARIOS, long=True)),
        (PANEL, sampled(PERSON, SCENARIOS + "[calibration]\na = 0.5")),
        (PANEL, sampled(PERSON, SCENARIOS + NEST, l="")),
        (PANEL, sampled(PERSON, SCENARIOS + DRAWS, b_time=NORMAL)),
    ],
    ids=["plain", "counts", "long", "calibrated", "nested", "mixed"],
)
def test_a_saved_fit_is_the_equilibrium_of_a_scenario_that_changes_nothing(frame, text, tmp_path):
    study = kit.fitted(frame, text)
    save_project(study, tmp_path / "saved.whichway")
    model, again = study.results["m"].model, open_project(tmp_path / "saved.whichway")
    assert model.fit.converged and again.is_current("m")
    np.testing.assert_allclose(after(again, "same"), model.probabilities(study.choices()), atol=1e-7)


def test_layout_order_units_and_the_scale_of_weights_change_nothing():
    frame = PANEL.assign(w=1.0 + PANEL["id"] % 3)
    other = kit.as_long(frame.assign(w=frame.w * 70)).sample(frac=1, random_state=0)
    other = other.assign(cost=other.cost * 1e4)
    text = sampled(f'{PERSON}\nweight = "w"', term="b_time * time + b_cost * cost / 10000", long=True)
    kit.assert_same_fit(kit.fit(frame, sampled(f'{PERSON}\nweight = "w"')), kit.fit(other, text), 1e-5)


def test_counts_give_what_repeated_rows_do():
    frame = SMALL.assign(n=1 + SMALL["id"] % 4)
    counted = kit.fit(frame, sampled('weight = "n"\nweight_kind = "count"'))
    kit.assert_same_fit(counted, kit.fit(frame.loc[frame.index.repeat(frame.n)], sampled()), 1e-5)


def test_nearly_everyone_gives_nearly_what_everyone_does():
    whole, nearly = (kit.values(kit.fit(SMALL, influence_text(surveyed=each))) for each in (1, 0.9999))
    assert nearly == pytest.approx(whole, abs=1e-3) and nearly != whole


def test_someone_alone_in_the_sample_has_peers_and_someone_in_no_group_has_none():
    study = kit.fitted(SMALL.assign(zone=[99, np.nan, np.nan, *SMALL.zone[3:]]), sampled())
    model = study.results["m"].model
    assert model.added(study.choices())[:, :3].sum(axis=0) == pytest.approx([1, 0, 0], abs=0.02)
    assert "nobody else" not in " ".join(problem.cause for problem in model.fit.problems)


def test_where_people_are_all_alike_a_sample_is_as_good_as_everyone():
    frame, bare = sample_of(SMALL, 7).assign(av_c=1), {"term": "0", "b_time": None, "b_cost": None}
    sample, whole = (kit.values(kit.fit(frame, text(**bare))) for text in (sampled, influence_text))
    assert sample == pytest.approx(whole, abs=1e-5)


def test_choices_that_are_certain_are_no_optimum_here_either():
    frame = SMALL.assign(choice=np.where(SMALL.time_a < SMALL.time_b, "a", "b"), av_c=0)
    assert "b_time" in kit.refusal(frame, sampled(asc_c="fixed = 0"))[0].message


@pytest.mark.parametrize(
    ("size", "people", "share", "said"),
    [(40, 8, 0.05, "a small sample"), (3, 3, 1, "households"), (8, 8, 1, "did fit clearly better")],
)
def test_a_share_that_is_not_given_is_guessed_and_the_guess_is_told(size, people, share, said):
    frame = sample_of(zoned(300, size), people)
    model = kit.fit(frame, influence_text(surveyed="auto"))
    kit.assert_same_fit(model, kit.fit(frame, influence_text(surveyed=share)))
    assert any(each.severity == "advice" and said in each.cause for each in model.fit.problems)


def test_an_open_question_stops_the_fit_and_either_answer_settles_it():
    study = kit.study_of(SMALL, influence_text(surveyed="ask"))
    (question,) = kit.refusal(SMALL, influence_text(surveyed="ask"))
    answered = [study.repaired("m", repair) for repair in question.repairs]
    assert [each.models["m"].influence.surveyed for each in answered] == [0.05, 1]
    assert not any(diagnose(each, "m", Progress()) for each in answered)


def test_a_project_from_before_the_question_has_whole_groups():
    study = open_project(SAVED / "families-2.whichway")
    model, data = study.results["influence"].model, study.choices()
    assert parse_spec(spec_text(model.spec)).model.influence.surveyed == model.surveyed == 1
    np.testing.assert_allclose(model.in_equilibrium(data, data).added(data), model.added(data), atol=1e-8)


def test_a_model_file_that_does_not_say_is_not_taken_to_hold_whole_groups():
    assert parse_spec(influence_text(surveyed=None)).model.influence.surveyed == "auto"


@pytest.mark.parametrize("surveyed", [1, 0.2, "auto", "ask"])
def test_a_model_file_keeps_the_answer(surveyed):
    assert parse_spec(spec_text(parse_spec(influence_text(surveyed=surveyed)))).model.influence.surveyed == surveyed


@pytest.mark.parametrize(
    ("surveyed", "remedy"), [(20, "less than or equal to 1"), (-1, "than 0"), ("half", "a number")]
)
def test_a_share_must_be_one(surveyed, remedy):
    with pytest.raises(InputError) as caught:
        parse_spec(influence_text(surveyed=surveyed))
    (problem,) = caught.value.problems
    assert problem.cause.startswith("influence.surveyed can't be") and remedy in problem.remedy
