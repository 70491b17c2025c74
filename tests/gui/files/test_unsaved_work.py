"""Whatever the user has made or waited for counts as unsaved, and comes back after a crash."""

import shutil

import pandas as pd
import pytest
from PySide6.QtWidgets import QFileDialog

from gui.files import autosave, dialogs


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
def test_it_is_unsaved_and_survives_a_crash(window, document, estimated, settle, isolated, monkeypatch, tmp_path, make):
    pd.read_csv(document.study.setup.data.file).head(40).to_csv(later := tmp_path / "2040.csv", index=False)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(later), ""))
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
