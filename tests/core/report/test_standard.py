import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from core.analyses import BY_NAME
from core.analyses.reporting import brevity
from core.analyses.reporting.privacy import without_individuals
from core.data.choices import name_rows
from core.data.network.ids import named
from core.report.blocks import heading_of
from core.report.items import computed, stale_problems
from core.report.standard import chosen, standard
from core.results import Dots, Finding, Problem, Progress, Rug, Strands
from core.spec import Setup
from core.spec.file import parse_spec
from core.study.opening import open_model_file
from core.study.report import Item
from resources import FOLDER
from tests.core import kit
from tests.core.models import families
from tests.core.report.studies import adding, fitted, usual, with_fare, with_items


def found(study, analysis):
    return next(item.finding for item in study.report.items if item.analysis == analysis)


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


small = partial(kit.model_text, 'person = "id"', "b_cost * cost", b_time=None)
KINDS = {
    "nested": small(tables=families.NEST, l=""),
    "mixed": small(tables=families.DRAWS, b_cost=families.NORMAL),
    "classes": kit.model_text('person = "id"', tables=families.CLASSES, **families.BY_CLASS),
    "trees": families.learned_text("tree", 'person = "id"', "depth = 3", modes=("a", "b")),
}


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


def test_a_tiny_group_is_not_named():
    frame = kit.logit_survey(100).assign(job=lambda each: np.where(each.id == 7, "Mayor", "Other"))
    study = standard(kit.study_of(frame, kit.model_text('person = "id"\ntraits = ["job"]')), Progress())
    assert "Fairness by job" in repr(study.report) and "Mayor" not in repr(study.report)


@pytest.mark.parametrize(
    ("place", "left"),
    [
        (name_rows(np.array([1233])), "one row"),
        (name_rows(np.arange(700, 1900)), "1,200 rows"),
        (named("trip", np.array(["A 77"])), "one trip"),
        (named("trip", np.array(["A77", "B77"])), "2 trips"),
    ],
)
def test_messages_name_no_record_and_no_folder(place, left):
    setup = Setup().with_data(file="C:\\Users\\ann\\survey.csv")
    problem = Problem(f"It is blank in {place}.", f"Look at {setup.data.file}.")
    (cleaned,) = without_individuals(Finding("", "", problems=(problem,)), setup).problems
    assert cleaned.message == f"It is blank in {left}. Look at survey.csv."


def test_making_it_again_keeps_the_users_findings_and_words():
    study = adding(usual(), "marginal_effects", "m")
    first, *rest = study.report.items
    study = standard(with_items(study, Item(note="Why"), replace(first, title="Survey"), *rest), Progress())
    assert [item.heading for item in study.report.items[:2]] == ["", "Survey"]
    assert [item.analysis for item in study.report.items[-2:]] == ["marginal_effects", "card"]
    assert len(study.report.items) == len(rest) + 2


@pytest.fixture(scope="module")
def several():
    short = parse_spec(kit.model_text(term="b_time * time", b_cost=None)).model
    broken = short.but(utilities={"*": "b_time * nowhere"})
    study = replace(fitted(), models={"full": fitted().models["m"], "short": short, "broken": broken}, results={})
    return standard(study, Progress())


def test_several_models_stand_side_by_side_as_in_a_journal(several):
    rows = found(several, "journal").tables["journal"].rows
    full, at = several.results["full"].model, [row[0] for row in rows].index("b_cost")
    assert rows[at] == ("b_cost", f"{kit.values(full)['b_cost']:.3f}***", "")
    assert float(rows[at + 1][1].strip("()")) == pytest.approx(kit.errors(full)["b_cost"], rel=5e-3)
    fit = {row[0]: row[1:] for row in rows}
    assert fit["Parameters"] == (4, 3)
    assert fit["BIC"][0] == pytest.approx(4 * math.log(300) - 2 * full.fit.log_likelihood)
    ratios = BY_NAME["journal"].run(several, "", BY_NAME["journal"].parse({"brackets": "t"}), Progress())
    assert (
        ratios.tables["journal"].rows[at + 1][1] == f"({kit.values(full)['b_cost'] / kit.errors(full)['b_cost']:.2f})"
    )


@pytest.mark.parametrize("method", ["", 'method = "variational"'])
def test_a_lognormal_coefficient_stands_in_the_journal_as_it_enters_utility(method):
    text = kit.model_text('person = "id"', tables=f"[model]\n{method}", b_cost='distribution = "negative_lognormal"')
    study = kit.estimated(kit.study_of(kit.logit_survey(150, 4), text))
    table = BY_NAME["journal"].run(study, "", None, Progress()).tables["journal"]
    shown = {row[0]: float(row[1].rstrip("*")) for row in table.rows if row[0].startswith("b_")}
    raw = kit.values(study.results["m"].model)
    if not method:  # a posterior's median has no closed form
        assert shown["b_cost"] == pytest.approx(-math.exp(raw["b_cost"] + raw["b_cost_sd"] ** 2 / 2), abs=1e-3)
    assert shown["b_time"] == pytest.approx(raw["b_time"], abs=1e-3)
    assert "b_cost and b_cost_sd describe" in table.note
    own = {row[0]: row[2] for row in BY_NAME["estimates"].run(study, "m", None, Progress()).tables["parameters"].rows}
    assert (shown["b_cost"], shown["b_cost_sd"]) == pytest.approx(
        (own["b_cost (mean)"], own["b_cost (s.d.)"]), abs=1e-3
    )


def test_a_model_that_cannot_be_estimated_is_left_out_with_the_reason(several):
    (item,) = (item for item in several.report.items if item.models == ("broken",))
    assert "nowhere" in item.finding.summary and "broken (not estimated)" in found(several, "journal").summary
    assert [item.models for item in several.report.items[-2:]] == [("full",), ("short",)]
    assert heading_of(several, several.report.items[0]) == "The data"


def test_the_card_and_the_summary_give_the_datas_own_figures():
    frame = kit.logit_survey(150).assign(w=lambda each: each.income)
    study = standard(kit.study_of(frame, kit.model_text('person = "id"\nkeep = "id < 120"\nweight = "w"')), Progress())
    card = dict(row for table in found(study, "card").tables.values() for row in table.rows)
    assert card["Hash of the data"].startswith(study.survey.digest) and card["In the fit"] == "240 choices"
    assert card["Left out"] == "60 rows that fail the filter id < 120" and f"numpy {np.__version__}" in card["Versions"]
    assert "never becomes more likely" in card["Theory check"] and "b_time * time" in card["Utilities"]
    kept = frame[(frame.id < 120) & (frame.av_c == 1)]
    means = {row[0]: row[1] for row in found(study, "sample").tables["amounts"].rows}
    assert means["time (c)"] == pytest.approx(np.average(kept.time_c, weights=kept.w))


def test_a_route_study_has_one_without_what_is_for_choices():
    study = standard(open_model_file(FOLDER / "examples" / "town.toml"), Progress())
    assert "Left out." not in repr(study.report) and "Theory check" not in repr(study.report)
    assert found(study, "busiest_links").charts
    assert "trips" in found(study, "sample").summary and found(study, "card").tables
    assert str(FOLDER) not in repr(study.report)


def test_a_bayesian_model_gets_no_stars_and_no_information_criteria():
    study = kit.estimated(fitted().with_model("m", fitted().models["m"].with_options(method="variational")))
    table = BY_NAME["journal"].run(study, "m", None, Progress()).tables["journal"]
    assert "*" not in repr(table) and dict(table.rows)["AIC"] is None and "posterior means" in table.note


def test_a_warning_loses_its_row_numbers_but_keeps_its_share():
    finding = Finding("", "It fails in 2 rows (7 and 12), and is new in 24 situations (1.0%).")
    assert without_individuals(finding, Setup()).summary == "It fails in 2 rows, and is new in 24 situations (1.0%)."


def test_columns_that_are_named_without_backticks_go_into_a_whole_report():
    frame = kit.logit_survey(150).rename(columns=lambda name: name.replace("cost_", "cost.").replace("time_", "time "))
    text = kit.model_text(tables='[variables]\n"the wait" = "`time c`"').replace('"time_c"', '"the wait"')
    study = standard(kit.study_of(frame, text.replace('"cost_', '"cost.').replace('"time_', '"time ')), Progress())
    assert "cost.b for b" in repr(found(study, "equations")) and "time c" in repr(found(study, "equations"))
    assert found(study, "value_of_time").tables and found(study, "card").tables


def test_an_attribute_that_is_its_own_column_is_not_defined_as_itself():
    frame = kit.logit_survey(150).rename(columns={"time_a": "time"})
    text = kit.model_text()
    for mode in kit.MODES:
        text = text.replace(f'"time_{mode}"', '"time"')
    text = text.replace("b_time * time", "b_time * time * cost")
    said = repr(found(standard(kit.study_of(frame, text), Progress()), "equations"))
    assert "cost_b for b" in said and "time for" not in said


def test_making_it_again_keeps_a_retitled_section(several):
    at = several.report.place_of(Item(title="short"))
    report = several.report.with_item(at, replace(several.report.items[at], title="Without cost"))
    again = standard(replace(several, report=report), Progress()).report
    assert again.items[at].title == "Without cost" and again.place_of(Item(title="short")) is None


def test_making_it_again_keeps_the_journal_table_of_one_model():
    study = with_items(fitted(), computed(fitted(), chosen(BY_NAME["journal"], title="Mine"), Progress()))
    assert [item.heading for item in standard(study, Progress()).report.items[:2]] == ["The data", "Mine"]


def test_it_leaves_out_what_it_would_say_twice(monkeypatch):
    monkeypatch.setattr(brevity, "_LONG", 10)
    study = standard(fitted(), Progress())
    whole = adding(adding(adding(study, "elasticities", "m"), "estimates", "m"), "shap", "m")
    for analysis in ("estimates", "shap"):
        first, *repeats = (chart.title for chart in found(whole, analysis).charts)
        assert repeats and [chart.title for chart in found(study, analysis).charts] == [first]
    direct = [row for row in found(whole, "elasticities").tables["elasticities"].rows if "direct" in row]
    assert list(found(study, "elasticities").tables["elasticities"].rows) == direct and len(direct) == 6


def test_a_chart_is_never_left_out_for_what_the_user_has_called_something():
    study = standard(with_fare(fitted(), 0.8, "For the winter"), Progress())
    assert "For the winter: where demand moves" in [chart.title for chart in found(study, "diversion").charts]
    assert found(study, "shares").charts


def test_the_words_on_a_finding_of_all_models_outlast_a_further_model():
    first, *rest = usual().report.items
    study = with_items(usual(), replace(first, title="Survey", note="Of 2024"), *rest)
    study = study.with_model("n", study.models["m"]).with_result("n", study.results["m"])
    (item,) = (each for each in standard(study, Progress()).report.items if each.analysis == "sample")
    assert (item.heading, item.note, item.models) == ("Survey", "Of 2024", ("m", "n"))
