from PySide6.QtCore import Qt
from shiboken6 import isValid

from gui.tabs.data.menus import ValuesMenu


def test_values_are_ticked_by_keyboard(qtbot):
    qtbot.addWidget(menu := ValuesMenu())
    menu.options = {1.0: "one", 2.0: "two", 3.0: "three"}
    menu.showPopup()
    for key in (Qt.Key_Space, Qt.Key_Tab, Qt.Key_Tab, Qt.Key_Space, Qt.Key_Return):
        qtbot.keyClick(menu.popup.focusWidget(), key)
    assert menu.currentText() == "1, 3"
    qtbot.waitUntil(lambda: not isValid(menu.popup))
