"""Uses widgets as a mouse or a keyboard would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QDialog, QMenu

PATIENCE = 120  # seconds: only a test that fails waits so long
SHOOTING = "WHICHWAY_SCREENSHOTS"  # set while the screenshots of the manual are taken


def shown(qtbot, widget, width=700, height=500):
    qtbot.addWidget(widget)
    widget.resize(width, height)
    widget.show()
    return widget


def visible(parent, kind):
    return [each for each in parent.findChildren(kind) if each.isVisible()]


def focus(qtbot, widget):
    widget.window().activateWindow()
    widget.setFocus()
    qtbot.waitUntil(widget.hasFocus)


def click(widget):
    """Near its left edge, where a tick box is."""
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.LeftButton, pos=QPoint(8, widget.height() // 2))


def button(parent, words):
    """The one that says these words, or else the first that starts with them."""
    named = {each.accessibleName() or each.text(): each for each in reversed(visible(parent, QAbstractButton))}
    return named.get(words) or next(each for name, each in reversed(named.items()) if name.startswith(words))


def press(parent, words):
    click(button(parent, words))


def choose(box, words):
    assert box.isVisible() and box.isEnabled()
    at = box.findText(words, Qt.MatchExactly if box.findText(words) >= 0 else Qt.MatchStartsWith)
    assert at >= 0, words
    box.hidePopup()
    box.setCurrentIndex(at)
    box.activated.emit(at)


def enter(field, text):
    assert field.isVisible() and field.isEnabled()
    field.selectAll()
    QTest.keyClick(field, Qt.Key_Backspace)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key_Return)


def trigger(menu, words):
    """An entry that opens a submenu gives that."""
    menu.aboutToShow.emit()
    action = next(each for each in menu.actions() if each.text().startswith(words))
    return QMenu.menuInAction(action) or action.trigger()


def titles(bar):
    return [bar.tabText(at) for at in range(bar.count()) if bar.isTabVisible(at)]


def turn_to(bar, words):
    at = next(at for at in range(bar.count()) if bar.tabText(at).startswith(words))
    QTest.mouseClick(bar, Qt.LeftButton, pos=bar.tabRect(at).center())


class User:
    """Works a tab, and waits for it after each step."""

    def __init__(self, qtbot, tab, settle):
        self.qtbot, self.tab, self.settle, self.document = qtbot, tab, settle, tab.document

    def click(self, target):
        """A widget, or the words on a button."""
        click(button(self.tab, target) if isinstance(target, str) else target)
        self.settle()

    def press(self, parent, words):
        self.settle()
        self.click(button(parent, words))

    def choose(self, box, words):
        choose(box, words)
        self.settle()

    def enter(self, field, text):
        enter(field, text)
        self.settle()

    def trigger(self, menu, words):
        return trigger(menu, words) or self.settle()

    def turn_to(self, words):
        turn_to(self.tab.bar, words)
        self.settle()

    def dialog(self):
        (dialog,) = visible(self.tab.window(), QDialog)
        return dialog
