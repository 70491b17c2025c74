from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.results import Progress
from core.study.doctor import diagnose, review_data
from core.study.opening import open_model_file
from core.study.predictions import predictions
from tests.core import kit
from tests.core.models.families import CLASSES, DRAWS, NEST, NORMAL


@pytest.fixture
def frame():
    return kit.logit_survey(200)


@pytest.mark.parametrize("which", [0, 1])
def test_a_product_of_parameters_is_found_before_the_fit_and_either_repair_works(frame, which):
    text = kit.model_text(term="k * b_time * time + b_cost * cost", k="")
    (problem,) = diagnose(kit.study_of(frame, text), "m", Progress())
    assert "only the product counts" in problem.cause
    plain = kit.fit(frame, kit.model_text())
    assert repaired(frame, text, which).fit.log_likelihood == pytest.approx(plain.fit.log_likelihood)


@pytest.mark.parametrize("cost", ["boxcox(cost, k)", "cost * income ** k"])
def test_willingness_to_pay_space_passes_with_a_curved_cost(frame, cost):
    assert kit.fit(frame, kit.model_text(term=f"b_cost * ({cost} + b_time * time)", k="")).fit.converged


@pytest.mark.parametrize("unit", ["1", "1e6", "1e-6"])
def test_willingness_to_pay_space_passes_in_any_units(frame, unit):
    text = kit.model_text(term=f"b_cost * (cost + b_time * time * {unit})", b_cost="upper = 0")
    assert not diagnose(kit.study_of(frame, text), "m", Progress())


def repaired(frame, text, which=0):
    """The fit after taking a repair for each error in turn."""
    study = kit.study_of(frame, text)
    for _ in range(9):
        try:
            return kit.estimated(study).results["m"].model
        except kit.InputError as error:
            study = study.repaired("m", error.problems[0].repairs[which])
    raise AssertionError("the repairs did not help")


def only(problems):
    (problem,) = problems
    return problem.message


def test_every_kind_of_bad_row_is_listed_at_once_and_dropped_only_on_request(frame):
    clean = frame.drop(index=[2, 4, 6, 8, 10])
    frame.loc[2, ["choice", "av_c"]] = "c", 0
    frame.loc[4, ["av_a", "av_b", "av_c"]] = 0
    frame.loc[6, "choice"] = "taxi"
    frame.loc[8, "choice"] = None
    frame.loc[10, "cost_a"] = np.nan
    causes = [
        problem.cause
        for problem in kit.refusal(frame, kit.model_text(extra=dict.fromkeys("abc", "+ g * income"), g=""))
    ]
    expected = (
        "row 9, no choice",
        "row 7, the choice belongs to no alternative. choice holds taxi",
        "row 5, no alternative is",
        "row 3, the chosen alternative is not available",
        "cost_a is blank in row 11",
        "g can't be estimated",
    )
    for words, cause in zip(expected, causes, strict=True):
        assert words in cause
    model = repaired(frame, kit.model_text())
    kit.assert_same_fit(model, kit.fit(clean, kit.model_text()))
    assert list(model.fit.left_out.values()) == [1] * 5


def test_long_cases_with_no_or_two_chosen_rows(frame):
    long = kit.as_long(frame)
    long.loc[(long.id == 3) & (long.task == 1), "chosen"] = 0
    long.loc[(long.id == 5) & (long.task == 0), "chosen"] = 1
    none, two = kit.refusal(long, kit.model_text(long=True))
    assert "(id/task 3/1)" in none.cause and "no choice" in none.cause
    assert "(id/task 5/0)" in two.cause and "more than one" in two.cause
    kit.assert_same_fit(repaired(long, kit.model_text(long=True)), kit.fit(frame.drop(index=[7, 10]), kit.model_text()))


@pytest.mark.parametrize("long", [False, True])
def test_a_log_of_zero_is_named_and_its_repair_spares_unavailable_cells(frame, long):
    bad = frame.index[frame.av_c == 1][:3]
    frame.loc[bad, "time_c"] = frame.loc[frame.av_c == 0, "time_c"] = 0
    data, text = (
        kit.as_long(frame) if long else frame,
        kit.model_text(term="b_time * log(time) + b_cost * cost", long=long),
    )
    assert "has no finite value in 3 rows" in only(kit.refusal(data, text))
    assert repaired(data, text, which=1).fit.observations == len(frame) - 3
    kit.assert_same_fit(repaired(data, text), kit.fit(data, text.replace("log(time)", "log(1 + time)")))


def test_a_blank_trait_can_be_filled_with_an_indicator(frame):
    text, median = kit.model_text(extra={"b": "+ g * income"}, g=""), float(f"{frame.income[9:].median():.4g}")
    model = repaired(frame.assign(income=frame.income.where(frame.index > 8)), text, which=1)
    kit.assert_same_fit(model, kit.fit(frame.assign(income=frame.income.where(frame.index > 8, median)), text))
    assert "income_unknown" in model.spec.setup.variables


def test_a_word_among_numbers_is_shown(frame):
    frame["cost_a"] = frame.cost_a.map(repr).where(frame.index != 4, "free")
    assert "cost_a is used as a number, but holds “free” in row 5" in only(kit.refusal(frame, kit.model_text()))


def test_a_code_for_no_answer_is_not_taken_as_an_amount(frame):
    text = kit.model_text(extra={"b": "+ g * income"}, g="")
    coded = frame.assign(income=frame.income.where(frame.index > 3, -99))
    assert "income is -99 in 4 rows" in only(kit.refusal(coded, text))
    kit.assert_same_fit(repaired(coded, text), kit.fit(frame[4:], text))
    assert repaired(coded, text, which=1).fit.observations == len(frame)


def test_availability_coded_one_and_two_is_not_assumed(frame):
    coded = frame.assign(av_c=2 - frame.av_c)
    assert "av_c holds 1 and 2" in kit.refusal(coded, kit.model_text())[0].cause
    kit.assert_same_fit(repaired(coded, kit.model_text()), kit.fit(frame, kit.model_text()))


def test_a_filter_that_meets_a_blank_drops_nothing_silently(frame):
    frame.loc[3, "income"] = np.nan
    text = kit.model_text('keep = "income > 0"')
    assert "a word or a division by 0, in row 4" in only(kit.refusal(frame, text))
    assert [repaired(frame, text, which).fit.observations for which in (0, 1)] == [len(frame) - 1, len(frame)]


def test_a_constant_on_every_alternative(frame):
    text = kit.model_text(extra={"a": "+ asc_a"}, asc_a="")
    assert "The constants asc_b, asc_c and asc_a can't all be estimated" in only(kit.refusal(frame, text))
    assert repaired(frame, text).fit.log_likelihood == pytest.approx(
        kit.fit(frame, kit.model_text()).fit.log_likelihood
    )


def test_collinear_terms_are_named_as_a_whole_set(frame):
    text = kit.model_text(term="b_time * time + b_cost * cost + b_total * (time + cost)", b_total="")
    assert only(kit.refusal(frame, text)).startswith("b_time, b_cost and b_total can't be told apart")


def test_a_shared_trait_is_judged_by_what_is_available_not_by_its_form(frame):
    shared = dict.fromkeys("ab", "+ g * income")
    assert kit.fit(frame, kit.model_text(extra=shared, g="")).fit.converged
    never = frame[frame.choice != "c"].assign(av_c=0)
    assert "g can't be estimated" in only(kit.refusal(never, kit.model_text(extra=shared, g="", asc_c="fixed = 0")))


@pytest.mark.parametrize("kind", [{}, {"tables": NEST, "l": ""}, {"tables": DRAWS, "b_time": NORMAL}])
@pytest.mark.parametrize("people", [200, 20_000])
def test_nobody_without_a_licence_drives(kind, people):
    frame = kit.logit_survey(people)
    frame["licence"] = ((frame.choice == "b") | (frame.id % 9 > 0)) * 1
    message = only(kit.refusal(frame, kit.model_text(extra={"b": "+ g * licence"}, g="", **kind)))
    assert f"In {(frame.licence == 0).sum():,} rows" in message
    assert "b is never chosen, so asc_b and g would grow without limit" in message


def test_a_rare_group_that_always_makes_a_rare_choice():
    frame = kit.logit_survey(2000)
    frame["odd"] = frame.index.isin(frame[frame.choice == "c"].nlargest(2, "time_c").index) * 1
    assert "g would grow without limit" in only(kit.refusal(frame, kit.model_text(extra={"c": "+ g * odd"}, g="")))


def test_complete_separation(frame):
    frame = kit.with_choices(frame, kit.utilities(frame))
    assert "separation" in only(kit.refusal(frame, kit.model_text()))


def test_a_bound_settles_separation(frame):
    frame["licence"] = ((frame.choice == "b") | (frame.id % 9 > 0)) * 1
    model = kit.fit(frame, kit.model_text(extra={"b": "+ g * licence"}, g="upper = 5"))
    assert model.fit.converged and kit.values(model)["g"] == 5 and np.isnan(kit.errors(model)["g"])
    assert "g ended on its bound" in only(model.fit.problems)


def test_an_alternative_with_a_constant_that_nobody_chose(frame):
    frame = frame[frame.choice != "c"]
    assert "Nobody chose c, so asc_c would grow" in only(kit.refusal(frame, kit.model_text()))
    expected = kit.fit(frame, kit.model_text(modes=("a", "b"))).fit.log_likelihood
    assert repaired(frame, kit.model_text()).fit.log_likelihood == pytest.approx(expected)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"tables": NEST.replace('"b"', '"a", "b"'), "l": ""}, "b_time, b_cost and l"),
        (
            {"tables": CLASSES + 'membership = "g2"', "delta": "", "g": "", "g2": "", "b_cost": "by_class = true"},
            "delta and g2",
        ),
    ],
)
def test_a_flat_likelihood_names_its_direction_and_shows_no_errors(changes, named):
    frame, random = kit.attributes(400, 6)
    frame = kit.with_choices(
        frame, kit.utilities(frame, b_cost=frame.id % 2 * -2) + random.gumbel(size=(3, len(frame)))
    )
    model = kit.fit(frame, kit.model_text('person = "id"', **changes))
    assert not model.fit.converged
    assert named in only(model.fit.problems)
    assert np.isnan(model.reported.errors()).all() and np.isnan(model.reported.errors(robust=False)).all()


def test_a_product_of_two_free_parameters(frame):
    message = only(kit.refusal(frame, kit.model_text(term="b_time * time + b_cost * k * cost", k="start = 1")))
    assert "b_cost and k can't be told apart" in message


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


def test_advice_on_few_clusters_and_on_a_marked_cost_with_the_wrong_sign(frame):
    frame = frame.assign(**{f"cost_{mode}": 5 - frame[f"cost_{mode}"] for mode in "abc"}, id=frame.id % 8)
    assert not kit.fit(frame, kit.model_text()).fit.problems  # a name alone marks nothing
    sign, clusters = kit.fit(frame, kit.model_text('person = "id"\nless_is_better = ["time", "cost"]')).fit.problems
    assert "More cost makes a, b and c more attractive" in sign.cause and "b_cost" in sign.cause
    assert "only 8 clusters" in clusters.cause
    assert sign.severity == clusters.severity == "advice"


def test_an_amount_that_falls_with_its_column_keeps_its_sign(frame):
    text = kit.model_text('less_is_better = "time"') + '\n[variables]\ntime_a = "60 / frequency"'
    assert not kit.fit(frame.assign(frequency=60 / frame.time_a).drop(columns="time_a"), text).fit.problems


def test_a_word_among_numbers_can_be_left_out(frame):
    study = kit.study_of(frame.assign(time_a=["refused", *map(str, frame.time_a[1:])]), kit.model_text())
    (problem,) = diagnose(study, "m", Progress())
    fixed = study.repaired("m", problem.repairs[0])
    assert not diagnose(fixed, "m", Progress()) and len(fixed.choices()) == len(frame) - 1


def test_swissmetros_pass_price_is_spotted_and_zeroed(shared):
    study = open_model_file(shared / "reference" / "swissmetro-mnl.toml")
    (name,) = study.models
    assert not diagnose(study, name, Progress())
    model = study.models[name]
    study = study.with_model(
        "m", model.but(utilities={k: u.replace(" * (GA == 0)", "") for k, u in model.utilities.items()})
    )
    (problem,) = diagnose(study, "m", Progress())
    assert "Where GA is 1, TRAIN_CO and SM_CO" in problem.cause
    study = kit.estimated(study.repaired("m", problem.repairs[0]))
    assert study.results["m"].model.fit.log_likelihood == pytest.approx(-5331.252, abs=1e-3)
    assert not diagnose(study, "m", Progress())


def test_mtcs_total_time_is_linked_to_its_parts(shared):
    study = open_model_file(shared / "reference" / "mtc-mnl.toml").renamed("mtc-mnl", "m")
    (problem,) = diagnose(study, "m", Progress())
    assert "tottime is the sum of ivtt and ovtt" in problem.cause
    plain, linked = (
        kit.estimated(each).results["m"].model for each in (study, study.repaired("m", problem.repairs[0]))
    )
    kit.assert_same_fit(plain, linked)
    trips = study.survey.frame
    cut = trips.ovtt / 2 * (trips.altnum == 4)
    expected = predictions(plain, kit.survey_of(trips.assign(tottime=trips.tottime - cut)))[0]
    pd.testing.assert_frame_equal(predictions(linked, kit.survey_of(trips.assign(ovtt=trips.ovtt - cut)))[0], expected)


def test_a_linked_attribute_leaves_no_input_that_does_nothing(shared):
    study = open_model_file(shared / "reference" / "mtc-mnl.toml").renamed("mtc-mnl", "m")
    alternatives = {
        name: each.but(attributes={"tottime": "tottime"}) for name, each in study.setup.alternatives.items()
    }
    study = study.with_setup(study.setup.but(alternatives=alternatives))
    (problem,) = diagnose(study, "m", Progress())
    linked = kit.estimated(study.repaired("m", problem.repairs[0]))
    model = linked.results["m"].model
    kit.assert_same_fit(kit.estimated(study).results["m"].model, model)
    times = [each.keys() & {"ivtt", "ovtt", "tottime", "altnum"} for each in model.inputs(linked.choices())]
    assert times == [{"ivtt", "ovtt"}] * 5 + [{"tottime"}]
    assert not diagnose(linked, "m", Progress())


def test_a_total_in_wide_data_is_spotted_before_there_is_a_model(frame):
    frame = frame.assign(ride=(frame.time_b * 0.7).round(2), wait=(frame.time_b * 0.3 + frame.task).round(2))
    study = kit.study_of(frame.assign(time_b=frame.ride + frame.wait), kit.model_text())
    assert "time_b is the sum of ride and wait" in only(review_data(study, Progress()))


def test_a_wide_bound_does_not_hide_separation(frame):
    frame["licence"] = ((frame.choice == "b") | (frame.id % 9 > 0)) * 1
    assert "separation" in only(kit.refusal(frame, kit.model_text(extra={"b": "+ g * licence"}, g="upper = 100")))


def test_one_cluster_gives_no_robust_errors(frame):
    model = kit.fit(frame.assign(id=1), kit.model_text('person = "id"'))
    assert np.isnan(model.reported.errors()).all() and (model.reported.errors(robust=False) > 0).all()


def test_misspelt_text_is_named(frame):
    frame["purpose"] = np.array(["work", "école", "shop"])[frame.id % 3]
    text = kit.model_text('keep = \'purpose in ("work", "ecole")\'')
    assert only(kit.refusal(frame, text)) == "purpose is never “ecole”. Did you mean “école”?"
    assert kit.fit(frame, text.replace("ecole", "holiday")).fit.converged


def test_a_misspelt_alternative_is_not_left_to_the_shared_utility(frame):
    long = kit.as_long(frame).replace({"mode": {"b": "train"}})
    text = kit.model_text(long=True, modes=("Trian",), tables='[alternatives."*"]\nutility = "b_time * time"')
    assert "mode is never Trian. Did you mean train?" in kit.refusal(long, text)[0].message


def test_a_person_who_changes_within_a_situation(frame):
    text = kit.model_text('person = "time"', long=True)
    assert "time differs between the rows of one situation" in only(kit.refusal(kit.as_long(frame), text))


def test_codes_pass_where_the_formula_guards_them_and_stop_a_prediction_where_not(frame):
    coded = frame.assign(income=frame.income.where(frame.index > 3, -99))
    assert kit.fit(coded, kit.model_text(extra={"b": "+ g * max(income, 0)"}, g="")).fit.converged
    with pytest.raises(kit.InputError, match="income is -99 in 4 rows"):
        predictions(kit.fit(frame, kit.model_text(extra={"b": "+ g * income"}, g="")), kit.survey_of(coded))


def test_leaving_an_attribute_out_of_a_network_leaves_the_logit_that_reads_it_whole():
    study = open_model_file(Path(__file__).parents[3] / "resources/examples/travel-mode.toml")
    study = study.with_model("net", study.models["travel-mode"].with_options(family="f_dnn"))
    (refusal,) = (each for each in diagnose(study, "net", Progress()) if each.severity == "error")
    assert refusal.repairs[0].label == "Leave wait out"
    study = study.repaired("net", refusal.repairs[0])
    assert not [each for name in study.models for each in diagnose(study, name, Progress()) if each.severity == "error"]
