"""Each survey here tempts the advisor to break a rule."""

import numpy as np
import pytest

from core.analyses.advisor.analysis import ADVICE
from core.analyses.advisor.offers import applied, offers_in
from core.formula import Evaluator, parse
from core.results import InputError, Progress
from tests.core import kit
from tests.core.analyses.advisor.kit import advised, attracts, planted, products, read
from tests.core.models.families import NEST

PERSON = 'person = "id"'


def turning(frame):
    """Time comes to attract beyond 2.5, and cost attracts rich women."""
    return {"a": 2.0 * np.maximum(frame.time_a - 2.5, 0), "b": 0.3 * frame.cost_b * frame.female * frame.income}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"long": True},
        {"tables": NEST, "l": ""},
        {"tables": "[model]\ndraws = 64", "b_time": 'distribution = "negative_lognormal"'},
        {"term": "b_time * time + b_cost * cost / (1 + income)"},
    ],
    ids=["wide", "long", "nested", "mixed", "divided"],
)
def test_no_time_or_cost_attracts_anyone_anywhere(settings):
    frame, is_long = planted(turning, people=700), "long" in settings
    finding, study = advised(kit.as_long(frame) if is_long else frame, kit.model_text(PERSON, **settings), terms=6)
    assert finding.attached
    for name, mode in ((name, mode) for name in ("time", "cost") for mode in "ab"):
        assert not attracts(study, name if is_long else f"{name}_{mode}", mode)


def test_an_attribute_that_only_the_model_treats_as_a_burden_is_held_to_that_through_derived_columns():
    frame = planted(turning).rename(columns=lambda name: name.replace("time", "x").replace("cost", "y"))
    lines = ['[data]\nchoice = "choice"\n[variables]', *(f'u_{m} = "x_{m} * 60"' for m in "abc")]
    lines += [f'[alternatives.{m}]\navailable = "av_{m}"\nutility = "p * u_{m} + q * y_{m}"' for m in "abc"]
    finding, study = advised(frame, "\n".join([*lines, "[parameters]\np = {}\nq = {}"]))
    assert finding.attached and not attracts(study, "x_a", "a") and not attracts(study, "y_b", "b")
    assert "x_a" not in read(study, "a")


def test_no_attribute_enters_a_rivals_utility():
    def wait_a(frame, random):
        return random.uniform(0, 2, len(frame))

    frame = planted(lambda frame: {"b": 0.8 * frame.time_c.fillna(0) + frame.wait_a + frame.av_c}, wait_a=wait_a)
    _, study = advised(frame)
    for mode in "abc":
        assert not [name for name in read(study, mode) if name[-2:] in ("_a", "_b", "_c") and name[-1] != mode]


def test_ids_weights_giveaways_and_barred_columns_are_never_read():
    frame = planted(lambda frame: {"b": frame.id / 700 + frame.female + 0.4 * frame.income})
    random = np.random.default_rng(0)
    frame = frame.assign(
        w=np.where(frame.choice == "a", 1.5, 1.0),
        serial=np.arange(len(frame)),
        respondent_no=frame.id * 7 + 1000,
        riders=(frame.choice == "b") * random.integers(1, 4, len(frame)),
        parked=(frame.choice == "a") * (random.random(len(frame)) < 0.3),
    )
    text = kit.model_text(f'{PERSON}\nweight = "w"\ntraits = ["id", "riders", "parked", "female", "rich"]')
    finding, study = advised(frame, f'{text}\n[variables]\nrich = "income > 3"', bar=["income"])
    assert set().union(*(read(study, mode) for mode in "abc")) == {"time", "cost", "female"}
    assert "riders and parked" in finding.problems[0].cause


@pytest.mark.parametrize("settings", [{}, {"tables": NEST, "l": ""}], ids=["plain", "nested"])
def test_an_interaction_comes_with_its_main_effects_and_stays_identified(settings):
    frame = planted(lambda f: {m: -0.9 * (f[f"time_{m}"] - 2) * f.female for m in "abc"})
    _, study = advised(frame, kit.model_text(PERSON, **settings))
    assert all({"time", "female"} in products(study, mode) for mode in "abc")
    assert sum({"female"} in products(study, mode) for mode in "abc") == 2
    errors = kit.errors(study.results["m"].model)
    assert all(0 < error < 1 for name, error in errors.items() if name != "l")


def test_the_cap_counts_parameters_and_a_group_that_never_chooses_an_alternative_gets_no_term():
    def carless(frame, random):
        return (random.random(len(frame)) < 0.1) * 1

    frame = planted(lambda f: {"a": -50 * f.carless + f.female, "b": 0.5 * f.income, "c": -f.time_c}, carless=carless)
    _, study = advised(frame, terms=2)
    assert len(study.models["m"].parameters) == 6
    _, study = advised(frame)
    assert {"carless"} not in products(study, "a") and study.results["m"].model.fit.converged


def test_a_model_that_breaks_a_rule_is_not_applied():
    study = kit.fitted(planted(turning), kit.model_text(PERSON))
    bent = kit.study_of(planted(), kit.model_text(extra={"a": "+ g * max(time - 2.5, 0)"}, g="")).models["m"]
    with pytest.raises(InputError, match="more time_a attractive"):
        applied(study, "m", bent, Progress())
    offer = offers_in(advised(planted(turning))[0])[0]
    assert applied(study, "m", offer.alone, Progress()).model.fit.converged


def test_wide_alternatives_that_share_a_utility_do_not_read_each_others_columns():
    def seats_c(frame, random):
        return random.uniform(0, 3, len(frame))  # with a mean of 1, it would be barred as a weight

    def effect(frame):
        return {
            m: 0.3 * frame[f"time_{m}"] * (frame.seats_c + 0.5 * frame.cost_b - 2 * frame.female - 2) for m in "abc"
        }

    study = kit.study_of(planted(effect, seats_c=seats_c), kit.model_text(PERSON))
    model = study.models["m"]
    shared = model.but(utilities={"*": model.utilities["a"]}, parameters={"b_time": {}, "b_cost": {}})
    finding = ADVICE.run(kit.estimated(study.with_model("m", shared)), "m", None, Progress())
    assert read(study.with_model("m", offers_in(finding)[-1].together), "a") <= {"time", "cost", "female", "income"}


def test_a_time_that_is_made_of_a_trait_and_a_speed_never_attracts():
    frame = planted(turning)
    frame = frame.assign(distance=frame.income, **{f"speed_{m}": frame.income / frame[f"time_{m}"] for m in "abc"})
    text = kit.model_text(f'{PERSON}\ntraits = ["distance"]').replace('"time_', '"distance / speed_')
    finding, study = advised(frame.drop(columns=["time_a", "time_b", "time_c", "income"]), text)
    values, data = kit.values(study.results["m"].model), study.choices()
    rows = {name: data.columns[name][:, None] for name in data.columns if name != "choice"}
    given = values | rows | {"time": np.linspace(0.2, 4, 50), "cost": rows["cost_a"]}
    utility = Evaluator(given.__getitem__).numbers(parse(study.models["m"].utilities["a"]))
    assert finding.attached and (np.diff(utility, axis=-1) <= 1e-12).all()


def test_disguised_ids_weights_and_copies_of_the_choice_are_never_read():
    frame, random = planted(lambda frame: {"b": frame.id / 500}), np.random.default_rng(0)
    picks = frame.choice.map({"a": 0, "b": 1, "c": 2}).to_numpy()
    frame = frame.assign(
        w=1 + frame.id / 1000,
        factor=(100 + frame.id / 10).round(1),
        interviewer_id=frame.id // 150,
        fam=900_000 - 3 * (frame.id // 2),
        q17=np.where(random.random(len(frame)) < 0.85, picks, random.integers(0, 3, len(frame))),
        spent=frame[["cost_a", "cost_b", "cost_c"]].to_numpy()[frame.index, picks],
    ).sample(frac=1, random_state=0)
    finding, study = advised(frame, kit.model_text(f'{PERSON}\nweight = "w"'))
    assert set().union(*(read(study, mode) for mode in "abc")) == {"time", "cost"}
    assert "q17 and spent" in finding.problems[0].cause


def test_a_weight_that_is_never_declared_is_known_by_its_scale_or_its_name():
    frame = planted(lambda frame: {"b": 1.5 * np.sin(frame.id)})
    weight = 1.2 + np.sin(frame.id)
    frame = frame.assign(v7=weight / weight.mean(), v8=weight / weight.sum(), HHWT=300 * weight, wtfin=70 * weight)
    assert read(advised(frame)[1], "b") == {"time", "cost"}
    assert "v7" in read(advised(frame, kit.model_text(f'{PERSON}\ntraits = ["v7"]'))[1], "b")


@pytest.mark.parametrize("name", ["SEATS{}", "{}SEATS"])
def test_a_column_with_its_alternative_joined_on_stays_in_that_utility(name):
    seats = {mode: name.format(mode.upper()) for mode in "abc"}
    columns = dict.fromkeys(seats.values(), lambda frame, random: random.uniform(0, 3, len(frame)))
    _, study = advised(planted(lambda frame: {"a": frame[seats["a"]], "c": frame[seats["b"]]}, **columns))
    assert seats["a"] in read(study, "a")
    assert all(read(study, mode) & set(seats.values()) <= {seats[mode]} for mode in "abc")


def test_more_of_a_good_attribute_is_not_undone_by_a_step_or_by_a_bonus_for_one_value():
    def effect(frame):
        return {"b": 0.5 * frame.runs_b - 1.5 * (frame.runs_b > 3) + (frame.runs_b == 6)}

    frame = planted(effect, runs_b=lambda frame, random: random.integers(1, 9, len(frame)))
    _, study = advised(frame, kit.model_text(PERSON, extra={"b": "+ g * runs_b"}, g=""))
    assert "==" not in study.models["m"].utility("b") and "runs_b > 3" not in study.models["m"].utility("b")


@pytest.mark.parametrize("method", ["likelihood", "lasso"])
def test_a_calibrated_model_gets_the_same_advice_and_stays_calibrated(method):
    frame, tables = planted(lambda frame: {"b": frame.female}, people=600), f'[model]\nmethod = "{method}"'
    plain, calibrated = (
        advised(frame, kit.model_text(PERSON, tables=tables + more))[1] for more in ("", "\n[calibration]\na = 0.7")
    )
    assert "female" in read(plain, "b")
    assert calibrated.models["m"] == plain.models["m"].but(calibration={"a": 0.7})


def test_a_strong_straight_effect_is_not_given_a_bend():
    columns = {f"quality_{mode}": lambda frame, random: random.gamma(2, 1, len(frame)) for mode in "abc"}
    frame = planted(lambda frame: {m: 2 * frame[f"quality_{m}"] for m in "abc"}, people=800, seed=2, **columns)
    sentences = [offer.sentence for offer in offers_in(advised(frame)[0])]
    assert sentences == ["Higher quality makes a, b and c more attractive"]


@pytest.mark.parametrize("is_read", [True, False])
def test_no_gap_rests_in_silence_on_an_attribute_that_was_recorded_only_for_the_chosen(is_read):
    frame = planted(lambda frame: {"b": 2.0 * (frame.income > 3)})
    frame["wait_b"] = np.where(frame.choice == "b", np.random.default_rng(0).choice([1, 2, 4, 6], len(frame)), 3)
    settings = {"extra": {"b": "+ b_wait * wait_b"}, "b_wait": ""} if is_read else {}
    finding, _ = advised(frame, kit.model_text(PERSON, **settings), terms=1)
    accuracy = next(part for part in finding.parts if getattr(part, "name", "") == "accuracy")
    assert ("Learned model" in [row[0] for row in accuracy.rows]) != is_read
    assert ("No learned model" if is_read else "That gap may be false") in finding.summary
    assert "wait_b" in finding.problems[0].cause


def test_a_duration_in_words_is_advised_as_its_minutes_are():
    frame = planted(lambda frame: {"b": frame.stay / 20}, people=500, stay=lambda f, r: r.integers(1, 40, len(f)))
    text = kit.model_text('traits = ["stay"]')
    numbers, words = (advised(each, text)[1] for each in (frame, frame.assign(stay=frame.stay.map("{} min".format))))
    assert "stay" in read(words, "b") and words.models["m"] == numbers.models["m"]
