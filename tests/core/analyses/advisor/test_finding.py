"""What the advisor finds, and that it finds nothing where there is nothing."""

from dataclasses import replace

import numpy as np
import pytest

from core.analyses.advisor.advice import advise, as_it_stands
from core.analyses.advisor.analysis import ADVICE
from core.analyses.advisor.candidates import Candidate
from core.analyses.advisor.factors import Factor
from core.analyses.advisor.offers import offers_in
from core.analyses.advisor.variables import variables_of
from core.analyses.fit.estimates import ESTIMATES
from core.project import open_project, save_project
from core.results import InputError, Progress
from core.spec.terms import Grid, Vocabulary
from core.spec.terms.wording import title
from core.study.holdout import Split
from resources import FOLDER
from tests.core import kit
from tests.core.analyses.advisor.kit import advised, planted, products, read
from tests.simulators.commuters import BENDS

FOUR = ("a", "b", "c", "d")


def bend(frame):
    return {"b": 0.9 * np.maximum(frame.time_b - 2, 0)}


@pytest.fixture(scope="module")
def commuters():
    study = kit.estimated(kit.opened(FOLDER / "examples" / "commuters.toml"))
    return study, ADVICE.run(study, "m", None, Progress())


def test_it_finds_what_is_planted_in_the_commuter_example_and_no_more(commuters):
    study, finding = commuters
    model = offers_in(finding)[-1].together
    for each in BENDS.values():
        assert f"max({each.column.rpartition('_')[2]} - {each.threshold}, 0)" in model.utilities[each.alternative]
    assert 'gender == "Woman"' in model.utilities["cycle"] and 'area == "Rural"' in model.utilities["car"]
    assert {name: each.distribution for name, each in model.random.items()} == {
        "asc_cycle": "normal",
        "b_time": "negative_lognormal",
    }
    sentences = [offer.sentence for offer in offers_in(finding)]
    assert len(sentences) == 7 and "Wait for the bus matters less after about 10 minutes" in sentences
    assert "Walking time matters more after about 30 minutes" in sentences
    grid = Grid.read(model, Vocabulary(study.setup, study.choices().alternatives, study.survey.columns))
    assert not any(term.is_formula for term in grid.terms)
    assert "Age beyond 50" in [title(grid, term) for term in grid.terms]


def test_a_trait_with_blanks_is_named_and_is_found_once_they_are_filled():
    frame = planted(lambda frame: {"c": 0.5 * frame.income}, people=600)
    frame.loc[frame.id % 20 == 0, "income"] = np.nan
    finding, study = advised(frame, kit.model_text('person = "id"\ntraits = ["income", "female"]'))
    (problem,) = finding.problems
    assert not offers_in(finding) and "could not try income, because of blanks" in problem.cause
    again = ADVICE.run(kit.estimated(study.repaired("m", *problem.repairs)), "m", None, Progress())
    assert "income" in offers_in(again)[0].sentence and not again.problems


def test_a_model_with_every_parameter_fixed_gets_advice():
    fixed = dict.fromkeys(("asc_b", "asc_c", "b_time", "b_cost"), "fixed = 0")
    finding, study = advised(planted(people=400), kit.model_text('person = "id"', **fixed))
    assert offers_in(finding) and study.results["m"].model.estimates.names


def test_advice_is_saved_with_what_apply_needs(commuters, tmp_path):
    study, finding = commuters
    save_project(study.with_finding("m", "advice", finding), tmp_path / "a.whichway")
    assert offers_in(open_project(tmp_path / "a.whichway").results["m"].findings["advice"]) == offers_in(finding)


def test_it_finds_nothing_in_data_from_the_model_itself():
    def w(frame, random):
        return random.lognormal(0, 0.8, 400).repeat(3)

    text = kit.model_text('person = "id"\nweight = "w"')
    findings = [advised(planted(people=400, seed=seed, w=w), text)[0] for seed in range(20)]
    assert sum("found nothing" in each.summary and not each.attached for each in findings) >= 19


def test_repeating_each_persons_choice_is_no_evidence():
    frames = (planted(people=300, tasks=1, seed=seed) for seed in range(2))
    for frame in (each.loc[each.index.repeat(8)] for each in frames):
        assert not advised(frame, kit.model_text('cluster = "id"'))[0].attached
    assert advised(frame, kit.model_text(), terms=1)[0].attached  # it is, if they pass for different people


def test_the_score_statistic_is_near_the_robust_wald_statistic_of_a_refit():
    frame = planted(lambda frame: {"b": 0.3 * frame.female})
    study = kit.fitted(frame, kit.model_text('person = "id"'))
    step = as_it_stands(study.results["m"].model, study.setup, study.choices(), Progress())
    female = next(each for each in variables_of(step.watch.roles, step.features.cells, ()) if each.name == "female")
    (score,) = step.tester.test([Candidate(("b",), (Factor(female),))], Progress()).values()
    refit = kit.fit(frame, kit.model_text('person = "id"', extra={"b": "+ g * female"}, g=""))
    assert score.statistic == pytest.approx((kit.values(refit)["g"] / kit.errors(refit)["g"]) ** 2, rel=0.05)
    assert score.gain == pytest.approx(refit.fit.log_likelihood - study.results["m"].model.fit.log_likelihood, rel=0.02)


def test_wide_long_and_counted_data_get_the_same_advice():
    frame = planted(bend, people=2500)
    _, wide = advised(frame)
    _, long = advised(kit.as_long(frame), kit.model_text('person = "id"', long=True))
    _, counted = advised(
        frame.assign(n=2), kit.model_text('person = "id"\nweight = "n"\nweight_kind = "count"'), terms=1
    )
    assert wide.models == long.models == counted.models and "max(time - 2, 0)" in wide.models["m"].utilities["b"]
    note = ESTIMATES.run(wide, "m", None, Progress()).tables["parameters"].note
    assert "selected on this data" in note


def test_the_held_out_choices_play_no_part_in_choosing():
    study = kit.fitted(planted(bend, people=2500), kit.model_text('person = "id"'))
    data, split = study.choices(), Split(0.2)
    shuffled = replace(
        data, chosen=np.where(split.divide(data)[1][0] & (data.chosen == 0) & data.available[2], 2, data.chosen)
    )
    one, other = (
        advise(study.results["m"].model, study.setup, each, split, 20, (), Progress()) for each in (data, shuffled)
    )
    assert one.ranked and [each.stage.model for each in one.ranked] == [each.stage.model for each in other.ranked]


def test_it_splits_a_shared_coefficient_and_groups_categories():
    def region(frame, random):
        return random.choice(["N", "E", "S", "W", "<b>&"], len(frame))

    frame = planted(
        lambda frame: {"a": -0.5 * frame.cost_a, "b": 1.0 * frame.region.isin(["N", "<b>&"])}, region=region
    )
    model = advised(frame)[1].models["m"]
    assert "b_cost_a * cost" in model.utilities["a"] and "b_cost * cost" not in model.utilities["a"]
    assert 'region in ("<b>&", "N")' in model.utilities["b"] and len(model.parameters) == 6


def test_it_finds_a_log_and_an_attribute_that_was_never_declared():
    def seats(frame, random):
        return random.integers(1, 40, len(frame))

    def effect(frame):
        return {
            m: 0.6 * frame[f"cost_{m}"] - 1.5 * np.log(frame[f"cost_{m}"]) + 0.03 * frame[f"seats_{m}"] for m in "abc"
        }

    _, study = advised(planted(effect, seats_a=seats, seats_b=seats, seats_c=seats))
    for mode in "abc":
        assert {name for name in read(study, mode) if "seats" in name} == {f"seats_{mode}"}
        assert "log(" in study.models["m"].utilities[mode] or "boxcox(" in study.models["m"].utilities[mode]


def test_it_finds_a_nest_and_then_has_no_more_to_say():
    frame, random = kit.attributes(2500, 2, 1, FOUR)
    shares = np.exp(kit.utilities(frame, FOUR) / [[0.4], [0.4], [1], [1]]) * [frame[f"av_{m}"] for m in FOUR]
    shares[:2] *= shares[:2].sum(axis=0) ** (0.4 - 1)
    frame = kit.with_choices(frame, np.log(shares + 1e-300) + random.gumbel(size=shares.shape), FOUR)
    finding, study = advised(frame, kit.model_text('person = "id"', modes=FOUR))
    assert [list(nest.members) for nest in study.models["m"].nests.values()] == [["a", "b"]]
    assert len(finding.attached) == 1 and not ADVICE.run(study, "m", None, Progress()).attached


def test_one_utility_for_many_zones_gets_a_shared_term():
    zones = tuple(f"z{number}" for number in range(18))
    frame = planted(lambda f: {z: -0.5 * f[f"time_{z}"] * f.female for z in zones}, 800, 1, modes=zones)
    text = """[data]\nsituation = "id"\nalternative = "mode"\nchoice = "chosen"
    [alternatives."*"]\nutility = "b_time * time + b_cost * cost"\n[parameters]\nb_time = {}\nb_cost = {}"""
    _, study = advised(kit.as_long(frame, zones), text)
    assert products(study, "z3") == [{"time"}, {"cost"}, {"time", "female"}]


def test_a_probit_or_an_unknown_column_is_refused_in_words():
    with pytest.raises(InputError, match="Did you mean income"):
        advised(planted(people=100), bar=["incom"])
    with pytest.raises(InputError, match="improves logits"):
        advised(planted(people=100), kit.model_text(tables='[model]\nfamily = "probit"\ndraws = 16'))


def test_advice_in_another_unit_is_not_taken_for_current(commuters):
    study, _ = commuters
    changed = study.with_setup(study.setup.with_note("walk_time", unit="seconds"))
    assert ADVICE.key(None, changed) != ADVICE.key(None, study)


def test_the_bar_only_moves_forward(commuters):
    steps = []
    ADVICE.run(commuters[0], "m", ADVICE.parse({"terms": 2}), Progress(steps.append))
    fractions = [step.fraction for step in steps]
    assert fractions == sorted(fractions) and fractions[0] == 0 and fractions[-1] > 0.9


def test_a_log_is_found_and_shown_where_rivals_have_nearly_the_same_costs():
    frame, random = kit.attributes(2000, 3, modes=("a", "b"))
    trip = random.uniform(1, 30, len(frame))
    frame = frame.assign(**{f"cost_{mode}": trip * random.uniform(0.8, 1.2, len(frame)) for mode in "ab"})
    utilities = np.array([-frame[f"time_{mode}"] - 9 * np.log(frame[f"cost_{mode}"]) for mode in "ab"])
    frame = kit.with_choices(frame, utilities + random.gumbel(size=utilities.shape), ("a", "b"))
    finding, study = advised(frame, kit.model_text(modes=("a", "b")), terms=1)
    card, utility = finding.charts[1], study.models["m"].utilities["a"]
    assert "log(" in utility or "boxcox(" in utility
    lines = {mark.name: mark.y for mark in card.marks if hasattr(mark, "y")}
    assert lines["Your model"][0] - lines["Advised"][0] > 0.08  # a straight cost misses that cheap trips respond too
