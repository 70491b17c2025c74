from dataclasses import replace
from functools import partial

import pytest

from core.analyses import BY_NAME
from core.report.blocks import heading_of
from core.report.items import computed, stale_problems
from core.report.standard import chosen, standard
from core.results import Dots, Progress, Rug, Strands
from core.study.opening import open_model_file
from core.study.report import Item
from resources import FOLDER
from tests.core import kit
from tests.core.models import families
from tests.core.report.studies import adding, fitted, found, several, usual, with_fare, with_items

small = partial(kit.model_text, 'person = "id"', "b_cost * cost", b_time=None)
KINDS = {
    "nested": small(tables=families.NEST, l=""),
    "mixed": small(tables=families.DRAWS, b_cost=families.NORMAL),
    "classes": kit.model_text('person = "id"', tables=families.CLASSES, **families.BY_CLASS),
    "trees": families.learned_text("tree", 'person = "id"', "depth = 3", modes=("a", "b")),
}


def has_records(study):
    findings = [item.finding for item in study.report.items if item.finding]
    marks = [mark for each in findings for chart in each.charts for mark in chart.marks]
    keys = {column.key for each in findings for table in each.tables.values() for column in table.columns}
    return any(isinstance(mark, Dots | Strands | Rug) for mark in marks) or bool(keys & {"row", "id"})


def test_it_has_the_usual_parts_in_order():
    study = standard(with_fare(fitted(), 0.8), Progress())
    order = [item.analysis for item in study.report.items]
    wanted = ["sample", "equations", "estimates", "elasticities", "shap", "shares", "card"]
    assert [each for each in order if each in wanted] == wanted and order[-1] == "card"
    assert "Fare" in found(study, "shares").summary and found(study, "shares").tables
    assert found(usual(), "shares").summary.startswith("Left out.")
    assert not has_records(study) and not stale_problems(study)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_has_one_without_individuals(kind):
    frame = kit.logit_survey(80, 3, modes=("a", "b") if kind == "trees" else kit.MODES)
    study = standard(kit.study_of(frame, KINDS[kind]), Progress())
    assert not has_records(study) and found(study, "estimates").tables and found(study, "card").tables
    if kind == "trees":
        assert found(study, "elasticities").summary.startswith("Left out. Trees predict in steps")


def test_records_are_there_only_when_the_user_added_them():
    study = adding(usual(), "shap", "m")
    assert has_records(study) and has_records(standard(study, Progress()))
    assert not has_records(standard(fitted().with_finding("m", "shap", found(study, "shap")), Progress()))


def test_making_it_again_keeps_the_users_findings_and_words():
    study = adding(usual(), "marginal_effects", "m")
    first, *rest = study.report.items
    study = standard(with_items(study, Item(note="Why"), replace(first, title="Survey"), *rest), Progress())
    assert [item.heading for item in study.report.items[:2]] == ["", "Survey"]
    assert [item.analysis for item in study.report.items[-2:]] == ["marginal_effects", "card"]
    assert len(study.report.items) == len(rest) + 2


def test_a_model_that_cannot_be_estimated_is_left_out_with_the_reason():
    study = several()
    (item,) = (item for item in study.report.items if item.models == ("broken",))
    assert "nowhere" in item.finding.summary and "broken (not estimated)" in found(study, "journal").summary
    assert [item.models for item in study.report.items[-2:]] == [("full",), ("short",)]
    assert heading_of(study, study.report.items[0]) == "The data"


def test_a_route_study_has_one_without_what_is_for_choices():
    study = standard(open_model_file(FOLDER / "examples" / "town.toml"), Progress())
    assert "Left out." not in repr(study.report) and "Theory check" not in repr(study.report)
    assert found(study, "busiest_links").charts
    assert "trips" in found(study, "sample").summary and found(study, "card").tables
    assert str(FOLDER) not in repr(study.report)


def test_making_it_again_keeps_a_retitled_section():
    study = several()
    at = study.report.place_of(Item(title="short"))
    report = study.report.with_item(at, replace(study.report.items[at], title="Without cost"))
    again = standard(replace(study, report=report), Progress()).report
    assert again.items[at].title == "Without cost" and again.place_of(Item(title="short")) is None


def test_making_it_again_keeps_the_journal_table_of_one_model():
    study = with_items(fitted(), computed(fitted(), chosen(BY_NAME["journal"], title="Mine"), Progress()))
    assert [item.heading for item in standard(study, Progress()).report.items[:2]] == ["The data", "Mine"]


def test_the_words_on_a_finding_of_all_models_outlast_a_further_model():
    first, *rest = usual().report.items
    study = with_items(usual(), replace(first, title="Survey", note="Of 2024"), *rest)
    study = study.with_model("n", study.models["m"]).with_result("n", study.results["m"])
    (item,) = (each for each in standard(study, Progress()).report.items if each.analysis == "sample")
    assert (item.heading, item.note, item.models) == ("Survey", "Of 2024", ("m", "n"))
