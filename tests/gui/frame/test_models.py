from gui.views.naming import NameDialog


def test_models_are_added_duplicated_renamed_and_deleted_with_undo(window, document, example, settle):
    window.models.new.trigger()
    settle()
    window.models.duplicate.trigger()
    assert list(document.study.models) == ["travel-mode", "Model 1", "Model 2"]
    assert window.isWindowModified()

    window.models.rename.trigger()
    dialog = window.findChild(NameDialog)
    dialog.field.setText(" Model 1 ")
    assert not dialog.confirm.isEnabled()
    dialog.field.setText("a&b <b>")
    dialog.confirm.click()
    assert window.header.models.currentText() == "a&b <b>"

    window.models.delete.trigger()
    assert window.history.undo.text() == "&Undo delete a&&b <b>"
    assert window.header.models.count() == 2
    window.history.undo.trigger()
    assert document.selected == "a&b <b>"
    assert window.history.redo.isEnabled()


def test_a_rename_does_not_replace_a_model_that_arrived_meanwhile(window, document, example):
    window.models.rename.trigger()
    (dialog := window.findChild(NameDialog)).field.setText("Better")
    document.edit("as when a job ends", document.study.with_model("Better", document.model))
    dialog.accept()
    assert list(document.study.models) == ["Better 2", "Better"]
