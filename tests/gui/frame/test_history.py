from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.views.naming import NameDialog


def test_undo_takes_back_typing_and_then_edits_while_a_field_has_the_focus(qtbot, window, document, example, settle):
    tab = window.show_tab("data")
    tab.bar.setCurrentIndex(2)
    settle()
    window.activateWindow()
    (field := tab.columns.form.caption).setFocus()
    qtbot.waitUntil(field.hasFocus)
    qtbot.keyClicks(field, "Who")
    qtbot.keyClick(field, Qt.Key_Return)
    qtbot.keyClicks(field, "m")
    seen = []
    for key in (Qt.Key_Z, Qt.Key_Y, Qt.Key_Z, Qt.Key_Z, Qt.Key_Y):
        QTest.keyClick(window.windowHandle(), key, Qt.ControlModifier)
        seen.append((field.text(), document.study.setup is example.setup))
    assert seen == [("Who", False), ("Whom", False), ("Who", False), ("", True), ("Who", False)]


def test_a_rename_does_not_replace_a_model_that_arrived_meanwhile(window, document, example):
    window.models.rename.trigger()
    (dialog := window.findChild(NameDialog)).field.setText("Better")
    document.edit("as when a job ends", document.study.with_model("Better", document.model))
    dialog.accept()
    assert list(document.study.models) == ["Better 2", "Better"]
