"""What learned models read, and what they refuse."""

import numpy as np
import pandas as pd
import pytest

from core import models
from core.data.prepare import for_prediction
from core.results import InputError, Progress
from core.spec.file import parse_spec, spec_text
from core.study.opening import open_model_file
from tests.core import kit
from tests.core.models.families import LEARNED, learned_text

FRAME = kit.logit_survey(150)
QUICK = "epochs = 3\nmembers = 2"


def predicted(model, frame):
    return model.probabilities(for_prediction(kit.survey_of(frame), model.spec.setup, model.codes))


def complaints(model, frame):
    return [each.cause for each in model.check(for_prediction(kit.survey_of(frame), model.spec.setup, model.codes))]


def repaired(frame, text, label):
    repair = next(r for problem in kit.refusal(frame, text) for r in problem.repairs if r.label.startswith(label))
    return kit.estimated(kit.study_of(frame, text).repaired("m", repair)).results["m"].model


@pytest.mark.parametrize("family", LEARNED)
def test_cells_of_unavailable_alternatives_are_never_read(family):
    text = learned_text(family, 'traits = ["income"]', QUICK)
    blank, wild = (FRAME.assign(time_c=FRAME.time_c.where(FRAME.av_c == 1, filler)) for filler in (np.nan, 1e9))
    np.testing.assert_array_equal(predicted(kit.fit(blank, text), wild), predicted(kit.fit(wild, text), blank))


@pytest.mark.parametrize("family", ["asu_dnn", "f_dnn", "attention", "cnn", "tree", "gaussian_process"])
def test_alternatives_may_have_different_attributes(family):
    text = learned_text(family, learning=QUICK).replace(', cost = "cost_a"', ', effort = "time_a ** 2"')
    study = kit.fitted(FRAME, text.replace('time = "time_c", cost = "cost_c"', ""))
    traits = {"income": True, "female": True}
    expected = [{"time_a": True} | traits, {"time_b": True, "cost_b": True} | traits, traits]
    assert study.results["m"].model.inputs(study.choices()) == expected


@pytest.mark.parametrize("kinds", [["north", "south", "east"], [7, 1, 4]])
def test_categories_are_learned_and_new_ones_named(kinds):
    frame, random = kit.attributes(400)
    region = random.integers(3, size=len(frame))
    utilities = kit.utilities(frame) + np.outer([4, 0, 0], region == 2)
    frame = kit.with_choices(frame, utilities + random.gumbel(size=utilities.shape))
    frame["region"] = np.array(kinds)[region]
    roles = 'traits = ["region"]' + '\ncategorical = ["region"]' * (kinds[0] == 7)
    model = kit.fit(frame, learned_text("asu_dnn", roles, "members = 2"))
    shares = [predicted(model, frame.assign(region=kind))[0].mean() for kind in kinds]
    assert shares[2] > max(shares[:2]) + 0.3
    [complaint] = complaints(model, frame.assign(region=frame.region.mask(frame.index == 4, kinds[0] * 2)))
    assert complaint.startswith(f"region is “{kinds[0] * 2}” in row 5")
    assert "region is blank in row 5" in complaints(model, frame.assign(region=frame.region.mask(frame.index == 4)))[0]
    assert complaints(model, frame.drop(columns="region")) == ["The model reads region, which this file lacks."]


def test_blanks_and_stray_words_get_the_doctors_repairs():
    frame, text = FRAME.assign(income=FRAME.income.mask(FRAME.index < 3)), learned_text("f_dnn", learning=QUICK)
    assert "income is blank in 3 rows" in kit.refusal(frame, text)[0].cause
    assert repaired(frame, text, "Fill").fit.observations == len(frame)
    assert repaired(frame, text, "Leave these").fit.observations == len(frame) - 3
    assert repaired(frame, text, "Leave income").spec.setup.data.traits == ("female",)
    worded = FRAME.assign(time_a=FRAME.time_a.astype(str).mask(FRAME.index == 1, "long"))
    assert "holds “long” in row 2" in kit.refusal(worded, text)[0].cause


def test_an_outcome_of_the_choice_is_flagged_whatever_its_name():
    text = learned_text("asu_dnn", learning=QUICK)
    as_trait = FRAME.assign(income=FRAME.income * (FRAME.choice == "b"))
    assert "income gives away the choice" in kit.refusal(as_trait, text)[0].cause
    assert repaired(as_trait, text, "Leave").spec.setup.data.traits == ("female",)
    assert repaired(as_trait, text, "It was known").spec.model.learning.trusted == ("income",)
    as_attribute = FRAME.assign(cost_a=FRAME.cost_a * (FRAME.choice == "a"))
    assert repaired(as_attribute, text, "Leave").spec.setup.attribute_names == ("time",)


def test_a_trait_that_only_singles_out_a_few_loyal_people_is_not_flagged():
    frame = kit.logit_survey(200, 9)
    frame["choice"] = np.where(frame.id.isin([3, 50, 77]), "b", frame.choice.replace("b", "a"))
    study = kit.study_of(frame, learned_text("asu_dnn"))
    assert not models.check(study.spec("m"), study.choices(), Progress())


def test_an_input_that_never_varied_has_no_effect():
    model = kit.fit(FRAME.assign(income=2.0), learned_text("asu_dnn", learning=QUICK))
    np.testing.assert_array_equal(predicted(model, FRAME), predicted(model, FRAME.assign(income=2.0)))


def test_of_all_the_mtc_columns_only_occupancy_is_flagged(shared):
    study = open_model_file(shared / "reference" / "mtc-mnl.toml")
    data, spec = study.choices(), study.spec("mtc-mnl")
    traits = [name for name in data.columns if data.columns[name].ndim == 1]
    spec = spec.but(setup=spec.setup.with_data(traits=traits), model=spec.model.with_options(family="asu_dnn"))
    errors = [each.cause for each in models.check(spec, data, Progress()) if each.severity == "error"]
    assert [cause.split(":")[0] for cause in errors] == ["vocc gives away the choice"]


def test_long_data_without_attributes_is_offered_the_utilities_columns():
    long, text = kit.as_long(FRAME), learned_text("asu_dnn", 'person = "id"', QUICK, long=True)
    wide = kit.fit(FRAME, learned_text("asu_dnn", 'person = "id"', QUICK))
    np.testing.assert_allclose(predicted(repaired(long, text, "Use time and cost"), long), predicted(wide, FRAME))
    as_trait = learned_text("asu_dnn", 'traits = ["time"]', QUICK, long=True)
    assert repaired(long, as_trait, "Make time").spec.setup.attribute_names == ("time",)


ZONES = """
[data]
situation = "trip"
alternative = "zone"
choice = "chosen"
traits = ["income"]
[alternatives."*"]
attributes = { distance = "distance", jobs = "jobs" }
utility = "b * distance"
[parameters]
b = {}
[learning]
members = 2
[model]
"""


def trips(zones, number=500):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"trip": np.arange(number).repeat(zones), "zone": np.tile(np.arange(zones), number)})
    frame["distance"], frame["jobs"] = random.uniform(0, 10, len(frame)), random.lognormal(size=len(frame))
    frame["income"] = random.uniform(1, 5, number).repeat(zones)
    utilities = (np.log(frame.jobs) - 0.5 * frame.distance).to_numpy().reshape(number, zones)
    chosen = (utilities + random.gumbel(size=utilities.shape)).argmax(axis=1)
    truth = np.exp(utilities.T) / np.exp(utilities).sum(axis=1)
    return frame.assign(chosen=(frame.zone == chosen.repeat(zones)) * 1), truth


@pytest.mark.parametrize("family", ["asu_dnn", "l_mnl", "gaussian_process"])
def test_many_zones_share_one_rule_that_serves_new_zones_too(family):
    model = kit.fit(trips(120)[0], f'{ZONES}family = "{family}"')
    frame, truth = trips(150, 40)
    assert not complaints(model, frame)
    assert np.abs(predicted(model, frame) - truth).sum(axis=0).mean() / 2 < 0.17  # equal shares are 0.6 away


def test_other_families_refuse_many_zones_with_a_remedy():
    assert repaired(trips(30, 60)[0], f'{ZONES}family = "f_dnn"', "Use ASU").spec.model.options.family == "asu_dnn"


def test_roles_and_settings_are_part_of_a_learned_model():
    learned, logit = parse_spec(learned_text("asu_dnn", learning="width = 9")), parse_spec(kit.model_text())
    assert parse_spec(spec_text(learned)) == learned and learned.model.settings.width == 9
    for role in ("traits", "categorical", "less_is_better"):
        for spec in (learned, logit):
            assert spec.fits_like(spec.but(setup=spec.setup.with_data(**{role: ("x",)}))) == (spec is logit)


def test_a_hybrid_with_a_nest_is_refused_for_that_alone():
    tables = '[model]\nfamily = "tastenet"\n[nests.g]\nmembers = ["b", "c"]\nlambda = "l"'
    study = kit.study_of(kit.logit_survey(100), kit.model_text('traits = ["income"]', tables=tables, l="start = 0.8"))
    with pytest.raises(InputError) as raised:
        kit.estimated(study)
    assert [each.cause for each in raised.value.problems] == ["TasteNet builds on a plain logit."]
