"""Finds whatever can be used in a widget tree, and uses it as a mouse or a keyboard would."""

import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

TEXTS = ("", "0", "2", "0.5", "-1", "a&b", "<b>x</b>", "time", "cost / 2", "log(", "bus")
KEYS = (Qt.Key_Up, Qt.Key_Down, Qt.Key_Right, Qt.Key_Space, Qt.Key_Return, Qt.Key_Delete, Qt.Key_F2)


def controls(scope, kind=QWidget):
    """Each with the function that uses it."""
    shown = (each for each in scope.findChildren(kind) if each.isVisible() and each.isEnabled())
    return [(each, use) for each in shown if (use := _use_of(type(each)))]


def name_of(control):
    """Controls that do the same for different rows share one."""
    owner = control.parent()
    while owner.parent() and not re.match(r"gui\.(?!views\.widgets)", type(owner).__module__):
        owner = owner.parent()
    words = control.accessibleName() or (control.text() if isinstance(control, QAbstractButton) else "")
    return f"{type(owner).__name__}/{type(control).__name__} {words}"


def entries(menu):
    """Those of its submenus too."""
    menu.aboutToShow.emit()
    for action in menu.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            yield from entries(inner) if (inner := QMenu.menuInAction(action)) else [action]


def _use_of(kind):
    known = next((use for base, use in _USES if issubclass(kind, base)), None)
    return known or (_point if "mouseReleaseEvent" in vars(kind) and kind.__module__.startswith("gui.") else None)


def _press(button, random):
    button.setFocus()
    if not (menu := hasattr(button, "menu") and button.menu()):
        button.click()
    elif offered := list(entries(menu)):
        random.choice(offered).trigger()


def _pick(box, random):
    box.setFocus()
    if box.isEditable() and random.random() < 0.5:
        box.showPopup()
    elif offered := [at for at in range(box.count()) if box.model().index(at, 0).flags() & Qt.ItemIsEnabled]:
        at = random.choice(offered)
        text = box.itemText(at)
        box.hidePopup()
        box.setCurrentIndex(at)
        box.activated.emit(at)
        box.textActivated.emit(text)


def _type(field, random):
    """Sometimes the field is left as it is, half typed."""
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key_Backspace)
    QTest.keyClicks(field, random.choice(TEXTS))
    if random.random() < 0.7:
        QTest.keyClick(field, Qt.Key_Return)


def _step(box, random):
    box.setFocus()
    QTest.keyClick(box, random.choice((Qt.Key_Up, Qt.Key_Down)))


def _slide(slider, random):
    """It may still be held during the next action, such as Undo by its keys."""
    slider.setFocus()
    slider.setSliderDown(True)
    for _ in range(2):
        slider.setValue(random.randint(slider.minimum(), slider.maximum()))
    slider.setSliderDown(random.random() < 0.4)


def _turn(bar, random):
    if offered := [at for at in range(bar.count()) if bar.isTabEnabled(at) and bar.isTabVisible(at)]:
        bar.setCurrentIndex(random.choice(offered))


def _point(widget, random):
    area = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    QTest.mouseClick(area, Qt.LeftButton, pos=_within(area.rect(), random))


def _use_cell(view, random):
    model, area = view.model(), view.viewport()
    if isinstance(view, QHeaderView) or not (model and model.hasIndex(0, 0)):
        _point(view, random)
        return
    view.setFocus()
    first = model.index(0, 0)
    cells = [first.sibling(row, column) for row in range(12) for column in range(6)] + [model.index(0, 0, first)]
    view.scrollTo(cell := random.choice([each for each in cells if each.isValid()]))
    point, how = _within(view.visualRect(cell), random), random.random()
    QTest.mouseClick(area, Qt.LeftButton, Qt.ControlModifier if how < 0.1 else Qt.NoModifier, point)
    if QApplication.activeModalWidget() or QApplication.activePopupWidget():
        return
    if how > 0.85:
        QTest.mouseDClick(area, Qt.LeftButton, pos=point)
    elif how > 0.7:
        QTest.keyClick(view, random.choice(KEYS))
    elif how > 0.6 and view.contextMenuPolicy() == Qt.CustomContextMenu:
        QApplication.sendEvent(area, QContextMenuEvent(QContextMenuEvent.Mouse, point, area.mapToGlobal(point)))


def _within(area, random):
    return area.topLeft() + QPoint(int(random.random() * area.width()), int(random.random() * area.height()))


_USES = (
    (QAbstractButton, _press),
    (QComboBox, _pick),
    (QLineEdit | QPlainTextEdit, _type),
    (QAbstractSpinBox, _step),
    (QSlider, _slide),
    (QTabBar, _turn),
    (QAbstractItemView, _use_cell),
)
