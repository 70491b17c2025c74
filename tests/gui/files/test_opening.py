import pandas as pd
import pytest
import xlsxwriter
from PySide6.QtWidgets import QToolButton

from core.spec import Model
from gui.files.import_dialog import ImportDialog
from gui.files.join_dialog import JoinDialog
from tests.gui.kit import click, visible

MODEL = '[data]\nfile = "gone.csv"\nchoice = "mode"\n[alternatives.car]\n[alternatives.bus]\n'


def test_a_data_file_is_set_up_by_guess(files, document, trips, settle):
    said = []
    files.said.connect(said.append)
    trips.write_text("Survey\n" + trips.read_text())
    files.open_path(trips)
    settle()
    data = document.study.setup.data
    assert (data.choice, data.file, document.is_modified) == ("mode", str(trips), False)
    assert said == ["Read 12 rows and 4 columns from trips.csv. Left out 1 row above the column names."]
    assert files.recent.paths == [trips]


@pytest.mark.parametrize("name", ["bad.whichway", "bad.toml", "bad.xlsx"])
def test_a_file_that_fails_leaves_the_study(files, edited, document, user, tmp_path, settle, name):
    study = document.study
    (tmp_path / name).write_bytes(b"PK\x03\x04 =")
    user.answers = ["Don't save"]
    files.open_path(tmp_path / name)
    settle()
    assert f"{name} was not opened" in user.read[-1]
    assert document.study is study
    assert document.is_modified


def test_a_recent_file_that_has_gone_is_forgotten(files, user, tmp_path, settle):
    files.recent.add(tmp_path / "gone.csv")
    files.open_path(tmp_path / "gone.csv")
    settle()
    assert "There is no file" in user.read[0]
    assert files.recent.paths == []


def test_a_model_file_asks_where_its_data_is(files, document, trips, user, tmp_path, settle):
    (tmp_path / "m.toml").write_text(MODEL)
    user.answers, user.picks = ["Find the file…"], [trips]
    files.open_path(tmp_path / "m.toml")
    settle()
    assert user.read[0].startswith("Where is gone.csv?")
    assert (document.selected, document.study.setup.data.file) == ("m", str(trips))


def test_the_preview_settles_an_unclear_number(files, document, user, tmp_path, settle):
    (tmp_path / "a.csv").write_text("mode;<b>x</b>\ncar;1.250\nbus;980\n")
    files.open_path(tmp_path / "a.csv")
    settle()
    dialog = user.dialog(ImportDialog)
    assert "1.250" in dialog.problems.problems[0].cause
    assert not dialog.confirm.isEnabled()
    dialog.boxes["decimal"].setCurrentText("Comma: 1.234,5")
    settle()
    assert dialog.table.item(0, 1).text() == "1250"
    assert "&lt;b&gt;" in dialog.table.horizontalHeaderItem(1).toolTip()
    dialog.confirm.click()
    settle()
    assert document.study.survey.frame["<b>x</b>"].tolist() == [1250, 980]
    assert document.study.setup.data.read.decimal == ","


def test_the_preview_shows_long_names_whole(files, user, tmp_path, settle):
    (tmp_path / "a.csv").write_text("mode;in_vehicle_time_minutes\ncar;1.250\nbus;980\n")
    files.open_path(tmp_path / "a.csv")
    settle()
    dialog = user.dialog(ImportDialog)
    dialog.boxes["decimal"].setCurrentText("Comma: 1.234,5")
    settle()
    assert dialog.table.columnWidth(1) > dialog.fontMetrics().horizontalAdvance("in_vehicle_time_minutes")
    dialog.reject()


def test_the_preview_picks_a_sheet(files, document, user, tmp_path, settle):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name in "2023", "2024":
            sheet = book.add_worksheet(name)
            for at, cells in enumerate([["mode", "year"], ["car", int(name)], ["bus", int(name)]]):
                sheet.write_row(at, 0, cells)
    files.open_path(tmp_path / "a.xlsx")
    settle()
    user.dialog(ImportDialog).boxes["sheet"].setCurrentText("2024")
    settle()
    user.dialog(ImportDialog).confirm.click()
    settle()
    assert document.study.survey.frame["year"].tolist() == [2024, 2024]


def test_reimport_keeps_the_set_up_and_models(files, edited, document, trips, user, settle):
    document.edit("add", document.study.with_model("m", Model()))
    before = document.study
    trips.write_text(trips.read_text() + "3,car,1,2\n")
    files.reimport()
    settle()
    user.dialog(ImportDialog).confirm.click()
    settle()
    assert (len(document.study.survey), document.study.setup, document.selected) == (13, before.setup, "m")
    document.undo()
    assert document.study is before


def test_a_join_reports_before_it_is_made(files, edited, document, user, tmp_path, settle):
    before = document.study
    (tmp_path / "homes.csv").write_text("HOME,cars\n001,0\n002,2\n")
    user.picks = [tmp_path / "homes.csv"]
    files.add_join()
    settle()
    dialog = user.dialog(JoinDialog)
    assert "no match for 4 rows of 12: home 3" in dialog.problems.problems[0].cause
    assert not dialog.confirm.isEnabled()
    dialog.add_key.click()
    settle()
    assert len(dialog.keys) == 2
    click(visible(dialog, QToolButton)[-1])
    assert len(dialog.keys) == 1
    dialog.keep.click()
    dialog.prefix.setText("hh_")
    settle()
    assert dialog.summary.text.text() == "8 of 12 rows have a match. They gain 1 column: hh_cars."
    dialog.confirm.click()
    settle()
    assert document.study.survey.frame["hh_cars"].fillna(-1).tolist() == [0, 2, -1] * 4
    assert document.study.setup.data.joins[0].on == {"home": "HOME"}
    document.undo()
    assert document.study is before


def test_work_done_while_a_file_is_read_is_asked_about(files, edited, edit, document, trips, user, settle):
    user.answers = ["Don't save", "Cancel"]
    files.open_path(trips)
    edit("Later")
    settle()
    assert len(user.read) == 2
    assert document.study.setup.label("home") == "Later"


def test_work_saved_while_its_own_project_is_read_is_opened(files, edited, edit, document, user, tmp_path, settle):
    user.picks = [path := tmp_path / "a.whichway"]
    files.save_action.trigger()
    files.open_path(path)
    edit("Later")
    user.answers = ["Save"]
    settle()
    assert document.study.setup.label("home") == "Later" and not document.is_modified and not document.undo_label


def test_a_sheet_that_is_joined_is_named(files, edited, user, tmp_path, settle):
    with pd.ExcelWriter(tmp_path / "survey.xlsx") as book:
        for sheet in ("People", "Homes"):
            pd.DataFrame({"home": [1, 2, 3], "cars": [0, 2, 1]}).to_excel(book, sheet_name=sheet, index=False)
    user.picks = [tmp_path / "survey.xlsx"]
    files.add_join()
    settle()
    preview = user.dialog(ImportDialog)
    preview.boxes["sheet"].setCurrentText("Homes")
    settle()
    preview.confirm.click()
    settle()
    assert user.dialog(JoinDialog).keys[0][1].accessibleName() == "Key in survey.xlsx, sheet Homes"


def test_an_edit_made_while_a_table_is_joined_is_kept(files, edited, edit, document, user, tmp_path, settle):
    (tmp_path / "homes.csv").write_text("home,cars\n1,0\n2,2\n3,1\n")
    user.picks = [tmp_path / "homes.csv"]
    files.add_join()
    settle()
    user.dialog(JoinDialog).confirm.click()
    edit("Later")
    settle()
    assert "cars" in document.study.survey.columns and document.study.setup.label("home") == "Later"
