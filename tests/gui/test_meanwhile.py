"""What the user does while a job runs is neither lost nor carried into another study."""

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from core.project import save_project
from gui.files import dialogs
from gui.tabs.specification.lasso_panel import LassoPanel
from tests.core import networks
from tests.gui.kit import focus, visible


def test_a_dialog_about_one_study_closes_when_another_arrives(window, document, example, settle):
    window.files.open_path(networks.TOWN)
    window.models.rename.trigger()
    assert visible(window, QDialog)
    settle()
    assert document.study.setup.network and not visible(window, QDialog)


def test_a_note_being_typed_is_asked_about_and_stays_in_its_study(
    qtbot, window, document, estimated, settle, tmp_path, monkeypatch
):
    asked = []
    monkeypatch.setattr(dialogs, "ask", lambda parent, title, *_: asked.append(title) or "Don't save")
    save_project(document.study, tmp_path / "other.whichway")
    estimated.view.finding.add.click()
    note = window.show_tab("report").editor.note
    document.mark_saved(document.study, tmp_path / "this.whichway")
    focus(qtbot, note)
    window.files.open_path(tmp_path / "other.whichway")
    qtbot.keyClicks(note, "Mine")
    settle()
    assert len(asked) == 1 and not document.study.report.items and not document.is_modified


def test_a_fit_of_an_undone_edit_does_not_displace_the_current_one(window, document, estimated, settle):
    before = document.study.results["travel-mode"].model
    document.edit_model("fix", document.model.with_parameter("b_cost", fixed=0.0))
    window.estimate()
    document.undo()
    settle()
    assert document.study.results["travel-mode"].model is before
    document.redo()
    assert document.model.parameters["b_cost"].fixed == 0 and document.study.is_current("travel-mode")


def test_a_model_renamed_while_its_finding_is_added_is_followed(window, document, estimated, settle):
    tab = window.show_tab("report")
    next(each for each in tab.add.menu().actions() if each.text() == "Equations").trigger()
    document.edit("rename", document.study.renamed("travel-mode", "Base"))
    settle()
    assert [item.models for item in document.study.report.items] == [("Base",)] and not tab.stale.isVisible()


def test_undo_takes_away_a_name_being_typed_and_then_its_change(qtbot, window, document, estimated, settle):
    builder, before = window.show_tab("forecast").builder, document.study.setup
    settle()
    builder.introduce_action.trigger()
    field = next(each for each in builder.cards[-1].findChildren(QLineEdit) if "Name" in each.accessibleName())
    focus(qtbot, field)
    qtbot.keyClicks(field, "x")
    added = document.study.setup
    window.history.undo.trigger()
    assert document.study.setup is added and window.status.message.text() == f"Undone: {document.redo_label}."
    assert document.redo_label != document.undo_label
    window.history.undo.trigger()
    assert document.study.setup is before


def arrive_at_another_model(document):
    """As when a job ends, such as the one that applies advice."""
    document.edit("add Other", document.study.with_model("Other", document.model), select="Other")


@pytest.mark.parametrize("duplicating", [False, True])
def test_what_is_being_typed_goes_to_its_own_model(qtbot, window, document, example, settle, duplicating):
    document.edit_model("lasso", document.model.with_options(method="lasso"))
    tab = window.show_tab("specification")
    settle()
    focus(qtbot, penalty := tab.show_page("Method").findChild(LassoPanel).penalty)
    qtbot.keyClicks(penalty, "3")
    window.models.duplicate.trigger() if duplicating else arrive_at_another_model(document)
    settle()
    assert [model.lasso.penalty for model in document.study.models.values()] == [3, 3 if duplicating else None]
    assert document.selected != "travel-mode"


def test_a_held_slider_is_let_go_before_another_study_opens(qtbot, window, document, estimated, settle):
    study, builder = document.study, window.show_tab("forecast").builder
    settle()
    focus(qtbot, slider := builder.cards[0].amount.slider)
    slider.setSliderDown(True)
    slider.setValue(50)
    document.open(study)
    slider.setSliderDown(False)
    settle()
    assert document.study.setup is study.setup


def test_a_dialog_about_one_model_closes_when_another_is_selected(window, document, example, settle):
    window.models.rename.trigger()
    assert QApplication.activeModalWidget()
    arrive_at_another_model(document)
    settle()
    assert not QApplication.activeModalWidget()
