"""Rows and cells that can't be used as they are."""

import numpy as np
import pytest

from core.results import InputError, Progress
from core.study.doctor import diagnose
from core.study.predictions import predictions
from tests.core import kit
from tests.core.study.doctor.kit import only, repaired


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
    frame["cost_a"] = frame.cost_a.map(repr).where(frame.index != 4, "varies")
    assert "cost_a is used as a number, but holds “varies” in row 5" in only(kit.refusal(frame, kit.model_text()))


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


def test_a_word_among_numbers_can_be_left_out(frame):
    study = kit.study_of(frame.assign(time_a=["refused", *map(str, frame.time_a[1:])]), kit.model_text())
    (problem,) = diagnose(study, "m", Progress())
    fixed = study.repaired("m", problem.repairs[0])
    assert not diagnose(fixed, "m", Progress()) and len(fixed.choices()) == len(frame) - 1


def test_a_person_who_changes_within_a_situation(frame):
    text = kit.model_text('person = "time"', long=True)
    assert "time differs between the rows of one situation" in only(kit.refusal(kit.as_long(frame), text))


def test_codes_pass_where_the_formula_guards_them_and_stop_a_prediction_where_not(frame):
    coded = frame.assign(income=frame.income.where(frame.index > 3, -99))
    assert kit.fit(coded, kit.model_text(extra={"b": "+ g * max(income, 0)"}, g="")).fit.converged
    with pytest.raises(InputError, match="income is -99 in 4 rows"):
        predictions(kit.fit(frame, kit.model_text(extra={"b": "+ g * income"}, g="")), kit.survey_of(coded))
