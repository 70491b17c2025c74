"""The page on which alternatives and their attributes are edited."""

import re
from functools import partial

from PySide6.QtCore import QAbstractItemModel, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from core.data.guess.doubts import settled, with_doubt
from core.data.guess.facts import Facts, Value
from core.data.guess.words import unused
from core.formula import quoted, spelled
from core.spec import Setup
from core.study.study import Study
from gui import theme
from gui.tabs.data import alternative_edits as edits
from gui.tabs.data.alternatives_grid import AVAILABLE, CODE, FIRST_ATTRIBUTE, NAME, Grid
from gui.tabs.data.dialogs import ask_condition
from gui.tabs.data.editor import Editor
from gui.tabs.data.menus import NONE, CellMenu, named
from gui.tabs.data.review import Review
from gui.views.page_bar import Aside
from gui.views.sheet import Index, Sheet
from gui.views.widgets import MARGIN, button, column, row

_CONDITION = 0  # in the menu of availability columns, whose other values are names
_NARROWEST = 140  # of a column
_ARROW, _INDENT = 24, 8  # the room that they take in a cell


class Alternatives(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self.grid = editor, Grid()
        self._codes: tuple[Value, ...] = ()
        self._empty: list[str] = []  # new attributes, which the set-up holds once they have a column
        editor.document.opened.connect(self._empty.clear)
        self.view = Sheet("Alternatives", self.grid)
        self.view.setItemDelegate(_Cells(self))
        self.view.setIconSize(QSize(10, 10))
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.horizontalHeader().hide()
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(32)
        self.view.clicked.connect(lambda index: self._edit(index) if self.has_menu(index) else None)
        self.view.activated.connect(self._edit)  # by Enter
        self.view.selectionModel().currentChanged.connect(self._enable)
        self.add_alternative = button("Add alternative", self._add_alternative, icon="mdi6.plus")
        self.add_attribute = button(
            "Add attribute",
            self._add_attribute,
            icon="mdi6.plus",
            tooltip="Something that differs between alternatives, such as time or cost.",
        )
        self.remove_alternative = button("Remove alternative", self._remove_alternative, icon="mdi6.minus")
        self.remove_attribute = button(
            "Remove attribute", self._remove_attribute, icon="mdi6.minus", tooltip="Its terms leave every model too."
        )
        hint = Aside("Click a cell to change it. Double-click a name to rename it.")
        layout = column(self, MARGIN)
        tools = row(self.add_alternative, self.add_attribute, self.remove_alternative, self.remove_attribute)
        tools.addWidget(hint, 1)
        layout.addLayout(tools)
        layout.addWidget(self.view)

    def resizeEvent(self, event: QResizeEvent) -> None:
        most_across = max((self.width() - 2 * MARGIN) // _NARROWEST - 1, 1)
        if self.grid.is_reshaped_by(most_across) and self.view.state() == QAbstractItemView.State.EditingState:
            self.view.setFocus()  # takes in what is typed, which new bands would drop
        current = self.view.currentIndex()
        name, field = self.grid.alternative(current), self.grid.field(current)
        self.grid.fit(most_across)
        if name:
            self.view.setCurrentIndex(self.grid.cell(name, field))
        self._enable()

    def show_study(self, study: Study) -> None:
        self._empty[:] = [name for name in self._empty if name not in study.setup.attribute_names]
        self.grid.show_setup(study.setup, [*study.setup.attribute_names, *self._empty])
        self._enable()

    def show_review(self, review: Review) -> None:
        self._codes = review.codes
        self.grid.show_shares(review.shares)

    def has_menu(self, index: Index) -> bool:
        return (
            index.column() > 0 and self.grid.field(index) != NAME and bool(index.flags() & Qt.ItemFlag.ItemIsEditable)
        )

    def menu_for(self, index: Index) -> CellMenu:
        name, attribute, setup = self.grid.alternative(index) or "", self.grid.attribute(index), self._editor.setup
        menu, each = CellMenu(name), setup.alternatives[name]
        if attribute:
            menu.offer(named(self._editor.columns, NONE), each.attributes.get(attribute, ""))
        elif self.grid.field(index) == CODE:
            menu.offer({code: spelled(code) for code in self._codes}, edits.code_of(setup, name))
        else:
            menu.offer(
                {"": self.grid.always, _CONDITION: "on a condition…", **named(self._editor.columns)},
                each.available or "",
            )
        return menu

    def pick(self, at: int, name: str, attribute: str | None, value: Value) -> None:
        change = self._editor.change
        if name not in self.grid.names:  # the alternatives were guessed again while its menu was open
            return
        if attribute:
            change(
                f"set {attribute} of {name}", lambda setup: edits.with_attribute(setup, [name], attribute, str(value))
            )
        elif at == CODE:
            change(f"set the code of {name}", lambda setup: edits.with_code(setup, name, value))
        elif at == AVAILABLE and value == _CONDITION:
            formula = self._editor.setup.alternatives[name].available or ""
            formula = quoted(formula) if formula in self._editor.columns else formula
            ask_condition(self, self._editor, "It is available where", formula, partial(self._offer, name), name)
        else:
            self._offer(name, str(value))

    def rename(self, index: Index, old: str, text: str) -> None:
        name, attribute = self.grid.alternative(index), self.grid.attribute(index)
        if text.strip() == old or old != (name or attribute):  # another may have taken its cell meanwhile
            return
        if name:
            self._editor.change_study(f"rename {name}", lambda study: edits.renamed_alternative(study, name, text))
        elif attribute in self._empty:
            taken = [*self.grid.attributes, *self._editor.columns]
            self._empty[self._empty.index(attribute)] = unused(text.strip() or attribute, taken)
            self.show_study(self._editor.study)
        elif attribute:
            self._editor.change_study(
                f"rename {attribute}", lambda study: edits.renamed_attribute(study, attribute, text)
            )

    def _offer(self, name: str, formula: str) -> None:
        def edit(study: Study) -> Setup:
            before = study.setup
            setup = edits.with_alternative(before, name, available=formula or None)
            unclear = formula in study.survey.columns and not Facts(study.survey, setup)[formula].is_flag
            return with_doubt(setup, "available", formula) if unclear else settled(setup, "available", formula)

        self._editor.reguess(f"set the availability of {name}", edit)

    def _edit(self, index: Index) -> None:
        if index.flags() & Qt.ItemFlag.ItemIsEditable and not self.view.indexWidget(index):
            self.view.edit(index)

    def _enable(self) -> None:
        index = self.view.currentIndex()
        self.remove_alternative.setEnabled(self.grid.alternative(index) is not None)
        self.remove_attribute.setEnabled(self.grid.attribute(index) is not None)
        self.add_attribute.setEnabled(bool(self.grid.names))

    def _start_naming(self, index: Index) -> None:
        self.view.setCurrentIndex(index)
        self.view.edit(index)

    def _add_alternative(self) -> None:
        self._editor.change("add an alternative", lambda setup: edits.with_new_alternative(setup, self._codes))
        self._start_naming(self.grid.cell(self.grid.names[-1], NAME))

    def _add_attribute(self) -> None:
        self._empty.append(unused("attribute", [*self.grid.attributes, *self._editor.columns]))
        self.show_study(self._editor.study)
        self._start_naming(self.grid.index(FIRST_ATTRIBUTE + len(self.grid.attributes) - 1, 0))

    def _remove_alternative(self) -> None:
        if name := self.grid.alternative(self.view.currentIndex()):
            self._editor.change_study(f"remove {name}", lambda study: edits.without_alternative(study, name))

    def _remove_attribute(self) -> None:
        if name := self.grid.attribute(self.view.currentIndex()):
            self._empty[:] = [each for each in self._empty if each != name]
            self._editor.change(
                f"remove {name}", lambda setup: edits.with_attribute(setup, setup.alternatives, name, None)
            )
            self.show_study(self._editor.study)


class _Cells(QStyledItemDelegate):
    def __init__(self, page: Alternatives) -> None:
        super().__init__(page)
        self._page = page

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """A long text stops short of the arrow, and first loses the alternative's name, which stands above it."""
        super().initStyleOption(option, index)
        room, metrics = option.rect.width() - _ARROW - _INDENT, option.fontMetrics
        if self._page.has_menu(index) and metrics.horizontalAdvance(option.text) > room:
            name = self._page.grid.alternative(index) or ""
            text = option.text if option.text == name else re.sub(rf"\b{re.escape(name)}(?!\w)", "…", option.text)
            option.text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if index.row() and self._page.grid.field(index) == NAME:  # a new band
            painter.fillRect(option.rect.adjusted(0, 0, 1, 2 - option.rect.height()), theme.colour("muted"))
        if self._page.has_menu(index):
            arrow = option.rect.adjusted(option.rect.width() - _ARROW, 0, -_INDENT, 0)
            theme.icon("mdi6.chevron-down", "disabled").paint(painter, arrow)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        page = self._page
        if not page.has_menu(index):
            return QLineEdit(parent)
        menu = page.menu_for(index)
        menu.setParent(parent)
        menu.folded.connect(lambda: self.closeEditor.emit(menu))  # or the next arrow key would change the cell
        grid = page.grid
        menu.picked.connect(partial(page.pick, grid.field(index), grid.alternative(index) or "", grid.attribute(index)))
        QTimer.singleShot(0, menu, menu.showPopup)
        return menu

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and not editor.isModified():
            editor.setPlaceholderText(index.data())
            editor.setText(index.data())
            editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit):
            self._page.rename(index, editor.placeholderText(), editor.text())
