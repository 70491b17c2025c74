"""Fields that the side panels share. They are filled in place, so the keyboard's focus survives an edit."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QHeaderView,
    QLayout,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from core.formula import literal
from core.results import InputError
from gui import theme
from gui.views.flow import Flow
from gui.views.widgets import Card, Page, button, clear, column, label, row, tip

SIDE_WIDTH = 372


class Entry(QLineEdit):
    """Reports its text once the user has changed it and moved on."""

    def __init__(self, entered: Callable[[str], object], placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self._entered = entered
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.setCursorPosition(0)

    def show_number(self, value: float | None) -> None:
        self.show_text("" if value is None else literal(value))

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text())


def number(text: str) -> float | None:
    """None for a blank."""
    try:
        value = float(text.replace("−", "-")) if text.strip() else None
    except ValueError:
        value = math.nan
    if value is not None and not math.isfinite(value):
        raise InputError.of(f"“{text}” is not a number.", "Write it like 100 or -0.5, with a decimal point.")
    return value


class Fields(QFormLayout):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(10)
        self.setVerticalSpacing(6)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)

    def add(self, name: str, field: QWidget | QLayout, tooltip: str) -> None:
        caption = label(name, "muted", tooltip=tooltip)
        caption.setFixedSize(88, 28)
        self.addRow(caption, field)
        if isinstance(field, QWidget):
            field.setToolTip(tip(tooltip))
            field.setAccessibleName(name)


class Outline(QTreeWidget):
    """A list or a tree that is always open. Without headings it has two columns: a name and a note."""

    def __init__(self, name: str, headings: Sequence[str] = ()) -> None:
        super().__init__(columnCount=len(headings) or 2)
        self.setAccessibleName(name)
        self.setHeaderItem(QTreeWidgetItem(list(headings) or ["", ""]))
        self.setHeaderHidden(not headings)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setUniformRowHeights(True)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.ensurePolished()  # or the first rows are measured without the theme's padding

    def current(self) -> str:
        """The name in the current row."""
        item = self.currentItem()
        return item.text(0) if item else ""

    def keep_narrow(self, *columns: int) -> None:
        """These take the room that they need, and the others share the rest."""
        for at in columns:
            self.header().setSectionResizeMode(at, QHeaderView.ResizeMode.ResizeToContents)
        self.header().setResizeContentsPrecision(50)


class Chips(QWidget):
    """Things that have been added, each a button that removes it, and a button that adds another."""

    def __init__(self, add_text: str, add: Callable[[], object], remove: Callable[[str], object]) -> None:
        super().__init__()
        self._remove = remove
        self._flow = Flow(4)
        self.adder = button(add_text, add, icon="mdi6.plus", role="flat")
        self.setLayout(self._flow)

    def show_items(self, items: Mapping[str, str]) -> None:
        self._flow.removeWidget(self.adder)
        clear(self._flow)
        for key, text in items.items():
            chip = button(text, partial(self._remove, key), icon="mdi6.close", tooltip=f"Remove {text}.")
            self._flow.addWidget(chip)
        self._flow.addWidget(self.adder)


class SidePanel(Card):
    """A card of fixed width whose `content` scrolls."""

    def __init__(self, title: str = " ") -> None:
        super().__init__(title)
        self.setFixedWidth(SIDE_WIDTH)
        self.title.setWordWrap(True)
        self.header.setStretch(0, 100)
        page = Page(0)
        self.content = page.body
        self.content.setSpacing(8)
        self.content.setContentsMargins(0, 0, 12, 0)
        self.body.setContentsMargins(16, 12, 4, 10)
        self.header.setContentsMargins(0, 0, 8, 0)
        self.body.addWidget(page, 1)

    def fill(self, parts: Iterable[QWidget | QLayout]) -> None:
        for part in parts:
            if isinstance(part, QLayout):
                self.content.addLayout(part)
            else:
                self.content.addWidget(part)
        self.content.addStretch(1)


class Fold(QWidget):
    """Something that stays out of the way until its title is clicked."""

    def __init__(self, title: str, content: QWidget, tooltip: str) -> None:
        super().__init__()
        self.switch = button(title, icon="mdi6.chevron-right", role="flat", tooltip=tooltip)
        self.switch.setCheckable(True)
        self.switch.toggled.connect(content.setVisible)
        self.switch.toggled.connect(self._turn)
        self.heading = row(self.switch, None)
        layout = column(self, spacing=6)
        layout.addLayout(self.heading)
        layout.addWidget(content)
        content.hide()

    def _turn(self, is_open: bool) -> None:
        self.switch.setIcon(theme.icon(f"mdi6.chevron-{'down' if is_open else 'right'}", "accent"))


def section(title: str, tooltip: str = "") -> QFrame:
    heading = label(title, "strong", tooltip=tooltip)
    heading.setContentsMargins(0, 6, 0, 0)
    return heading
