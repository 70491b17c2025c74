"""The control function, against a simulation and against both stages done in statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.discrete.conditional_models import ConditionalLogit

from core.data.prepare import for_prediction
from core.results import Cancelled, Progress
from core.spec.file import parse_spec
from core.spec.repairs import apply_repair
from core.study.fitting import estimate
from core.study.predictions import predictions
from tests.core import kit
from tests.core.endogenous import CONTROL, PERSON, control_text, priced, priced_long
from tests.core.models.families import DRAWS, NEST, NORMAL

SMALL = priced(150, tasks=2)


def causes(model):
    return " ".join(problem.cause for problem in model.fit.problems)


def test_it_removes_the_plain_logits_bias():
    frame = priced(5000)
    plain, model = kit.fit(frame, kit.model_text()), kit.fit(frame, control_text())
    assert kit.values(plain)["b_cost"] > kit.TRUTH["b_cost"] + 15 * kit.errors(plain)["b_cost"]
    kit.assert_recovers(model, kit.TRUTH | {f"b_residual_{mode}": 0.8 for mode in kit.MODES})
    assert not model.fit.problems


def test_both_stages_equal_statsmodels_where_every_alternative_shares_a_utility():
    long = priced_long(SMALL)
    text = (
        '[data]\nsituation = ["id", "task"]\nalternative = "mode"\nchoice = "chosen"\nperson = "id"\n'
        '[alternatives."*"]\nutility = "b_time * time + b_cost * cost"\n[parameters]\nb_time = {}\nb_cost = {}\n'
    )
    model = kit.fit(long, text + CONTROL)
    first = smf.ols("cost ~ time + tax", long).fit(cov_type="cluster", cov_kwds={"groups": long["id"]})
    terms = long[["time", "cost"]].assign(residual=first.resid)
    second = ConditionalLogit(long.chosen, terms, groups=long["id"] * 2 + long.task).fit(method="newton")
    (stage,) = model.stages
    assert stage.regression.estimates == pytest.approx(first.params.to_numpy())
    assert (stage.regression.f, stage.regression.cells) == pytest.approx((first.tvalues["tax"] ** 2, len(long)))
    assert kit.values(model) == pytest.approx(
        dict(zip(["b_time", "b_cost", "b_residual"], second.params, strict=True)), 1e-4
    )


def test_the_errors_include_the_first_stages_own():
    """With a strong pull and a middling instrument, a second stage by itself is far too sure."""
    text = control_text().replace("resamples = 40", "resamples = 100")
    study = kit.fitted(priced(600, pull=2.5, instrument=0.5), text)
    model = study.results["m"].model
    at = model.estimates.names.index("b_cost")
    likelihood = model.assembly(study.choices()).likelihood(Progress())
    naive = np.sqrt(np.linalg.inv(likelihood(model.estimates.values, informed=True).information)[at, at])
    quick = text.replace("resamples = 100", "resamples = 20")
    truth = np.std(
        [kit.values(kit.fit(priced(600, seed=s, pull=2.5, instrument=0.5), quick))["b_cost"] for s in range(30)]
    )
    assert kit.errors(model) == kit.errors(model, robust=False)
    assert naive * 1.25 < kit.errors(model)["b_cost"] == pytest.approx(truth, rel=0.3)


def test_people_are_resampled_whole():
    tripled = SMALL.loc[SMALL.index.repeat(3)]
    once, thrice = (kit.fit(frame, control_text(PERSON)) for frame in (SMALL, tripled))
    assert kit.errors(thrice) == pytest.approx(kit.errors(once), rel=0.02)


def test_layout_placeholders_and_the_scale_of_weights_change_nothing():
    frame, data = SMALL.assign(w=1.0 + SMALL["id"] % 3), f'{PERSON}\nweight = "w"'
    long = kit.fit(priced_long(frame.assign(w=frame.w * 9)), control_text(data, long=True))
    frame.loc[frame.av_c == 0, ["cost_c", "tax_c"]] = 9999, np.nan
    kit.assert_same_fit(kit.fit(frame, control_text(data)), long, 1e-5)


def test_counts_give_what_repeated_rows_do():
    frame = SMALL.assign(n=1 + np.arange(len(SMALL)) % 3)
    counted = kit.fit(frame, control_text(f'{PERSON}\nweight = "n"\nweight_kind = "count"'))
    kit.assert_same_fit(counted, kit.fit(frame.loc[frame.index.repeat(frame.n)], control_text(PERSON)), 1e-5)


def test_the_residual_stays_when_the_price_is_changed_and_follows_a_new_file():
    study = kit.fitted(SMALL, control_text())
    model, data = study.results["m"].model, study.choices()
    before = model.probabilities(data)[:, ::2]
    after = model.probabilities(data.with_column("cost_a", data.columns["cost_a"] + 1).take(slice(0, None, 2)))
    np.testing.assert_allclose(np.log(after[0] / after[1] * before[1] / before[0]), kit.values(model)["b_cost"])

    dearer = kit.survey_of(SMALL.assign(cost_a=SMALL.cost_a + 1))
    moved = model.added(for_prediction(dearer, study.setup, model.codes)) - model.added(data)
    np.testing.assert_allclose(moved, np.broadcast_to([[1], [0], [0]], moved.shape), atol=1e-12)
    assert "cost (a) is higher than its instruments predict" in predictions(model, dearer)[1][0].cause
    assert not predictions(model, study.survey)[1]
    lacking = for_prediction(kit.survey_of(SMALL.drop(columns="tax_b")), study.setup, model.codes)
    assert "tax_b" in model.check(lacking)[0].cause


def test_only_alternatives_with_an_instrument_are_corrected():
    picked = kit.fit(SMALL, control_text(tables='alternatives = "b"'))
    lone = kit.fit(SMALL.assign(tax_a=np.nan, tax_c=3), control_text())
    kit.assert_same_fit(picked, lone)
    assert "b_residual" in kit.values(picked) and not picked.fit.problems
    assert "No instrument varies for a and c" in causes(lone)


def test_a_cost_that_never_varies_is_passed_over_and_one_worked_out_from_the_instrument_is_named():
    free, others = SMALL.assign(cost_a=0), control_text(tables='alternatives = ["b", "c"]')
    kit.assert_same_fit(kit.fit(free, control_text()), kit.fit(free, others))
    (problem,) = kit.refusal(SMALL.assign(cost_a=2 * SMALL.tax_a), control_text())
    assert problem.cause.startswith("For a, cost follows exactly from tax")
    assert apply_repair(parse_spec(control_text()), problem.repairs[0]) == parse_spec(others)


def test_an_instrument_that_a_shared_utility_cannot_see_is_named():
    layout = (
        '[data]\nsituation = "id"\nalternative = "mode"\nchoice = "chosen"\n[alternatives."*"]\nutility = "b * cost"\n'
    )
    text = layout + '[control]\nattribute = "cost"\ninstruments = "income"\n[parameters]\nb = {}'
    (problem,) = kit.refusal(priced_long(priced(200)), text)
    assert problem.cause.startswith("Every alternative has the same income")


def test_a_weak_instrument_is_named():
    assert "The instruments are weak for cost (a)" in causes(kit.fit(priced(400, instrument=0.05), control_text()))


@pytest.mark.parametrize(
    "text",
    [
        control_text(PERSON, NEST, l=""),
        control_text(PERSON, DRAWS, b_time=NORMAL),
        control_text(PERSON, term="b_time * boxcox(time, power) + b_cost * cost", power="start = 1"),
    ],
    ids=["nested", "mixed", "box-cox"],
)
def test_richer_families_are_corrected_too(text):
    model = kit.fit(priced(500, tasks=3), text)
    kit.assert_recovers(model, {"b_cost": -0.6, "b_residual_a": 0.8})
    assert model.stages[0].exogenous == ("1", "time")


def test_willingness_to_pay_space_is_the_same_model():
    model = kit.fit(SMALL, control_text(term="b_cost * (cost + b_time * time)"))
    assert model.fit.log_likelihood == pytest.approx(kit.fit(SMALL, control_text()).fit.log_likelihood)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('instruments = "tax"', 'instruments = "taxx"', "Did you mean tax?"),
        ('instruments = "tax"', "", "has no instrument"),
        ('instruments = "tax"', 'instruments = "cost"', "its own instrument"),
        ('instruments = "tax"', 'instruments = "time"', "time is in the utility of a"),
        ('instruments = "tax"', 'instruments = "time_b"', "time_b is in the utility of b"),
        ('instruments = "tax"', 'instruments = "cost_a"', "follows exactly from cost_a"),
        ('instruments = "tax"', 'instruments = "av_a"', "blank, constant or follow"),
        ('instruments = "tax"', 'instruments = "choice"', "choice is used as a number"),
        ('instruments = "tax"', 'instruments = "gappy"', "gappy is blank in row 5"),
        ('attribute = "cost"', 'attribute = "income"', "income is in no utility"),
        ("resamples = 40", 'alternatives = "z"', "is not an alternative"),
        ("resamples = 40", '[model]\nmethod = "variational"', "method is variational"),
        ("[data]", '[data]\ncluster = "female"', "there are only 2"),
    ],
)
def test_refusals(old, new, message):
    frame = SMALL.assign(gappy=SMALL.tax_a.where(SMALL.index != 4))
    assert message in kit.refusal(frame, control_text().replace(old, new))[0].message


def test_cancel_is_heard_between_resamples():
    progress = Progress(lambda step: progress.cancel() if "resample 2" in step.message else None)
    with pytest.raises(Cancelled):
        estimate(kit.study_of(SMALL, control_text()), "m", progress)
