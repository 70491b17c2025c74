import threading
from dataclasses import asdict, replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QDialog

from core.analyses import EXPLANATION
from core.project import open_project, save_project
from core.results import Dots, Finding, InputError, Progress
from core.study.fitting import estimate
from gui.tabs.explanation import tab as explanation
from tests.gui.kit import PATIENCE, focus


def test_without_a_result_it_offers_to_estimate(window, example):
    tab = window.show_tab("explanation")
    assert tab.empty.isVisible()
    assert "Estimate travel-mode" in tab.empty.text.text()


def test_each_analysis_is_computed_once_when_it_is_shown(window, document, estimated, settle):
    assert len(document.study.results["travel-mode"].findings) == 1
    tab, seen = window.show_tab("explanation"), []
    model = document.study.results["travel-mode"].model
    usable = [each for each in EXPLANATION if not each.obstacle(model) and not each.slow]
    for analysis in usable * 2:
        tab.questions.buttons[analysis.name].click()
        settle()
        seen.append(tab.view.finding.finding)
    first, again = (list(map(id, each)) for each in (seen[: len(usable)], seen[len(usable) :]))
    assert all(seen) and first == again and len(set(first)) == len(usable) > 5
    assert document.undo_label == "estimate travel-mode"


def test_another_option_gives_another_finding(window, estimated, settle):
    tab = window.show_tab("explanation")
    tab.questions.buttons["sensitivity"].click()
    settle()
    before = tab.view.finding.finding
    tab.view.options.form.findChild(QComboBox).setCurrentIndex(1)
    settle()
    assert tab.view.finding.finding.parts != before.parts


def test_nothing_is_computed_for_a_result_that_is_out_of_date(window, document, estimated, settle):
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
    focus(qtbot, first := tab.questions.buttons[EXPLANATION[0].name])
    qtbot.keyClick(first, Qt.Key_Down)
    settle()
    assert tab.view.finding.finding and tab.questions.current is EXPLANATION[1]
    question = tab.questions.topics["importance"]
    question.setFocus()
    qtbot.keyClick(question, Qt.Key_Down)
    assert tab.questions.current.topic == "response"
    assert tab.questions.buttons[tab.questions.current.name].isVisible() and not first.isVisible()


def completed(qtbot, tab, settle):
    settle()
    qtbot.waitUntil(lambda: tab.view.finding.is_complete)
    return tab.view.finding.finding


def test_a_rough_finding_is_shown_but_never_kept_or_exported(qtbot, window, document, estimated, settle, monkeypatch):
    parts, go_on = next(iter(document.study.results["travel-mode"].findings.values())).parts[:1], threading.Event()

    def refine(study, name, options, progress):
        progress.show(Finding("Rough", "", parts))
        go_on.wait(PATIENCE)
        return Finding("Final", "", parts)

    monkeypatch.setattr(explanation, "EXPLANATION", (replace(EXPLANATION[0], compute=refine),))
    tab = window.show_tab("explanation")
    qtbot.waitUntil(lambda: bool(tab.view.finding.parts))
    assert tab.view.finding.finding.title == "Rough" and tab.view.busy.isVisible()
    assert not tab.view.finding.parts[0].copy_button.isEnabled()
    assert EXPLANATION[0].name not in document.study.results["travel-mode"].findings
    go_on.set()
    assert completed(qtbot, tab, settle).title == "Final"
    assert tab.view.finding.parts[0].copy_button.isEnabled()
    assert document.study.results["travel-mode"].findings[EXPLANATION[0].name].title == "Final"


def test_a_click_on_a_dot_explains_its_row_and_the_project_keeps_both(
    qtbot, window, document, estimated, settle, tmp_path
):
    tab = window.show_tab("explanation")
    parts = completed(qtbot, tab, settle).parts
    at, dots = next((n, m) for n, p in enumerate(parts) for m in getattr(p, "marks", ()) if isinstance(m, Dots))
    canvas, far = tab.view.finding.parts[at].canvas, dots.x.index(max(dots.x))
    qtbot.waitUntil(lambda: canvas.isVisible() and canvas.figure is not None)
    sheet = canvas.figure.sheet
    qtbot.mouseClick(canvas, Qt.LeftButton, pos=QPoint(int(sheet.x(dots.x[far])), int(sheet.y(dots.y[far]))))
    assert f"row {dots.rows[far]}," in completed(qtbot, tab, settle).summary
    save_project(document.study, tmp_path / "p.whichway")
    kept = open_project(tmp_path / "p.whichway").results["travel-mode"].findings
    for key, finding in document.study.results["travel-mode"].findings.items():
        np.testing.assert_equal(asdict(kept[key]), asdict(finding))


def test_two_models_stand_side_by_side_on_the_same_scale(qtbot, window, document, estimated, settle):
    study = document.study.with_model("b", document.model.with_parameter(list(document.model.parameters)[-1], fixed=0))
    document.edit("add", study.with_result("b", estimate(study, "b", Progress())))
    tab = window.show_tab("explanation")
    tab.beside.activated.emit(1)
    finding = completed(qtbot, tab, settle)
    left, right = (each.canvas for each in tab.view.finding.parts[:2])
    assert [chart.title.partition(":")[0] for chart in finding.charts[:2]] == ["travel-mode", "b"]
    assert left.chart.marks != right.chart.marks
    assert left.figure.sheet.x_span == right.figure.sheet.x_span
    assert all("shap" in each.findings for each in document.study.results.values())


def test_shares_are_entered_for_the_groups_of_the_chosen_column(qtbot, window, estimated, settle):
    tab = window.show_tab("explanation")
    tab.questions.buttons["fairness"].click()
    before, form = completed(qtbot, tab, settle), tab.view.options.form
    shares = form.fields["population"]
    shares.click()
    for box in shares.boxes.values():
        box.setValue(20)
    shares.findChild(QDialog).accept()
    assert len(completed(qtbot, tab, settle).parts) > len(before.parts)
    assert form.settings["population"] == dict.fromkeys(shares.entries, 0.2)
    form.fields["group"].setCurrentIndex(1)
    settle()
    assert "population" not in form.settings and shares.text() == "Enter them…"
