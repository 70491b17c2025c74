import csv

import pytest
import shiboken6
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QTextDocument, QTextTable

from core.results import Column, Table
from gui.views.table import TableView
from gui.views.widgets import Page
from tests.gui.kit import shown
from tests.gui.views.samples import COLUMNS, TABLE


@pytest.fixture
def table(qtbot, jobs):
    view = shown(qtbot, TableView(jobs=jobs))
    view.show_table(TABLE)
    return view


def test_a_copied_table_is_a_table_whose_text_stays_text(table, clipboard):
    table.copy_button.click()
    pasted = QTextDocument()
    pasted.setHtml(clipboard.mimeData().html())
    (grid,) = (frame for frame in pasted.rootFrame().childFrames() if isinstance(frame, QTextTable))
    cells = [[grid.cellAt(r, c).firstCursorPosition().block().text() for c in range(2)] for r in (1, 2)]
    assert cells == [["=1+1", "-1.235"], ["<b>x</b>", "–"]]
    rows = list(csv.reader(clipboard.text().splitlines(), delimiter="\t"))
    assert rows == [["'=name", "Estimate"], ["'=1+1", "-1.235"], ["<b>x</b>", "–"], ["電車\tb", "2.000"]]


def test_selected_rows_are_copied_alone(table, clipboard):
    index = table.grid.model().index
    table.grid.selectionModel().select(QItemSelection(index(0, 0), index(1, 1)), QItemSelectionModel.Select)
    table.copy_button.click()
    assert len(clipboard.text().splitlines()) == 3


def test_csv_keeps_every_digit_and_runs_no_formula(table, save, settle, tmp_path):
    save(table, tmp_path / "t.csv")
    settle()
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1:3] == [["'=1+1", "-1.23456789"], ["<b>x</b>", ""]]


def test_a_short_table_shows_all_its_rows_and_explains_its_headings(table):
    assert table.grid.rowViewportPosition(2) + table.grid.rowHeight(2) <= table.grid.viewport().height()
    assert "Its &lt;value&gt;." in table.grid.model().headerData(1, Qt.Horizontal, Qt.ToolTipRole)


def test_a_long_table_scrolls_and_is_saved_by_a_worker(table, save, jobs, settle, tmp_path):
    table.show_table(Table("t", "People", COLUMNS, tuple((f"p{n}", n / 7) for n in range(100_000))))
    assert table.grid.height() < 600
    save(table, tmp_path / "t.csv")
    assert jobs.running
    settle()
    assert len((tmp_path / "t.csv").read_bytes().splitlines()) == 100_001


def test_long_texts_and_headings_wrap_before_a_table_scrolls_sideways(table):
    columns = (COLUMNS[0], Column("term", "Term", "text"), Column("b", "A long heading " * 5))
    table.show_table(Table("t", "Wide", columns, (("b_word" * 20, "word " * 30, 1.0), ("a", "b", 2.0))))
    grid = table.grid
    assert grid.horizontalHeader().length() <= grid.viewport().width() and len(table.panels) == 1
    assert min(grid.rowHeight(0), grid.horizontalHeader().height()) > 1.5 * grid.rowHeight(1)
    assert grid.rowViewportPosition(1) + grid.rowHeight(1) <= grid.viewport().height()


def figures(number):
    labels = ("Share", "95% from", "95% to") * number
    columns = (COLUMNS[0], *(Column(f"c{at}", label) for at, label in enumerate(labels)))
    return Table("t", "Wide", columns, (("bus", *[-1234.5] * len(labels)),) * 3)


def columns_shown(view):
    every = range(len(view.table.columns))
    return [[at for at in every if not grid.isColumnHidden(at)] for grid in view.panels if grid.isVisible()]


def test_columns_that_do_not_fit_go_on_below_with_their_rows_names_and_whole_intervals(table):
    table.show_table(figures(3))
    assert columns_shown(table) == [[0, 1, 2, 3, 4, 5, 6], [0, 7, 8, 9]]
    assert all(grid.horizontalHeader().length() <= table.width() for grid in table.panels)
    assert table.further.isVisible() and table.further.text().endswith("with Share, 95% from and 95% to.")
    table.resize(1300, 500)
    assert columns_shown(table) == [list(range(10))] and table.further.isHidden()


def test_only_a_matrix_scrolls_sideways(table):
    table.show_table(figures(20))
    assert columns_shown(table) == [list(range(61))]
    assert table.grid.horizontalScrollBar().isVisible()


def test_a_save_goes_on_after_its_view_has_gone(save, jobs, settle, tmp_path):
    view = TableView(jobs=jobs)
    view.show_table(Table("t", "People", COLUMNS, tuple((f"p{n}", n / 7) for n in range(20_000))))
    save(view, tmp_path / "t.csv")
    shiboken6.delete(view)
    settle()
    assert len((tmp_path / "t.csv").read_bytes().splitlines()) == 20_001


def test_what_is_saved_is_what_was_shown_at_the_click(table, save, settle, tmp_path):
    save(table, tmp_path / "t.csv", meanwhile=lambda: table.show_table(figures(1)))
    settle()
    assert "-1.23456789" in (tmp_path / "t.csv").read_text("utf-8")


def test_the_page_follows_the_arrow_keys_down_a_tall_table(qtbot):
    page, view = Page(), TableView()
    view.show_table(Table("t", "Tall", COLUMNS, (("a", 1.0),) * 50))
    page.body.addWidget(view)
    shown(qtbot, page)
    for _ in range(40):
        qtbot.keyClick(view.grid, Qt.Key_Down)
    row = view.grid.visualRect(view.grid.currentIndex())
    assert view.grid.currentIndex().row() >= 39
    assert page.rect().contains(view.grid.viewport().mapTo(page, row.bottomLeft()))
