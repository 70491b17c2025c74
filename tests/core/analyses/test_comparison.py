import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2
from sklearn import metrics
from sklearn.calibration import calibration_curve

from core import models
from core.analyses.comparison import COMPARISON
from core.analyses.comparison.ranking import intervals
from core.analyses.comparison.restriction import restriction
from core.commands.cli import run
from core.data.splits import folds, held_out
from core.project import open_project, save_project
from core.results import InputError, Progress
from core.spec.file import parse_spec
from core.study import holdout
from core.study.study import Study
from tests.core import kit

PERSON = 'person = "id"'
NEST = '[nests.bc]\nmembers = ["b", "c"]\nlambda = "lam"'
VARIANTS = {
    "full": {},
    "time only": {"term": "b_time * time", "b_cost": None},
    "cost only": {"term": "b_cost * cost", "b_time": None},
    "cost held": {"b_cost": "fixed = -0.6"},
    "cost bounded": {"b_cost": "upper = 0"},
    "one for both": {"term": "b * time + b * cost", "b_time": None, "b_cost": None, "b": ""},
    "log time": {"term": "b_time * log(time) + b_cost * cost"},
    "income": {"extra": {"b": "+ g * income"}, "g": ""},
    "nested": {"tables": NEST, "lam": ""},
    "nested with income": {"tables": NEST, "lam": "", "extra": {"b": "+ g * income"}, "g": ""},
    "mixed": {"b_time": 'distribution = "normal"', "tables": "[model]\ndraws = 64"},
    "lognormal": {"b_time": 'distribution = "negative_lognormal"'},
    "probit": {"tables": '[model]\nfamily = "probit"'},
    "classes": {"tables": '[classes.x]\nmembership = "d"\n[classes.y]', "d": "", "b_time": "by_class = true"},
    "rare": {"extra": {"b": "+ g * rare"}, "g": ""},
}


def study_of(frame, *names, data=PERSON):
    specs = {name: parse_spec(kit.model_text(data, **VARIANTS[name])) for name in names}
    return Study(kit.survey_of(frame), specs[names[0]].setup, {name: spec.model for name, spec in specs.items()})


def compare(study, **settings):
    return COMPARISON.run(study, "", COMPARISON.parse(settings), Progress())


def row(finding, table, model):
    return next(each for each in finding.tables[table].records() if each["model"] == model)


def by_hand(frame, mask, data=PERSON):
    """The full model, fitted on a file of only the training rows, and a logit written out for every row."""
    return kit.probabilities(frame, **kit.values(kit.fit(frame[~mask], kit.model_text(data)))).T


@pytest.fixture(scope="module")
def frame():
    return kit.logit_survey(500, 3).assign(w=lambda frame: 1.0 + frame.id % 4)


@pytest.mark.parametrize("weighted", [False, True])
def test_scores_are_scikit_learns(frame, weighted):
    data = PERSON + '\nweight = "w"' * weighted
    study = study_of(frame, "time only", "full", data=data)
    finding, mask = compare(study), held_out(study.choices(), 0.3, 1)
    found, weight = by_hand(frame, mask, data), frame.w if weighted else frame.w * 0 + 1
    likeliest, both = np.array(kit.MODES)[found.argmax(axis=1)], row(finding, "training", "full")
    for side, rows in (("train", ~mask), ("test", mask)):
        loss = metrics.log_loss(frame.choice[rows], found[rows], sample_weight=weight[rows])
        accuracy = metrics.accuracy_score(frame.choice[rows], likeliest[rows], sample_weight=weight[rows])
        assert both[f"{side}_cross_entropy"] == pytest.approx(loss)
        assert both[f"{side}_log_likelihood"] == pytest.approx(-loss * rows.sum())
        assert both[f"{side}_accuracy"] == pytest.approx(accuracy)
    best, worse = finding.tables["comparison"].records()
    gaps = np.average(found[mask] - (frame.choice[mask].to_numpy()[:, None] == np.array(kit.MODES)), 0, weight[mask])
    assert (best["model"], best["parameters"], best["cross_entropy"]) == ("full", 4, pytest.approx(loss))
    assert best["share_error"] == pytest.approx(np.abs(gaps).max())
    assert 0 < worse["low"] < worse["difference"] < worse["high"]
    assert "clearly ahead of time only" in finding.summary
    expected = metrics.confusion_matrix(frame.choice[mask], likeliest[mask], sample_weight=weight[mask])
    assert np.array([each[2:] for each in finding.tables["confusion"].rows[:3]]) == pytest.approx(
        expected / weight[mask].mean()
    )


def test_calibration_is_scikit_learns(frame):
    study = study_of(frame, "full")
    mask = held_out(study.choices(), 0.3, 1)
    found, chosen = by_hand(frame, mask)[mask], frame.choice[mask].to_numpy()[:, None] == np.array(kit.MODES)
    observed, given = calibration_curve(chosen[found > 0], found[found > 0], n_bins=10)
    line = compare(study).charts[-1].marks[1]
    assert (line.x, line.y) == (pytest.approx(given), pytest.approx(observed))


def test_folds_pool_the_predictions_for_everyone(frame):
    study = study_of(frame, "full")
    found = sum(by_hand(frame, mask) * mask[:, None] for mask in folds(study.choices(), 3, 1))
    pooled = row(compare(study, folds=3), "comparison", "full")
    assert pooled["cross_entropy"] == pytest.approx(metrics.log_loss(frame.choice, found))


def test_the_interval_resamples_people_and_not_rows(frame):
    by_person = np.random.default_rng(0).normal(size=500)
    (low,), (high,) = intervals(by_person.repeat(3)[None], study_of(frame, "full").choices(), 1, Progress())
    assert (high - low) / 2 == pytest.approx(1.96 * by_person.std() / np.sqrt(500), rel=0.06)


def test_a_handful_of_people_prove_nothing():
    assert "Too little was held out" in compare(study_of(kit.logit_survey(4, 200), "full", "time only")).summary


def test_a_split_by_row_says_so(frame):
    for finding in (compare(study_of(frame, "full"), by_row=True), compare(study_of(frame, "full", data=""))):
        assert "split by row" in finding.summary
        assert "split by row" in finding.tables["comparison"].title
    assert "by row" not in compare(study_of(frame, "full")).summary


def test_counts_are_split_as_the_repeated_rows_would_be(frame):
    repeated = frame.loc[frame.index.repeat(frame.w)]
    counted = compare(study_of(frame, "full", data='weight = "w"\nweight_kind = "count"'))
    expected = compare(study_of(repeated, "full", data=""))
    assert counted.tables["training"].rows[0][1:] == pytest.approx(expected.tables["training"].rows[0][1:])


def test_a_panel_model_is_scored_choice_by_choice():
    frame, random = kit.attributes(200, 6)
    tastes = random.normal(-1, 1, 200).repeat(6)
    frame = kit.with_choices(frame, kit.utilities(frame, b_time=tastes) + random.gumbel(size=(3, 1200)))
    study = study_of(frame, "mixed")
    training = frame[~held_out(study.choices(), 0.3, 1)]
    model = kit.fit(training, kit.model_text(PERSON, **VARIANTS["mixed"]))
    found = model.probabilities(study_of(training, "mixed").choices()).T
    shown = row(compare(study), "training", "mixed")["train_log_likelihood"]
    assert shown == pytest.approx(-metrics.log_loss(training.choice, found, normalize=False))
    assert shown < model.fit.log_likelihood - 10
    assert "likelihood_ratio" not in compare(study_of(frame, "full", "mixed")).tables


def test_a_model_that_is_left_out_for_blanks_is_told_where_its_repairs_are(frame):
    frame = frame.assign(rare=np.where(frame.index < 40, np.nan, frame.index % 2))
    assert compare(study_of(frame, "rare", "full")).problems[0].remedy.endswith("to be offered repairs.")


def test_a_model_that_fails_on_the_training_rows_is_reported_and_the_rest_compared(frame):
    frame = frame.assign(rare=held_out(study_of(frame, "full").choices(), 0.3, 1) * 1)
    finding = compare(study_of(frame, "rare", "full"))
    assert [each[:2] for each in finding.tables["comparison"].rows] == [
        ("full", "Multinomial logit"),
        ("rare", "Could not be scored"),
    ]
    assert finding.problems[0].cause.startswith("rare is left out")
    with pytest.raises(InputError, match="rare is left out"):
        compare(study_of(frame, "rare"))


def test_only_a_changed_model_is_fitted_again(frame, monkeypatch):
    study, fits, fit = study_of(frame, "full", "log time"), [], models.fit
    holdout._refits.clear()
    monkeypatch.setattr(models, "fit", lambda spec, *rest: fits.append(spec.model) or fit(spec, *rest))
    compare(study)
    changed = study.models["log time"].with_parameter("b_cost", upper=0.0)
    compare(study.with_model("log time", changed).renamed("full", "other"))
    assert fits == [*study.models.values(), changed]


@pytest.mark.parametrize(
    ("small", "large", "on_boundary"),
    [
        ("time only", "full", False),
        ("time only", "income", False),
        ("cost held", "full", False),
        ("one for both", "full", False),
        ("time only", "cost bounded", True),
        ("full", "nested", True),
        ("full", "mixed", True),
        ("cost only", "mixed", True),
        ("full", "time only", None),
        ("time only", "cost only", None),
        ("time only", "log time", None),
        ("time only", "cost held", None),
        ("time only", "one for both", None),
        ("full", "cost bounded", None),
        ("full", "lognormal", None),
        ("full", "probit", None),
        ("full", "classes", None),
        ("nested", "mixed", None),
        ("mixed", "income", None),
    ],
)
def test_nesting_is_proved_or_not_claimed(frame, small, large, on_boundary):
    study = study_of(frame, small, large)
    proof = restriction(study.spec(small), study.spec(large), study.choices())
    assert (proof and proof.on_boundary) == on_boundary


@pytest.mark.parametrize(("large", "share"), [("income", 1), ("nested", 0.5)])
def test_the_likelihood_ratio_is_on_all_rows_and_halved_at_a_boundary(large, share):
    frame = kit.logit_survey(500, 3, seed=2)
    (test,) = compare(study_of(frame, "full", large, "log time", data="")).tables["likelihood_ratio"].records()
    small, big = (kit.fit(frame, kit.model_text(**VARIANTS[name])).fit.log_likelihood for name in ("full", large))
    assert (test["restricted"], test["unrestricted"], test["df"]) == ("full", large, 1)
    assert test["statistic"] == pytest.approx(2 * (big - small)) and big > small + 0.01
    assert test["p"] == pytest.approx(share * chi2.sf(2 * (big - small), 1))


def test_two_restrictions_with_one_at_a_boundary_are_read_from_a_mixture():
    study = study_of(kit.logit_survey(500, 3, seed=2), "full", "nested with income", data="")
    (test,) = compare(study).tables["likelihood_ratio"].records()
    assert test["df"] == 2 and test["p"] == pytest.approx(chi2.sf(test["statistic"], [1, 2]).mean())
    (clear,) = compare(study_of(kit.logit_survey(), "time only", "full")).tables["likelihood_ratio"].records()
    assert (test["reading"], clear["reading"]) == ("The simpler will do", "The richer fits clearly better")


def test_asking_each_person_everything_four_times_adds_no_evidence(frame):
    studies = (study_of(each, "full", "income") for each in (frame, frame.loc[frame.index.repeat(4)]))
    once, again = (compare(study).tables["likelihood_ratio"].records()[0] for study in studies)
    assert again["statistic"] == pytest.approx(4 * once["statistic"], rel=1e-4)
    assert again["p"] == pytest.approx(once["p"], rel=1e-4)


def test_with_survey_weights_the_test_is_close_to_the_robust_t_test(frame):
    frame, data = frame.assign(w=frame.w**3), 'weight = "w"'
    (test,) = compare(study_of(frame, "full", "income", data=data)).tables["likelihood_ratio"].records()
    model = kit.fit(frame, kit.model_text(data, **VARIANTS["income"]))
    assert test["correction"] > 1.5
    assert test["p"] == pytest.approx(chi2.sf((kit.values(model)["g"] / kit.errors(model)["g"]) ** 2, 1), rel=0.02)


def test_it_is_saved_and_goes_out_of_date_with_any_model_or_the_data(frame, tmp_path):
    study = study_of(frame, "full", "time only")
    finding = compare(study)
    save_project(study.with_joint("comparison", study.stamped(finding)), tmp_path / "p.whichway")
    study = open_project(tmp_path / "p.whichway")
    assert repr(study.joint_finding("comparison")) == repr(finding)
    assert study.with_setup(study.setup.with_note("time", label="Time")).joint_finding("comparison")
    for changed in (
        study.with_model("time only", study.models["full"]),
        study.with_model("third", study.models["full"]),
        study.without("time only"),
        study.renamed("full", "other"),
        study.with_setup(study.setup.with_data(keep="id > 3")),
        replace(study, survey=kit.survey_of(frame[1:])),
    ):
        assert changed.joint_finding("comparison") is None


def test_the_command_line_compares_a_project_with_no_results(frame, tmp_path, capsys):
    study = study_of(frame, "time only", "full")
    save_project(study, tmp_path / "p.whichway")
    assert run(["analyse", "comparison", str(tmp_path / "p.whichway"), "--set", "held_out=20", "--json"]) == 0
    best = json.loads(capsys.readouterr().out)["tables"]["comparison"][0]
    assert best["cross_entropy"] == row(compare(study, held_out=20), "comparison", "full")["cross_entropy"]


def test_an_advised_model_is_neither_ranked_nor_tested_on_the_people_that_chose_its_terms():
    study = study_of(kit.logit_survey(), "time only", "full")
    study = study.with_model("full", study.models["full"].with_parameter("b_cost", selected=True))
    finding = compare(study)
    assert [each[0] for each in finding.tables["comparison"].rows] == ["time only"]
    assert "full is not ranked" in finding.summary and "likelihood_ratio" not in finding.tables
    plain = row(compare(study_of(kit.logit_survey(), "full")), "comparison", "full")
    assert row(finding, "advised", "full")["flattered_cross_entropy"] == pytest.approx(plain["cross_entropy"])
    assert not any("behind the best" in part.title for part in finding.parts)  # one model is behind none
    assert list(compare(replace(study, models={"full": study.models["full"]})).tables) == ["advised"]


def test_of_models_that_predict_alike_the_one_with_fewer_parameters_comes_first():
    study = study_of(kit.logit_survey(), "nested", "full")
    finding = compare(study.with_model("nested", study.models["nested"].with_parameter("lam", lower=0.9999999)))
    assert [each[:1] + each[3:4] for each in finding.tables["comparison"].rows] == [("full", 0), ("nested", 0)]
    assert "nested does exactly as well" in finding.summary
