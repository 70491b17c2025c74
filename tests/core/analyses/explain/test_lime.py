import pytest

from tests.core.analyses.explain.kit import fitted, frame_of
from tests.core.analyses.kit import run


def test_lime_is_the_same_whatever_came_before(logit):
    first = run("lime", logit, row=7, samples=500)
    other = run("lime", logit, row=8, samples=500)
    assert run("lime", logit, row=7, samples=500).parts == first.parts != other.parts


def test_lime_finds_the_mean_difference_that_each_condition_makes(survey):
    """The inputs are drawn independently, so in a nearly linear logit a weight has a closed form."""
    fixed = {name: f"fixed = {value}" for name, value in (("b_time", -0.05), ("b_work", 0.1), ("b_cost", 0))}
    study = fitted(survey, extra={"a": '+ b_work * (purpose == "work")'}, **fixed)
    row = survey.query("av_c == 0 and purpose == 'work'").time_a.idxmax()
    finding = run("lime", study, row=row + 1, alternative="a")
    weights, (fit,) = frame_of(finding, "weights").set_index("variable"), finding.tables["fit"].records()
    slope, top = fit["probability"] * (1 - fit["probability"]), survey.time_a > survey.time_a.quantile(0.75)
    gap = survey.time_a[top].mean() - survey.time_a[~top].mean()
    assert weights.weight["time_a"] == pytest.approx(-0.05 * gap * slope, rel=0.1)
    assert weights.weight["purpose"] == pytest.approx(0.1 * slope, rel=0.1)
    assert weights.condition["purpose"] == "purpose = work" and "time_c" not in weights.index
    assert float(weights.condition["time_a"].removeprefix("time (a) over ")) == pytest.approx(
        survey.time_a[top].min(), abs=0.05
    )
    assert fit["probability"] == pytest.approx(study.results["m"].model.probabilities(study.choices())[0, row])
