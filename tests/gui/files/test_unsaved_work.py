"""Whatever the user has made or waited for counts as unsaved, and comes back after a crash."""

import shutil

import pandas as pd
import pytest

from core.project import open_project
from gui.files import autosave, dialogs
from tests.gui.kit import focus


def scenario(window, settle):
    tab = window.show_tab("forecast")
    settle()
    tab.builder.cards[0].amount.slider.setValue(35)
    return lambda study: study.setup.forecast.scenarios["Cheaper trains"].changes[0].value == 1.35


def forecast_year(window, settle):
    tab = window.show_tab("forecast")
    settle()
    tab.builder.file_action.trigger()
    return lambda study: [len(study.tables[file]) for file in study.setup.tables] == [40]


def advice(window, settle):
    tab = window.show_tab("estimation")
    tab.bar.setCurrentIndex(2)
    settle()
    tab.improve.run.click()
    return lambda study: any(key.startswith("advice") for key in study.results["travel-mode"].findings)


def report(window, settle):
    window.show_tab("estimation").view.finding.add.click()
    return lambda study: [item.analysis for item in study.report.items] == ["estimates"]


@pytest.mark.parametrize("make", [scenario, forecast_year, advice, report])
def test_it_is_unsaved_and_survives_a_crash(
    window, document, estimated, settle, isolated, monkeypatch, tmp_path, make, picked
):
    pd.read_csv(document.study.setup.data.file).head(40).to_csv(later := tmp_path / "2040.csv", index=False)
    picked(source=later)
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Don't save")
    monkeypatch.setattr(autosave, "_DELAY_MS", 0)
    document.mark_saved(document.study, tmp_path / "a.whichway")
    is_there = make(window, settle)
    settle()
    assert is_there(document.study) and window.isWindowModified()

    (copy,) = isolated.glob("data/autosave/*.whichway")
    shutil.copy(copy, copy.with_stem("crashed"))
    later.unlink()
    window.files.close_action.trigger()
    window.files.restore(*window.files.autosave.recoveries())
    settle()
    assert is_there(document.study) and window.isWindowModified() and document.study.is_current("travel-mode")


@pytest.fixture
def specification(window, document, example, settle, tmp_path):
    document.mark_saved(example, tmp_path / "a.whichway")
    tab = window.show_tab("specification")
    settle()
    return tab


def test_an_unfinished_formula_is_not_lost_unasked(window, document, specification, settle, monkeypatch):
    asked, answers = [], ["Cancel", "Go on without it"]
    monkeypatch.setattr(dialogs, "ask", lambda parent, title, *_: asked.append(title) or answers.pop(0))
    specification.show_page("Formulas").editor.setPlainText("asc_air + (b_")
    window.files.save_action.trigger()
    settle()
    assert "without the unfinished formula of travel-mode" in window.status.message.text()
    window.files.close_action.trigger()
    assert document.is_open
    window.files.close_action.trigger()
    assert not document.is_open
    assert asked == ["A formula of travel-mode is unfinished"] * 2


def test_saving_takes_in_the_field_being_typed_in(qtbot, window, document, specification, settle):
    page = specification.show_page("Terms")
    page.load(1)
    field = page.panel.shape.scale
    focus(qtbot, field)
    qtbot.keyClicks(field, "60")
    window.files.save_action.trigger()
    settle()
    assert "/ 60" in open_project(document.path).models["travel-mode"].utilities["air"]
    assert field.hasFocus()
