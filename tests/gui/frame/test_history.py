from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.kit import focus


def test_undo_takes_back_typing_and_then_edits_while_a_field_has_the_focus(qtbot, window, document, example, settle):
    tab = window.show_tab("data")
    tab.bar.setCurrentIndex(2)
    settle()
    focus(qtbot, field := tab.columns.form.caption)
    qtbot.keyClicks(field, "Who")
    qtbot.keyClick(field, Qt.Key_Return)
    qtbot.keyClicks(field, "m")
    seen = []
    for key in (Qt.Key_Z, Qt.Key_Y, Qt.Key_Z, Qt.Key_Z, Qt.Key_Y):
        QTest.keyClick(window.windowHandle(), key, Qt.ControlModifier)
        seen.append((field.text(), document.study.setup is example.setup))
    assert seen == [("Who", False), ("Whom", False), ("Who", False), ("", True), ("Who", False)]


def test_undo_and_redo_say_what_they_did(window, document, example):
    document.edit_setup("label", example.setup.with_note("cost", label="Fare paid"))
    window.history.undo.trigger()
    assert window.status.message.text() == "Undone: label."
    window.history.redo.trigger()
    assert window.status.message.text() == "Redone: label."
