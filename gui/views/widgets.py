"""Small pieces that every tab shares. Whatever text they are given stays plain text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui import theme

Click = Callable[[], object]
MARGIN = 16  # around a page
GAP = 12  # between cards


def tip(text: str) -> str:
    """Text for a tooltip, where Qt would otherwise take it for HTML."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def literal(text: str) -> str:
    """Text for a button, menu or tab, where Qt would otherwise take & for a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", *, wrap: bool = False, tooltip: str = "") -> QLabel:
    """Roles: display, title, heading, lead, strong, muted, caption, error, advice, badge."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    widget.setToolTip(tip(tooltip))
    return widget


def set_tone(widget: QWidget, tone: str) -> None:
    """Colour a badge, notice or field: accent, success, advice, error, or "" for none."""
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(
    text: str, clicked: Click | None = None, *, icon: str = "", role: str = "", tooltip: str = ""
) -> QPushButton:
    """Roles: primary (the one thing to do next) and flat (like a link)."""
    widget = QPushButton(literal(text), autoDefault=True)  # so that Enter presses it, as Space does
    widget.setProperty("role", role)
    if icon:
        widget.setIcon(theme.icon(icon, {"primary": "on_accent", "flat": "accent"}.get(role, "muted")))
    _wire(widget, clicked, tooltip)
    return widget


def icon_button(icon: str, tooltip: str, clicked: Click | None = None) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(theme.icon(icon))
    widget.setIconSize(QSize(18, 18))
    widget.setAccessibleName(tooltip)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    _wire(widget, clicked, tooltip)
    return widget


def action(
    owner: QObject, text: str, triggered: Click, icon: str = "", keys: QKeySequence.StandardKey | str = ""
) -> QAction:
    made = QAction(text, owner)
    made.setShortcut(QKeySequence(keys))
    if icon:
        made.setIcon(theme.icon(f"mdi6.{icon}"))
    made.triggered.connect(lambda: triggered())
    return made


def _wire(widget: QAbstractButton, clicked: Click | None, tooltip: str) -> None:
    widget.setToolTip(tip(tooltip))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a focus ring is for the keyboard
    if clicked:
        widget.pressed.connect(widget.setFocus)  # so that a field being edited commits first
        widget.clicked.connect(lambda: clicked())


def finish_typing() -> None:
    """A field takes in its text when it loses the focus, and a shortcut or a menu leaves the focus where it is."""
    if editing := QApplication.focusWidget():
        if isinstance(editing, QSlider):
            editing.setSliderDown(False)
        editing.clearFocus()
        editing.setFocus()


def row(*items: QWidget | QLayout | None, spacing: int = 8) -> QHBoxLayout:
    """Items side by side; None is a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def column(parent: QWidget | None = None, margin: int = 0, spacing: int = GAP) -> QVBoxLayout:
    layout = QVBoxLayout(parent) if parent else QVBoxLayout()
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    return layout


def show_if(widget: QWidget, wanted: bool) -> None:
    """The keyboard's focus stays where a hidden widget was, and does not jump to the top of the window."""
    parent, focused = widget.parentWidget(), widget.window().focusWidget()
    if not wanted and parent and focused and (focused is widget or widget.isAncestorOf(focused)):
        parent.setFocus()
    widget.setVisible(wanted)


def discard(widget: QWidget) -> None:
    show_if(widget, False)
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


class Glyph(QWidget):
    """An icon by itself."""

    def __init__(self, icon: str, role: str = "muted", size: int = 18) -> None:
        super().__init__()
        self._icon = theme.icon(icon, role)
        self.setFixedSize(size, size)

    def sizeHint(self) -> QSize:
        return self.maximumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class Card(QFrame):
    """A titled panel. Content goes in `body`, and buttons beside the title in `header`."""

    def __init__(self, title: str = "", tooltip: str = "") -> None:
        super().__init__()
        self.title = label(title, "heading", tooltip=tooltip)
        self.header = row(self.title, None, spacing=4)
        self.body = column(self, spacing=8)
        self.body.setContentsMargins(16, 12, 16, 14)
        self.body.addLayout(self.header)
        if not title:
            self.title.hide()


class Page(QScrollArea):
    """A column, `body`, that scrolls up and down only."""

    def __init__(self, margin: int = MARGIN) -> None:
        super().__init__()
        content = QWidget()
        content.setObjectName("page")
        self.body = column(content, margin)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # it shows no focus, so Tab would seem to go nowhere
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)


class Notice(QFrame):
    """A tinted message. More lines go in `body`, and buttons at its right in `side`."""

    _ICONS = {
        "accent": "mdi6.information-outline",
        "success": "mdi6.check-circle-outline",
        "advice": "mdi6.lightbulb-on-outline",
        "error": "mdi6.alert-circle-outline",
    }

    def __init__(self, text: str = "", tone: str = "accent", icon: str = "") -> None:
        super().__init__()
        self.setProperty("tone", tone)
        self.text = label(text, wrap=True)
        self.body = column(spacing=4)
        self.body.addWidget(self.text)
        self.glyph = Glyph(icon or self._ICONS[tone], tone)
        self.side = row(self.glyph, spacing=10)
        self.side.addLayout(self.body, 1)
        self.side.setContentsMargins(12, 9, 12, 9)
        self.setLayout(self.side)


class EmptyState(QWidget):
    """What stands where there is nothing yet: it says what to do next."""

    def __init__(self, icon: str, title: str, text: str = "", *buttons: QAbstractButton) -> None:
        super().__init__()
        self.title, self.text = label(title, "title", wrap=True), label(text, "muted", wrap=True)
        layout = column(self, MARGIN, 8)
        layout.addStretch(2)
        layout.addWidget(glyph := Glyph(icon, "disabled", 56), alignment=Qt.AlignmentFlag.AlignHCenter)
        glyph.setMinimumHeight(0)  # in a low window it gives way to the words
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setMaximumWidth(520)
            centred = row(None, line, None)
            centred.setStretch(1, 100)
            layout.addLayout(centred)
        layout.addSpacing(8)
        layout.addLayout(row(None, *buttons, None))
        layout.addStretch(3)

    def say(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.text.setText(text)
