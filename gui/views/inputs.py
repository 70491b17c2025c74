"""Menus, numbers and other fields. None takes notice of the wheel, so scrolling past them changes nothing."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from gui import theme
from gui.views.widgets import literal, tip

Options = Mapping[Any, str | tuple[str, str]]  # each value with its text, or with a text and a tooltip
_WIDEST_LIST = 520


class Menu(QComboBox):
    picked = Signal(object)  # by the user only

    def __init__(self, name: str = "", tooltip: str = "", characters: int = 0) -> None:
        """It is as wide as its longest option, or with `characters` that wide at least and as wide as there is room."""
        super().__init__(maxVisibleItems=18)
        self._options: list[tuple[object, str | tuple[str, str]]] = []
        self.setAccessibleName(name)
        self.setToolTip(tip(tooltip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if characters:
            self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setMinimumContentsLength(characters)
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.activated.connect(self._announce)

    def offer(self, options: Options, current: object) -> None:
        """A current value that is none of the options is added."""
        listed = list(options.items())
        listed += [(current, str(current))] * (current not in options and current is not None)
        if listed != self._options:
            self._options = listed
            self.clear()
            for at, (_, option) in enumerate(listed):
                text, meaning = (option, "") if isinstance(option, str) else option
                self.addItem(text)
                self.setItemData(at, tip(meaning), Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(next((at for at, (value, _) in enumerate(listed) if value == current), -1))

    @property
    def value(self) -> object:
        return self._options[self.currentIndex()][0] if 0 <= self.currentIndex() < len(self._options) else None

    def _announce(self, at: int) -> None:
        if at < len(self._options):
            self.picked.emit(self._options[at][0])

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long text off with no sign that there is more."""
        option, control = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        room -= 0 if option.currentIcon.isNull() else self.iconSize().width() + 4
        if self.currentIndex() < 0:
            option.currentText = self.placeholderText()
            option.palette.setBrush(QPalette.ColorRole.Text, option.palette.placeholderText())
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(control, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, _WIDEST_LIST))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Choice(Menu):
    """One of a form. It is blank while the current value is none of the options."""

    def __init__(self, picked: Callable[..., object]) -> None:
        super().__init__(characters=4)
        self.picked.connect(lambda value: picked(value))

    def offer(self, options: Options, current: object) -> None:
        super().offer(options, current if current in options else None)


class NumberBox(QDoubleSpinBox):
    """It reports a typed number once it is complete."""

    def __init__(self, name: str, decimals: int, width: int = 108) -> None:
        super().__init__(decimals=decimals)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(width)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def search_field(invitation: str) -> QLineEdit:
    field = QLineEdit(placeholderText=invitation, clearButtonEnabled=True)
    field.setAccessibleName(invitation)
    field.addAction(theme.icon("mdi6.magnify"), QLineEdit.ActionPosition.LeadingPosition)
    return field


def tick(text: str, checked: bool = False, tooltip: str = "") -> QCheckBox:
    box = QCheckBox(literal(text))
    box.setToolTip(tip(tooltip))
    box.setChecked(checked)
    return box
