from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from core.analyses import EXPLANATION
from core.results import InputError
from gui.tabs import explanation


def test_without_a_result_it_offers_to_estimate(window, example):
    tab = window.show_tab("explanation")
    assert tab.empty.isVisible()
    assert "Estimate travel-mode" in tab.empty.text.text()


def test_each_analysis_is_computed_once_when_it_is_shown(window, document, jobs, estimated, settle):
    assert len(document.study.results["travel-mode"].findings) == 1
    tab, seen = window.show_tab("explanation"), []
    for analysis in EXPLANATION * 2:
        tab.questions.buttons[analysis.name].click()
        settle()
        seen.append(tab.view.finding.finding)
    assert all(first is again is not None for first, again in zip(seen, seen[len(EXPLANATION) :], strict=False))
    assert document.undo_label == "estimate travel-mode"


def test_another_option_gives_another_finding(window, estimated, settle):
    tab = window.show_tab("explanation")
    tab.questions.buttons[next(each for each in EXPLANATION if each.menus).name].click()
    settle()
    before = tab.view.finding.finding
    tab.view.options.form.findChild(QComboBox).setCurrentIndex(1)
    settle()
    assert tab.view.finding.finding.parts != before.parts


def test_nothing_is_computed_for_a_result_that_is_out_of_date(window, document, jobs, estimated, settle):
    document.edit_model("fix", document.model.with_parameter(next(iter(document.model.parameters)), fixed=0.5))
    tab = window.show_tab("explanation")
    settle()
    assert tab.stale.isVisible()
    assert tab.view.finding.finding is None


def test_an_obstacle_or_a_refusal_is_explained_and_not_retried(window, estimated, settle, monkeypatch):
    calls = []

    def refuse(*_):
        calls.append(1)
        raise InputError.of("Nothing varies.")

    blocked = replace(EXPLANATION[0], name="blocked", obstacle=lambda model: "It has no utilities.")
    monkeypatch.setattr(explanation, "EXPLANATION", (blocked, replace(EXPLANATION[0], name="no", compute=refuse)))
    tab = window.show_tab("explanation")
    assert tab.view.notice.text.text() == "It has no utilities."
    tab.questions.buttons["no"].click()
    settle()
    assert (tab.view.problems.problems[0].cause, len(calls)) == ("Nothing varies.", 1)


def test_arrow_keys_move_through_the_questions(qtbot, window, estimated, settle):
    tab = window.show_tab("explanation")
    window.activateWindow()
    first = tab.questions.buttons[EXPLANATION[0].name]
    first.setFocus()
    qtbot.waitUntil(first.hasFocus)
    qtbot.keyClick(first, Qt.Key_Down)
    settle()
    assert tab.view.finding.finding.title == EXPLANATION[1].title
