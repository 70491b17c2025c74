from dataclasses import replace

import pytest

from core.project import open_project, save_project
from core.report.items import staleness, updated
from core.report.writing import write_report
from core.results import InputError, Progress
from core.study.report import Item, Look, Template
from tests.core import kit
from tests.core.report.studies import BlankPress, adding, fitted, usual, with_fare, with_items

CHANGES = {
    "data has": lambda study: replace(study, survey=kit.survey_of(kit.logit_survey(150, seed=1))),
    "set-up": lambda study: study.with_setup(study.setup.with_data(keep="id < 100")),
    "model has changed": lambda study: study.with_model("m", study.models["m"].with_parameter("asc_b", fixed=0.0)),
    "Labels": lambda study: study.with_setup(study.setup.with_note("time", label="Minutes on board")),
    "renamed": lambda study: study.renamed("m", "Base"),
}


@pytest.mark.parametrize("reason", CHANGES)
def test_a_stale_finding_is_never_written_and_is_updated_in_the_users_words(reason, tmp_path):
    study = adding(fitted(), "estimates", "m")
    (item,) = study.report.items
    captions = {"table fit 1": "How well it fits"}
    study = CHANGES[reason](with_items(study, replace(item, title="Mine", note="See below.", captions=captions)))
    with pytest.raises(InputError, match=f"“Mine” is out of date.*{reason}"):
        write_report(study, tmp_path / "r.html", BlankPress(), Progress())
    assert not list(tmp_path.iterdir())

    study, problems = updated(study, Progress())
    (name,) = study.models
    (now,) = study.report.items
    assert not problems and (now.title, now.note, now.captions) == ("Mine", "See below.", captions)
    shown = {row["parameter"]: row["estimate"] for row in now.finding.tables["parameters"].records()}
    assert study.is_current(name) and shown == kit.values(study.results[name].model)
    write_report(study, tmp_path / "r.html", BlankPress(), Progress())
    assert "How well it fits" in (tmp_path / "r.html").read_text("utf-8")


def test_a_scenario_outdates_only_what_draws_on_it():
    study = adding(adding(with_fare(fitted(), 0.8), "estimates", "m"), "shares", "m")
    study = with_fare(study, 0.5)
    assert [bool(staleness(study, item)) for item in study.report.items] == [False, True]
    assert updated(study, Progress())[0].report.items[1].finding.summary != study.report.items[1].finding.summary


def test_a_finding_of_a_deleted_model_stays_out_of_date():
    study = adding(fitted(), "estimates", "m")
    study, problems = updated(study.with_model("other", study.models["m"]).without("m"), Progress())
    assert "m has been deleted" in problems[0].cause and "Remove it" in problems[0].remedy
    assert staleness(study, study.report.items[0])


def test_another_model_or_a_moved_file_outdates_nothing():
    study = adding(fitted(), "estimates", "m")
    study = study.with_model("other", study.models["m"]).with_setup(study.setup.with_data(file="moved.csv"))
    assert not staleness(study, study.report.items[0])


def test_a_finding_is_added_once_and_before_the_model_card():
    study = adding(adding(usual(), "marginal_effects", "m"), "marginal_effects", "m")
    assert [item.analysis for item in study.report.items[-2:]] == ["marginal_effects", "card"]
    assert len(study.report.items) == len(usual().report.items) + 1


def test_a_report_is_saved_in_the_project_and_is_still_current(tmp_path):
    report = usual().report.inserted(0, Item(title="Purpose", note="運賃"))
    report = replace(report, title="T", look=Look("slide", True), paper="Letter", template=Template("a.dotx", "UEs="))
    save_project(replace(usual(), report=report), tmp_path / "p.whichway")
    study = open_project(tmp_path / "p.whichway")
    assert replace(study.report, items=()) == replace(report, items=())
    for name, each in (("before.html", replace(usual(), report=report)), ("after.html", study)):
        write_report(each, tmp_path / name, BlankPress(), Progress())
    assert (tmp_path / "before.html").read_bytes() == (tmp_path / "after.html").read_bytes()
    assert not any(staleness(study, item) for item in study.report.items)


def test_a_long_table_of_rows_starts_unticked_and_stays_as_the_user_leaves_it():
    for start in (fitted(), usual()):  # the standard report has SHAP without that table
        study = adding(start, "shap", "m")
        (item,) = (each for each in study.report.items if each.analysis == "shap")
        long = [key for key, part in item.parts.items() if len(getattr(part, "rows", ())) >= 150]
        assert list(item.omitted) == long and 0 < len(long) < len(item.finding.tables)
    study = CHANGES["Labels"](with_items(study, replace(item, omitted=())))
    assert updated(study, Progress())[0].report.items[0].omitted == ()
