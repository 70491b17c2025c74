import numpy as np
import pytest

from core.results import InputError
from tests.core import kit
from tests.core.analyses.explain.known import fitted, logit
from tests.core.analyses.kit import run


def test_fairness_finds_a_planted_bias_and_respects_people():
    frame, random = kit.attributes(600, 4)
    frame["group"] = np.where(frame.id < 10, "tiny", np.where(frame.id % 3 == 0, "biased", "rest"))
    scores = kit.utilities(frame) + random.gumbel(size=(3, len(frame)))
    scores[1] += 1.2 * (frame.group == "biased")
    frame = kit.with_choices(frame, scores)

    def gap(frame):
        study = kit.fitted(frame, kit.model_text('person = "id"'))
        found = run("fairness", study, group="group")
        return (
            study,
            found,
            next(r for r in found.tables["shares"].records() if (r["group"], r["alternative"]) == ("biased", "b")),
        )

    study, found, row = gap(frame)
    assert "under-predicts b where group is “biased”" in found.summary and "“tiny”" in found.problems[0].cause
    members = frame[frame.group == "biased"]
    p = logit(members.assign(area=""), kit.values(study.results["m"].model) | {"b_income": 0, "b_town": 0})[:, 1]
    people = (p - (members.choice == "b")).groupby(members.id).mean()
    assert row["gap"] == pytest.approx(people.mean())
    assert row["high"] - row["gap"] == pytest.approx(1.972 * people.sem(), rel=0.05)
    again = gap(frame.loc[frame.index.repeat(3)])[2]  # asking each question three times tells nothing new
    assert again["high"] == pytest.approx(row["high"], abs=1e-3)


def test_fairness_seldom_raises_a_false_alarm():
    text = kit.model_text('person = "id"')
    studies = (kit.fitted(kit.logit_survey(600, 4, seed), text) for seed in range(40))
    alarms = sum("In no group" not in run("fairness", each, group="income", held_out=True).summary for each in studies)
    assert alarms <= 5  # at a rate of 5%, more has a chance of 1.4%


def test_held_out_counts_keep_their_groups():
    """These counts add up to the number of rows, so the split repeats rows and yet is as long as the data."""
    frame = kit.logit_survey().assign(w=[0, 2] * 300, took=lambda f: f.choice)
    study = kit.fitted(frame, kit.model_text('weight = "w"\nweight_kind = "count"'))
    rows = run("fairness", study, group="took", held_out=True).tables["shares"].records()
    assert [row["observed"] for row in rows if row["group"] == row["alternative"]] == pytest.approx([1, 1, 1])


def test_make_up_against_the_population():
    frame, study, _ = fitted()
    found = run("fairness", study, group="area", population="city=20%, town=30, farm=50")
    row = next(row for row in found.tables["makeup"].records() if row["group"] == "farm")
    share = np.average(frame.area == "farm", weights=frame.w)
    assert (row["sample"], row["population"], row["weight"]) == pytest.approx((share, 0.5, 0.5 / share))
    with pytest.raises(InputError, match="Did you mean town"):
        run("fairness", study, group="area", population={"twon": 1, "city": 1})
