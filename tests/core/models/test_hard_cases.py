"""Data and models that other programs stumble on."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from core.data.resampling import resampled
from core.estimation import pool
from core.results import Cancelled, InputError, Progress
from core.study.fitting import estimate
from core.study.predictions import predictions
from tests.core import kit
from tests.core.models.families import CLASSES, DRAWS, LOGNORMAL, NEST, NORMAL

PERSON = 'person = "id"\n'


@pytest.fixture(scope="module")
def frame():
    """With enough taste variation and nesting for every family to have an interior optimum."""
    frame, random = kit.attributes(250, 6, 3)
    tastes = {"b_time": random.normal(-1, 0.8, 250).repeat(6), "b_cost": random.choice([-1.6, -0.2], 250).repeat(6)}
    errors = random.gumbel(size=(3, len(frame))) + np.outer([0, 2, 2], random.normal(size=len(frame)))
    return kit.with_choices(frame, kit.utilities(frame, **tastes) + errors)


KINDS = {
    "logit": {},
    "nested": {"tables": NEST, "l": ""},
    "mixed": {"tables": DRAWS, "b_time": NORMAL},
    "classes": {"tables": CLASSES, "delta": "", "g": "", "b_cost": "by_class = true"},
}
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@every_kind
def test_long_data_shuffled_with_text_ids_and_restarting_tasks_equals_wide(frame, kind):
    long = kit.as_long(frame).sample(frac=1, random_state=0).assign(id=lambda f: f.id.map("p{:04d}".format))
    text = kit.model_text(PERSON, long=True, **kind).replace('["id", "task"]', '"task"')
    kit.assert_same_fit(kit.fit(long, text), kit.fit(frame, kit.model_text(PERSON, **kind)), 1e-5)


@every_kind
@pytest.mark.parametrize("placeholder", [np.nan, -999, 0, "n.a."])
def test_cells_of_unavailable_alternatives_are_never_read(frame, kind, placeholder):
    text = kit.model_text(PERSON, "b_time * log(time) + b_cost * cost", **kind)
    column = frame.time_c.map(repr) if isinstance(placeholder, str) else frame.time_c
    model = kit.fit(frame.assign(time_c=column.where(frame.av_c == 1, placeholder)), text)
    kit.assert_same_fit(model, kit.fit(frame, text))


@every_kind
@pytest.mark.parametrize("factor", [1e6, 1e-6])
def test_the_units_of_price_change_no_fit_or_t_ratio(frame, kind, factor):
    text = kit.model_text(PERSON, **kind)
    one, other = (
        kit.fit(frame, text),
        kit.fit(frame.assign(**{f"cost_{m}": frame[f"cost_{m}"] * factor for m in "abc"}), text),
    )
    assert one.fit.log_likelihood == pytest.approx(other.fit.log_likelihood, abs=1e-7)
    np.testing.assert_allclose(*(each.reported.values / each.reported.errors() for each in (one, other)), rtol=1e-4)


@every_kind
@pytest.mark.parametrize("level", [1000, -1000])
def test_utilities_near_a_thousand(frame, kind, level):
    plain = kit.fit(frame, kit.model_text(PERSON, **kind))
    raised = frame.assign(**{f"time_{mode}": frame[f"time_{mode}"] + level for mode in "abc"})
    kit.assert_same_fit(kit.fit(raised, kit.model_text(PERSON, **kind)), plain, 1e-4)
    offset = kit.fit(frame, kit.model_text(PERSON, extra={"b": f"+ {level}"}, **kind))
    assert offset.fit.log_likelihood == pytest.approx(plain.fit.log_likelihood, abs=1e-5)
    assert kit.values(offset)["asc_b"] == pytest.approx(kit.values(plain)["asc_b"] - level, abs=1e-3)


def test_nearly_certain_choices_are_not_mistaken_for_separation():
    frame, random = kit.attributes(20_000, 1)
    frame = kit.with_choices(
        frame, kit.utilities(frame, b_time=-250, b_cost=-150) + random.gumbel(size=(3, len(frame)))
    )
    kit.assert_recovers(kit.fit(frame, kit.model_text()), {"b_time": -250, "b_cost": -150})


@pytest.mark.parametrize(
    ("kind", "person"), [*((kind, PERSON) for kind in KINDS), ("logit", ""), ("nested", ""), ("mixed", "")]
)
def test_count_weights_equal_the_repeated_file(frame, kind, person):
    counted = frame.assign(n=np.random.default_rng(0).integers(0, 4, len(frame)) + (frame.task == 0))
    model = kit.fit(counted, kit.model_text(person + 'weight = "n"\nweight_kind = "count"', **KINDS[kind]))
    repeated = kit.fit(counted.loc[counted.index.repeat(counted.n)], kit.model_text(person, **KINDS[kind]))
    kit.assert_same_fit(model, repeated, 1e-5)
    assert model.fit.observations == repeated.fit.observations == counted.n.sum()
    assert model.fit.null_log_likelihood == pytest.approx(repeated.fit.null_log_likelihood)


@every_kind
def test_the_scale_of_survey_weights_changes_nothing(frame, kind):
    one, other = (kit.fit(frame, kit.model_text(PERSON + f'weight = "income * {k}"', **kind)) for k in (1, 1000))
    kit.assert_same_fit(one, other, 1e-6)


def test_a_nest_with_one_member_is_the_plain_logit(frame):
    model = kit.fit(frame, kit.model_text(tables='[nests.n]\nmembers = ["b"]\nlambda = "l"', l=""))
    assert model.fit.converged
    assert kit.values(model) == pytest.approx(kit.values(kit.fit(frame, kit.model_text())) | {"l": 1})
    assert "never offers two members" in model.fit.problems[0].cause


def test_rows_where_a_nest_is_empty_count_for_nothing_more(frame):
    text = kit.model_text(**KINDS["nested"])
    alone = frame.head(50).assign(av_b=0, av_c=0, choice="a")
    kit.assert_same_fit(kit.fit(pd.concat([frame, alone]), text), kit.fit(frame, text), 1e-6)


def test_a_child_lambda_stays_under_its_parents():
    frame, random = kit.attributes(3000, 1, 0, "abcd")
    errors = random.gumbel(size=(4, 3000)) + np.outer([0, 3, 0, 3], random.normal(size=3000))  # b goes with d, not c
    frame = kit.with_choices(frame, kit.utilities(frame, "abcd") + errors, tuple("abcd"))
    tables = NEST + '[nests.top]\nmembers = ["n", "d"]\nlambda = "k"'
    model = kit.fit(frame, kit.model_text(tables=tables, modes=tuple("abcd"), l="", k=""))
    flat = kit.fit(frame, kit.model_text(tables=NEST.replace('"c"', '"c", "d"'), modes=tuple("abcd"), l=""))
    assert kit.values(model) == pytest.approx(kit.values(flat) | {"k": kit.values(flat)["l"]}, rel=1e-5)
    assert kit.errors(model)["k"] == pytest.approx(kit.errors(flat)["l"], rel=1e-3)
    assert "l and k ended on the limit" in model.fit.problems[0].cause


def test_one_person_with_two_thousand_choices_has_the_likelihood_that_quadrature_gives():
    frame, random = kit.attributes(200, 10, 2)
    frame = kit.with_choices(
        frame, kit.utilities(frame, b_time=random.normal(-1, 0.5, 200).repeat(10)) + random.gumbel(size=(3, 2000))
    )
    busy = kit.logit_survey(1, 2000, 5).assign(id=999)
    assert kit.fit(pd.concat([frame, busy]), kit.model_text(PERSON, b_time=NORMAL)).fit.converged

    model = kit.fit(
        busy, kit.model_text(PERSON, tables="[model]\ndraws = 4096", b_time=NORMAL, b_time_sd="fixed = 0.5")
    )
    found, chosen = kit.values(model), busy.choice.map({"a": 0, "b": 1, "c": 2})

    def relative_likelihood(b_time):
        odds = np.exp(kit.utilities(busy, **found | {"b_time": b_time})) * [busy[f"av_{mode}"] for mode in "abc"]
        logs = np.log(odds[chosen, busy.index] / odds.sum(axis=0)).sum()
        return np.exp(logs - model.fit.log_likelihood) * stats.norm.pdf(b_time, found["b_time"], 0.5)

    assert integrate.quad(relative_likelihood, -1.5, -0.5)[0] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("own", "named"), [(0, ["b_cost is almost perfectly correlated with b_time."]), (0.6, [])])
def test_a_correlation_on_its_bound_is_named(own, named):
    frame, random = kit.attributes(300, 8, 1)
    shared, apart = random.normal(size=(2, 300)).repeat(8, axis=1)
    scores = kit.utilities(frame, b_time=-1 + 0.8 * shared, b_cost=-0.6 + 0.5 * shared + own * apart)
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape))
    text = kit.model_text(PERSON, tables='[model]\ncorrelated = ["b_time", "b_cost"]', b_time=NORMAL, b_cost=NORMAL)
    assert [problem.cause for problem in kit.fit(frame, text).fit.problems] == named


@pytest.mark.parametrize("law", ['"lognormal"', '"truncated_normal", side = "positive"'])
def test_a_distribution_of_the_wrong_sign_is_named_and_repaired(frame, law):
    study = kit.study_of(frame, kit.model_text(PERSON, tables=DRAWS, b_cost=f"distribution = {law}"))
    before = estimate(study, "m", Progress()).model.fit
    problem = before.problems[-1]
    assert "b_cost keeps it positive, but the data would make it negative" in problem.cause
    fit = estimate(study.repaired("m", problem.repairs[0]), "m", Progress()).model.fit
    assert fit.log_likelihood > before.log_likelihood + 50
    assert not any("keeps it" in each.cause for each in fit.problems)


def test_a_lognormal_on_cost_in_cents(frame):
    text = kit.model_text(PERSON, tables=DRAWS, b_cost=f"{LOGNORMAL}, start = 0")
    cents = kit.fit(frame.assign(**{f"cost_{mode}": frame[f"cost_{mode}"] * 100 for mode in "abc"}), text)
    whole = kit.fit(frame, text)
    assert cents.fit.converged
    assert kit.values(cents) == pytest.approx(
        kit.values(whole) | {"b_cost": kit.values(whole)["b_cost"] - np.log(100)}, abs=1e-4
    )


def test_a_negative_spread_is_reported_positive_with_covariances_to_match(frame):
    model = kit.fit(frame, kit.model_text(PERSON, tables="[model]\ndraws = 1024", b_time=NORMAL, b_time_sd="upper = 0"))
    usual = kit.fit(frame, kit.model_text(PERSON, tables="[model]\ndraws = 1024", b_time=NORMAL))
    assert model.estimates.values[model.estimates.names.index("b_time_sd")] < 0
    np.testing.assert_allclose(model.reported.values, usual.reported.values, rtol=0.01)
    np.testing.assert_allclose(model.reported.covariance, usual.reported.covariance, atol=3e-5)


def test_default_draws_rise_until_stable_and_explicit_ones_stay(frame, monkeypatch):
    monkeypatch.setattr("core.models.utility.search._FIRST_DRAWS", 4)
    random = {"b_time": NORMAL, "b_cost": NORMAL}
    default = kit.fit(frame, kit.model_text(PERSON, **random)).fit
    assert default.draws > 16 and default.stability.draws == 4 * default.draws and not default.problems
    explicit = kit.fit(frame, kit.model_text(PERSON, tables="[model]\ndraws = 4", **random)).fit
    assert explicit.draws == 4 and "fresh draws" in explicit.problems[0].cause


def test_willingness_to_pay_space_is_the_same_model_whichever_way_it_is_signed(frame):
    plain = kit.fit(frame, kit.model_text())
    ratio = kit.values(plain)["b_time"] / kit.values(plain)["b_cost"]
    for term in (
        "b_cost * (cost + b_time * time)",
        "-b_cost * (cost + b_time * time)",
        "(cost + b_time * time) / b_cost",
    ):
        model = kit.fit(frame, kit.model_text(term=term))
        assert model.fit.converged
        assert kit.values(model)["b_time"] == pytest.approx(ratio, rel=1e-6)


def test_a_model_with_every_parameter_fixed_is_evaluated(frame):
    fixed = {name: f"fixed = {value}" for name, value in kit.TRUTH.items()}
    odds = np.exp(kit.utilities(frame)) * [frame[f"av_{mode}"] for mode in "abc"]
    table, _ = predictions(kit.fit(frame, kit.model_text(PERSON, **fixed)), kit.survey_of(frame))
    np.testing.assert_allclose(table.to_numpy().T, odds / odds.sum(axis=0))


def test_prediction_with_a_category_missing_or_unseen(frame):
    frame = frame.assign(area=np.array(["city", "town", "rural"])[frame.id % 3])
    model = kit.fit(frame, kit.model_text(extra={"b": '+ t * (area == "town") + r * (area == "rural")'}, t="", r=""))
    everyone, towns = predictions(model, kit.survey_of(frame))[0], frame[frame.area == "town"].drop(columns="choice")
    np.testing.assert_allclose(predictions(model, kit.survey_of(towns))[0], everyone.loc[towns.index])
    with pytest.raises(InputError, match="area is “suburb” in row 2,"):
        predictions(model, kit.survey_of(towns.assign(area=["Town", "suburb", *towns.area[2:]])))
    with pytest.raises(InputError, match="The model reads area, which this file lacks"):
        predictions(model, kit.survey_of(towns.drop(columns="area")))


def test_zones_share_one_utility_and_an_unchosen_one_is_fine():
    random = np.random.default_rng(0)
    long = pd.DataFrame({"trip": np.repeat(np.arange(400), 60), "zone": np.tile(np.arange(60), 400)})
    long["km"] = random.uniform(0, 9, len(long)) + 99 * (long.zone == 7)
    long["chosen"] = long.index.isin((random.gumbel(size=len(long)) - 0.5 * long.km).groupby(long.trip).idxmax()) * 1
    text = '[data]\nsituation = "trip"\nalternative = "zone"\nchoice = "chosen"\n'
    model = kit.fit(long, text + '[alternatives."*"]\nutility = "b * km"\n[parameters]\nb = {}')
    kit.assert_recovers(model, {"b": -0.5})
    table, _ = predictions(
        model, kit.survey_of(pd.DataFrame({"trip": [9, 9, 2], "zone": [3, 60, 3], "km": [1.0, 1, 4]}))
    )
    assert table[["3", "60", "4"]].to_numpy().tolist() == [[0.5, 0.5, 0], [1, 0, 0]]


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    frame, text = (
        kit.logit_survey(3000, 4),
        kit.model_text(PERSON, tables=DRAWS, b_time=NORMAL, b_time_sd="fixed = 0.3"),
    )
    results = []
    for workers in (1, 5):
        monkeypatch.setattr(pool, "WORKERS", workers)
        pool.pool.cache_clear()
        results.append(kit.fit(frame, text).estimates.values)
    pool.pool.cache_clear()
    np.testing.assert_array_equal(*results)


def test_a_resample_with_counts_is_refitted_as_one_of_the_repeated_file_is(frame):
    """On so few draws, it shows whether people keep their own."""
    counted, refits = frame.assign(n=frame.task % 3 + 1), []
    files = {'weight = "n"\nweight_kind = "count"': counted, "": counted.loc[counted.index.repeat(counted.n)]}
    for weight, rows in files.items():
        study = kit.study_of(rows, kit.model_text(PERSON + weight, tables="[model]\ndraws = 8", b_time=NORMAL))
        model = estimate(study, "m", Progress()).model
        refits.append(model.refit(resampled(study.choices(), np.random.default_rng(0)), Progress()))
    np.testing.assert_allclose(*refits, atol=2e-3)


def test_cancel_stops_a_fit(frame):
    steps = []
    progress = Progress(lambda step: (steps.append(step), step.value is not None and progress.cancel()))
    study = kit.study_of(frame, kit.model_text(PERSON, **KINDS["mixed"]))
    with pytest.raises(Cancelled):
        estimate(study, "m", progress)
    assert sum(step.value is not None for step in steps) == 1


def test_a_wrong_sign_in_one_class_names_that_class():
    frame, random = kit.attributes(200, 8)
    scores = kit.utilities(frame, b_cost=np.where(frame.id % 2, 0.6, -1.5))
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape))
    model = kit.fit(frame, kit.model_text(PERSON + 'less_is_better = "cost"', **KINDS["classes"]))
    (problem,), drawn = model.fit.problems, max("xy", key=lambda each: kit.values(model)[f"b_cost_{each}"])
    assert f"more attractive in class {drawn}: its effect (b_cost_{drawn})" in problem.cause
