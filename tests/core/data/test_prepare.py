import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.prepare import prepared
from core.data.survey import Survey
from core.results import InputError
from core.results.problem import Problems
from tests.core import kit


def choices(frame, text):
    return kit.study_of(frame, text).choices()


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.integers(2, 9), st.integers(1, 3), st.integers(0, 999), st.sampled_from(["ab", "abc", "abcd"]))
def test_wide_and_long_give_the_same_choice_data(people, tasks, seed, modes):
    frame = kit.logit_survey(people, tasks, seed, tuple(modes))
    wide = choices(frame, kit.model_text('person = "id"', modes=modes))
    long = kit.as_long(frame, modes).sample(frac=1, random_state=seed)
    long = choices(long, kit.model_text('person = "id"', modes=modes, long=True))
    for name in ("available", "chosen", "person"):
        np.testing.assert_array_equal(getattr(wide, name), getattr(long, name))
    np.testing.assert_array_equal(wide.columns["income"], long.columns["income"])
    times = np.array([wide.columns[f"time_{mode}"] for mode in modes])
    np.testing.assert_array_equal(np.where(wide.available, times, np.nan), long.columns["time"])


@pytest.mark.parametrize(
    "marks",
    [
        lambda long: long.chosen.replace(0, np.nan),
        lambda long: long.chosen.map({1: "x"}),
        lambda long: long.chosen.map({1: "Yes", 0: "no"}),
        lambda long: long["mode"].where(long.chosen == 1).groupby([long.id, long.task]).transform("first"),
    ],
)
def test_the_ways_that_people_mark_a_chosen_row(marks):
    long, text = kit.as_long(kit.logit_survey(20)), kit.model_text(long=True)
    np.testing.assert_array_equal(choices(long.assign(chosen=marks(long)), text).chosen, choices(long, text).chosen)


def test_long_rows_in_a_fixed_order_need_no_column_for_the_alternative():
    frame = kit.logit_survey(20)
    text = '[data]\nsituation = ["id", "task"]\nchoice = "chosen"\n[alternatives."*"]\nutility = "0"'
    data = choices(kit.as_long(frame).drop(columns="mode"), text)
    assert data.alternatives == ("1", "2", "3")
    np.testing.assert_array_equal(data.chosen, frame.choice.map("abc".index))


def test_a_mark_of_one_or_two_is_asked_about():
    long, text = kit.as_long(kit.logit_survey(20)), kit.model_text(long=True)
    study = kit.study_of(long.assign(chosen=2 - long.chosen), text)
    with pytest.raises(InputError, match="holds 1 and 2") as caught:
        study.choices()
    fixed = study.repaired("m", caught.value.problems[0].repairs[0])
    np.testing.assert_array_equal(fixed.choices().chosen, choices(long, text).chosen)


def test_repeated_and_stray_rows_are_named():
    long = kit.as_long(kit.logit_survey(3))
    with pytest.raises(InputError, match=rf"appears twice in one situation, in 2 rows \(1 and {len(long) + 1}\)"):
        choices(pd.concat([long, long[:1]]), kit.model_text(long=True))
    (problem,) = choices(pd.concat([long, long[:1].assign(mode="taxi", chosen=0)]), kit.model_text(long=True)).problems
    assert f"mode holds taxi in row {len(long) + 1}" in problem.cause


def test_labelled_codes_match_by_number_or_by_label():
    frame = kit.logit_survey(20)
    coded = frame.assign(choice=frame.choice.map({"a": 1.0, "b": 2.0, "c": 3.0}))
    study = kit.study_of(frame, kit.model_text().replace("[alternatives.b]", "[alternatives.b]\ncode = 2"))
    labelled = type(study)(Survey(coded, value_labels={"choice": {1: "A", 2: "bus", 3: "c"}}), study.setup)
    np.testing.assert_array_equal(labelled.choices().chosen, coded.choice - 1)


def test_an_id_taken_for_the_alternative_is_refused():
    long = pd.DataFrame(
        {"id": np.arange(30_000) // 2, "task": 0, "mode": np.arange(30_000), "chosen": np.arange(30_000) % 2}
    )
    text = '[data]\nsituation = "id"\nalternative = "mode"\nchoice = "chosen"\n[alternatives."*"]\nutility = "0"'
    with pytest.raises(InputError, match="30,000 alternatives, and the limit is 20,000"):
        choices(long, text)


def test_a_job_that_would_not_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 1000}))
    with pytest.raises(InputError, match="of memory"):
        choices(kit.logit_survey(20), kit.model_text())


@pytest.mark.parametrize(("name", "remedy"), [("incom", "Did you mean income"), ("time", "is made from: time_b")])
def test_codes_for_no_answer_that_would_do_nothing_are_refused(name, remedy):
    frame, text = kit.logit_survey(20), kit.model_text()
    assert len(choices(frame, f"{text}\n[columns.{name}]\nmissing = 999")) == len(frame)  # nobody has that code
    frame.loc[3, ["income", "time_b"]] = 999
    study = kit.study_of(frame, f"{text}\n[columns.{name}]\nmissing = 999")
    with pytest.raises(InputError, match=remedy) as caught:
        study.choices()
    assert len(study.repaired("m", caught.value.problems[0].repairs[0]).choices()) == len(frame)
    assert len(choices(frame, f"{text}\n[columns.q17]\nmissing = 999")) == len(frame)


@pytest.mark.parametrize("code", ["1e30", "9999999999999999", '"1e30"'])
def test_a_code_for_no_answer_may_be_huge(code):
    frame = kit.logit_survey(20)
    frame.loc[3, "income"] = float(code.strip('"'))
    text = kit.model_text('leave_out = "missing(income)"', tables=f"[columns.income]\nmissing = {code}")
    assert len(choices(frame, text)) == len(frame) - 1


def test_two_codes_may_have_the_same_label():
    frame = kit.logit_survey(20)
    coded = frame.assign(choice=frame.choice.map({"a": 1.0, "b": 2.0, "c": 3.0}))
    setup = kit.study_of(frame, kit.model_text()).setup
    alternatives = {name: each.but(code=at) for at, (name, each) in enumerate(setup.alternatives.items(), 1)}
    survey = Survey(coded, value_labels={"choice": {1: "Bus", 2: "Bus", 3: "Car"}})
    np.testing.assert_array_equal(prepared(survey, setup.but(alternatives=alternatives)).chosen, coded.choice - 1)


def test_a_long_id_is_told_from_its_neighbours():
    frame = kit.logit_survey(20)
    frame["id"] = [str(10**18 + each) for each in frame.id]
    assert len(choices(frame, kit.model_text(f"keep = 'id != \"{10**18 + 3}\"'"))) == len(frame) - 2


@pytest.mark.parametrize(("key", "odd"), [("keep", None), ("weight", None), ("weight", "refused")])
def test_the_repair_for_a_filter_or_a_weight_works_on_any_column(key, odd):
    frame = kit.logit_survey(20)
    frame["in sample"] = [odd, *["1"] * (len(frame) - 1)]
    study = kit.study_of(frame, kit.model_text(f'{key} = "in sample"'))
    with pytest.raises(InputError, match="row 1") as caught:
        Problems(study.choices().problems).stop_on_errors()
    fixed = study.repaired("m", caught.value.problems[0].repairs[0]).choices()
    assert (len(fixed), fixed.problems) == (len(frame) - 1, ())
