"""Outside its formulas, a finding speaks in the labels that the study has today."""

from functools import cache

import pytest

from core.spec import Spec, repairs
from tests.core import kit
from tests.core.analyses.kit import column, rows, run

DATA = """person = "id"\nweight = "w t"\ntraits = ["hh inc", "hh inc_unknown"]\nless_is_better = ["time", "cost"]
keep = "task != 3"\nleave_out = ["missing(`hh inc_unknown`) or id < 2"]"""
SCENARIO = """[[forecast.scenarios.Cut.changes]]
action = "scale"\nattribute = "cost"\nvalue = 0.5\nwhere = "`hh inc` < 2 and not missing(task)"
"""
LABELS = {"id": "Person", "w t": "Weight", "hh inc": "Income", "task": "Task", "time": "Time", "cost": "Fare"}
LEFT_OUT = (
    "Left out: 100 rows that fail the filter “Task is not 3”; "
    "6 situations where Income unknown is blank or Person is under 2."
)


@cache
def labelled(family):
    """After its fit, which labels do not outdate."""
    frame = kit.logit_survey(100, 4)
    frame = frame.assign(**{"w t": 1 + frame.id % 2, "hh inc": frame.income.where(frame.id % 5 > 0)})
    tables = f'{SCENARIO}[model]\nfamily = "{family}"\n[learning]\nepochs = 2\nmembers = 1'
    extra = {"b": "+ b_inc * `hh inc` + b_gap * `hh inc_unknown`"}
    study = kit.study_of(frame, kit.model_text(DATA, extra=extra, tables=tables, b_inc="", b_gap=""))
    study = kit.estimated(study.with_setup(repairs.fill(Spec(setup=study.setup), "hh inc", 3).setup))
    for name, label in LABELS.items():
        study = study.with_setup(study.setup.with_note(name, label=label))
    return study


@pytest.mark.parametrize("family", ["logit", "asu_dnn"])
def test_the_sample_is_described_in_labels(family):
    method = run("estimates", labelled(family)).method
    assert f"Weighted by Weight, as a survey weight. {LEFT_OUT}" in method and "by Person." in method
    sample = run("sample", labelled(family))
    assert LEFT_OUT in sample.summary and sample.method.endswith("weighted by Weight.")


def test_filters_on_columns_with_one_label_are_each_counted():
    study = kit.study_of(kit.logit_survey(50), kit.model_text('leave_out = ["id == 1", "task == 1"]'))
    study = kit.estimated(study.with_setup(study.setup.with_note("id", "task", label="Number")))
    assert "2 situations where Number is 1; 49 situations where Number is 1." in run("sample", study).summary


def test_refits_name_the_person_column_by_its_label():
    study = kit.fitted(kit.logit_survey(50), kit.model_text('person = "id"', tables='[columns.id]\nlabel = "Person"'))
    for analysis in ("bootstrap", "comparison", "advice"):
        assert " by Person (seed" in run(analysis, study).method


def test_a_value_below_0_is_explained_under_its_table():
    study = kit.fitted(kit.logit_survey(100), kit.model_text(b_time="fixed = 0.1"))
    assert "for one unit more" in run("value_of_time", study).tables["values"].note
    assert not run("value_of_time", labelled("logit")).tables["values"].note


def test_a_filled_column_and_its_mark_are_put_in_words():
    assert column(run("estimates", labelled("logit")), "parameters", "term")[-1] == "Income unknown (b)"
    definitions = rows(run("equations", labelled("logit")), "definitions", "variable")
    assert definitions["hh inc"]["definition"] == "Income: hh inc, or 3 where that is blank"
    assert definitions["hh inc_unknown"]["definition"] == "Income unknown: 1 where Income is blank"


def test_a_networks_inputs_have_their_labels_and_the_files_own_columns():
    finding = run("estimates", labelled("asu_dnn"))
    assert column(finding, "inputs", "input") == ["Time", "Fare", "Income", "Income unknown"]
    assert column(finding, "inputs", "source")[1:] == ["a: cost_a; b: cost_b; c: cost_c", "hh inc", "hh inc"]
    assert "More Time and Fare never raises" in finding.method


def test_a_scenario_and_a_value_without_units_use_labels():
    changes = column(run("shares", labelled("logit")), "changes", "change")
    assert changes == ["Fare falls by 50%, where Income is under 2 and Task is not blank"]
    assert column(run("value_of_time", labelled("logit")), "values", "unit") == ["units of Fare per unit of Time"]
