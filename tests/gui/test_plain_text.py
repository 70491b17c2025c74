"""Names that look like markup, a menu's shortcut or a spreadsheet formula stay text on every page."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QDialog,
    QLabel,
    QMenu,
    QTextBrowser,
    QWidget,
)

from core.formula import quoted
from core.spec import Model, Nest, Parameter
from gui.views.table import TableView

NAMES = BOLD, AMPERSAND, SUM = "<b>x</b>", "a&b", "=1+1"


@pytest.fixture
def survey(tmp_path):
    """The names are those of the file, its columns and its alternatives."""
    rng = np.random.default_rng(2)
    values = rng.uniform(1, 5, (2, 300, 3))
    chosen = np.argmax(rng.gumbel(size=(300, 3)) - values.sum(axis=0), axis=1)
    columns = {
        "person": np.arange(900) // 9,
        "situation": np.arange(900) // 3,
        "mode": NAMES * 300,
        "chosen": (chosen[:, None] == np.arange(3)).ravel().astype(int),
        BOLD: values[0].ravel(),
        SUM: values[1].ravel(),
        AMPERSAND: rng.integers(0, 2, 100).repeat(9),
    }
    pd.DataFrame(columns).to_csv(tmp_path / "a&b.csv", index=False)
    return tmp_path / "a&b.csv"


def guessed(text):
    """As Qt shows a text whose format it guesses."""
    return QTextDocumentFragment.fromHtml(text).toPlainText() if GuiQt.mightBeRichText(text) else text


def without_shortcuts(text):
    return re.sub("&(.)", r"\1", text)


def texts(window):
    """Each text as it was given, and as it is shown."""
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
    for action in window.findChildren(QAction):
        yield action.text(), without_shortcuts(action.text())
    for widget in window.findChildren(QWidget):
        yield widget.toolTip(), guessed(widget.toolTip())
        if isinstance(widget, QLabel):
            yield widget.text(), widget.text() if widget.textFormat() == Qt.PlainText else guessed(widget.text())
        elif isinstance(widget, QAbstractButton):
            yield widget.text(), without_shortcuts(widget.text())
        elif isinstance(widget, QTextBrowser):
            yield "", widget.toPlainText()
        elif isinstance(widget, QAbstractItemView):
            yield from ((text, guessed(text)) for text in filter(None, tooltips(widget)))


def tooltips(view):
    model, index = view.model(), view.model().index(0, 0)
    for column in range(10):
        yield model.headerData(column, Qt.Horizontal, Qt.ToolTipRole) if model.hasIndex(0, column) else ""
        yield from (index.sibling(row, column).data(Qt.ToolTipRole) for row in range(10) if model.hasIndex(row, column))


def test_every_tab(window, document, survey, settle):
    seen = set()

    def look():
        settle()
        for given, shown in texts(window):
            assert shown.count(BOLD) >= given.count(BOLD), given
            assert shown.count(AMPERSAND) >= given.count(AMPERSAND), given
            assert "&&" not in shown and "&amp;" not in shown and "&lt;" not in shown, given
            seen.update(name for name in NAMES if name in shown)
        for dialog in window.findChildren(QDialog):
            dialog.reject()

    window.files.open_path(survey)
    look()
    setup = document.study.setup.with_data(unconfirmed=(), person=("person",), keep=f"{quoted(BOLD)} > 0")
    common = f"b * {quoted(BOLD)} + c * {quoted(SUM)}"
    model = Model(
        utilities={BOLD: f"{common} + d * {quoted(SUM)} * {quoted(AMPERSAND)}", AMPERSAND: common, SUM: common},
        parameters={"b": Parameter(), "c": Parameter(), "d": Parameter()},
        nests={f"{BOLD} {AMPERSAND}": Nest(members=[BOLD, SUM], lambda_="0.8")},
    )
    study = document.study.with_setup(setup.but(variables={f"{BOLD} 2": f"{quoted(AMPERSAND)} * 2"}))
    document.edit(f"add {BOLD} {AMPERSAND}", study.with_model(f"{BOLD} {AMPERSAND}", model), f"{BOLD} {AMPERSAND}")
    for name in ("data", "specification"):
        bar = window.show_tab(name).bar
        for at in range(bar.count()):
            bar.setCurrentIndex(at)
            look()
    window.tabs["data"].table.derived.add.click()
    look()
    terms = window.tabs["specification"].show_page("Terms")
    terms.load(2)
    for opener in (terms.add, terms.panel.shape.add_interaction):
        opener.click()
        look()
    assert all(f"V({name})" in terms.equations.view.toPlainText() for name in NAMES)

    window.estimate()
    copied = []
    for name in ("estimation", "explanation"):
        tab = window.show_tab(name)
        settle()
        for question in tab.questions.buttons.values():
            question.click()
            look()
            for table in [part for part in tab.view.finding.parts if isinstance(part, TableView)]:
                table.copy()
                content = QApplication.clipboard().mimeData()
                assert BOLD not in content.html()
                copied += re.split("[\t\n]", content.text())
    assert seen == set(NAMES)
    assert {BOLD, AMPERSAND, f"'{SUM}"} <= set(copied)
    assert not [cell for cell in copied if cell.startswith("=")]
