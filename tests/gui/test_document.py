import pytest

from core.project import open_project, save_project
from gui.files import dialogs


def relabel(document, text):
    document.edit_setup("label", document.study.setup.with_note("cost", label=text))


def test_findings_take_up_a_new_label_and_undo_brings_back_the_old(window, document, estimated, settle):
    fit = document.study.results["travel-mode"].model
    relabel(document, "Fare paid")
    settle()
    assert "Fare paid" in estimated.view.finding.finding.summary
    assert document.study.results["travel-mode"].model is fit
    document.undo()
    assert "Fare paid" not in estimated.view.finding.finding.summary


def test_old_words_do_not_come_back_with_a_saved_project(window, document, estimated, settle, tmp_path):
    window.show_tab("data")
    relabel(document, "Fare paid")
    save_project(document.study, tmp_path / "a.whichway")
    document.open(open_project(tmp_path / "a.whichway"))
    settle()
    assert "Fare paid" in estimated.view.finding.finding.summary


def test_a_label_edited_during_the_fit_is_used(window, document, example, settle):
    window.estimate()
    relabel(document, "Fare paid")
    settle()
    assert "Fare paid" in window.tabs["estimation"].view.finding.finding.summary


def test_an_out_of_date_result_stays_readable_in_its_old_words(window, document, estimated):
    finding = estimated.view.finding.finding
    window.show_tab("data")
    relabel(document, "Fare paid")
    document.edit_model("fix", document.model.with_parameter("b_cost", fixed=0.0))
    window.show_tab("estimation")
    assert estimated.view.finding.finding is finding
    assert estimated.stale.isVisible()


def test_looking_changes_nothing_but_a_bootstrap_does(window, document, estimated, settle, tmp_path):
    document.mark_saved(document.study, tmp_path / "a.whichway")
    window.show_tab("explanation")
    settle()
    assert len(document.study.results["travel-mode"].findings) == 2
    assert not window.isWindowModified()
    result = document.study.results["travel-mode"]
    document.keep_finding(result, "bootstrap", result.findings["estimates"], document.study.setup)
    assert window.isWindowModified()


def test_a_first_model_needs_no_saving(window, document, example, settle):
    document.open(example.without("travel-mode"))
    settle()
    assert document.selected == "Model 1"
    assert not document.is_modified


def test_undo_and_redo_say_what_they_did(window, document, example):
    relabel(document, "Fare paid")
    window.history.undo.trigger()
    assert window.status.message.text() == "Undone: label."
    window.history.redo.trigger()
    assert window.status.message.text() == "Redone: label."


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
    window.activateWindow()
    field.setFocus()
    qtbot.waitUntil(field.hasFocus)
    qtbot.keyClicks(field, "60")
    window.files.save_action.trigger()
    settle()
    assert "/ 60" in open_project(document.path).models["travel-mode"].utilities["air"]
    assert field.hasFocus()
