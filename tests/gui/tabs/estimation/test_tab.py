from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from core.analyses import ESTIMATION
from core.project import open_project, save_project
from gui.tabs.estimation import fits
from tests.gui.kit import click

NAME = "travel-mode"


@pytest.fixture
def release(hold):
    return hold(fits, "estimate")


def change_the_model(document):
    document.edit_model("fix", document.model.with_parameter(next(iter(document.model.parameters)), fixed=0.5))


def test_one_click_on_an_example_gives_a_result(qtbot, window, document, estimated):
    view = estimated.view.finding
    qtbot.waitUntil(lambda: view.is_complete)
    assert view.isVisible()
    assert view.finding is document.study.results[NAME].findings[ESTIMATION[0].key()]
    assert len(view.parts) == len(view.finding.parts) > 2
    assert window.header.badge.text() == "Estimated"


def test_a_changed_model_is_out_of_date_until_it_is_estimated_again(qtbot, window, document, estimated, settle):
    qtbot.waitUntil(lambda: estimated.view.finding.is_complete)
    change_the_model(document)
    assert estimated.stale.isVisible()
    assert window.header.badge.text() == "Out of date"
    assert not any(part.copy_button.isEnabled() for part in estimated.view.finding.parts)
    estimated.stale.findChild(QPushButton).click()
    settle()
    assert not estimated.stale.isVisible()
    assert estimated.view.finding.parts[0].copy_button.isEnabled()


def test_a_running_fit_shows_its_curve_and_can_be_cancelled(qtbot, window, document, example, release, settle):
    window.estimate()
    tab = window.tabs["estimation"]
    qtbot.waitUntil(tab.curve.isVisible)
    values = tab.curve.chart.marks[0].y
    assert values[0] < values[-1] < 0
    tab.busy.cancel.click()
    assert tab.empty.isVisible()
    release.set()
    settle()
    assert not document.study.results


def test_a_result_follows_its_model_through_a_rename(window, document, example, release, settle):
    window.estimate()
    document.edit("rename", document.study.renamed(NAME, "New"))
    document.edit("add", document.study.with_model(NAME, document.model), select=NAME)
    release.set()
    settle()
    assert list(document.study.results) == ["New"]
    assert document.selected == NAME


def test_the_result_of_a_deleted_model_comes_back_with_undo(window, document, example, release, settle):
    document.edit("add", document.study.with_model("Other", document.model))
    window.estimate()
    window.models.delete.trigger()
    release.set()
    settle()
    assert not document.study.results
    document.undo()
    assert document.study.is_current(NAME)


def test_a_model_edited_during_its_fit_is_out_of_date(window, document, example, release, settle):
    window.estimate()
    change_the_model(document)
    release.set()
    settle()
    assert window.tabs["estimation"].stale.isVisible()


def test_a_fit_does_not_land_in_another_study(window, document, example, release, settle):
    window.estimate()
    document.open(replace(example))
    release.set()
    settle()
    assert not document.study.results


def test_a_refusal_lists_its_repairs_and_one_click_leads_to_a_result(window, document, example, settle):
    model = document.model.with_parameter("everywhere")
    utilities = {name: f"{utility} + everywhere" for name, utility in model.utilities.items()}
    document.edit_model("add", model.but(utilities=utilities))
    window.estimate()
    settle()
    tab = window.tabs["estimation"]
    assert tab.refusal.isVisible()
    assert "everywhere" in tab.problems.problems[0].message
    tab.problems.findChild(QPushButton).click()
    settle()
    assert not tab.refusal.isVisible()
    assert document.study.is_current(NAME)


def test_a_fault_in_the_summary_does_not_lose_the_fit(window, document, example, settle, monkeypatch):
    calls = []
    broken = replace(ESTIMATION[0], compute=lambda *_: calls.append(1) or 1 / 0)
    monkeypatch.setattr(fits, "ESTIMATION", [broken])
    window.estimate()
    settle()
    assert calls and document.study.is_current(NAME)


def test_a_slow_analysis_waits_to_be_asked_and_is_kept(window, document, jobs, estimated, settle, tmp_path):
    slow = next(analysis for analysis in ESTIMATION if analysis.slow)
    estimated.questions.buttons[slow.name].click()
    assert not [job for job in jobs.running.values() if job.title]
    next(iter(estimated.view.options.form.fields.values())).setValue(20)
    estimated.view.run.click()
    assert estimated.view.busy.isVisible()
    estimated.questions.buttons[ESTIMATION[0].name].click()
    settle()
    (kept,) = (each for key, each in document.study.results[NAME].findings.items() if key.startswith(slow.name))

    save_project(document.study, tmp_path / "p.whichway")
    document.open(open_project(tmp_path / "p.whichway"))
    estimated.questions.buttons[slow.name].click()
    assert estimated.view.finding.finding.summary == kept.summary


def test_page_down_scrolls_the_result_straight_after_estimating(qtbot, window, estimated):
    qtbot.waitUntil(lambda: estimated.page.verticalScrollBar().maximum() > 0)
    qtbot.keyClick(window.focusWidget(), Qt.Key_PageDown)
    assert estimated.page.verticalScrollBar().value() > 0


def test_training_shows_its_loss_and_can_be_cancelled(qtbot, window, document, example, release, settle):
    document.edit_model("network", document.model.with_options(family="f_dnn").with_learning(trusted=["wait"]))
    click(window.header.estimate)
    tab = window.tabs["estimation"]
    qtbot.waitUntil(tab.curve.isVisible)
    assert tab.curve.chart.y.label == "Held-out cross-entropy"
    click(tab.busy.cancel)
    release.set()
    settle()
    assert not document.study.results
