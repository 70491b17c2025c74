"""The Help window: contents or search results at the left, and a page at the right."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from core.results.words import count
from gui.help import pages
from gui.help.browser import Browser
from gui.views.inputs import search_field
from gui.views.widgets import GAP, column, icon_button, row

_ADDRESS = Qt.ItemDataRole.UserRole
_EVERY = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
_SIZE = QSize(1120, 780)
_Key = QKeySequence.StandardKey


class HelpWindow(QWidget):
    """It has no parent, so that it may go behind the main window."""

    def __init__(self) -> None:
        super().__init__(windowTitle="Whichway manual")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.search = search_field("Search the manual")
        self.list = QTreeWidget()
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setIndentation(16)
        self.list.setAccessibleName("Contents")
        self.list.setFixedWidth(17 * self.fontMetrics().height())
        self.browser = Browser()
        self.back = icon_button("mdi6.arrow-left", "Back", self.browser.backward)
        self.forward = icon_button("mdi6.arrow-right", "Forward", self.browser.forward)

        side = column(spacing=8)
        side.addLayout(row(self.back, self.forward, self.search, spacing=2))
        side.addWidget(self.list)
        both = row(side, self.browser, spacing=GAP)
        both.setStretch(1, 1)
        column(self, GAP).addLayout(both)
        self.setMinimumSize(760, 420)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.9))

        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._next_result)
        self.list.currentItemChanged.connect(self._open)
        self.list.itemClicked.connect(self._open)
        self.browser.historyChanged.connect(self._follow)
        QShortcut(_Key.Back, self, self.browser.backward)
        QShortcut(_Key.Forward, self, self.browser.forward)
        QShortcut(_Key.Find, self, lambda: self.search.setFocus(Qt.FocusReason.ShortcutFocusReason))
        QShortcut(_Key.Cancel, self, self.close)
        self.ensurePolished()  # or the list measures its rows without their padding
        self._fill()

    def open(self, address: str) -> None:
        self.search.clear()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()  # first, since an anchor's place depends on the page's width
        self.raise_()
        self.activateWindow()
        self.browser.go(address)
        self.browser.setFocus()

    def _fill(self) -> None:
        terms, found = pages.search(query) if (query := self.search.text().strip()) else ([], [])
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addTopLevelItems([_results(found)] if terms else _contents())
        self.browser.mark(terms)
        self._follow()

    def _open(self, item: QTreeWidgetItem | None) -> None:
        if item and item.data(0, _ADDRESS):
            self.browser.go(item.data(0, _ADDRESS))

    def _next_result(self) -> None:
        last = self.list.currentItem() or self.list.topLevelItem(0)
        if last and (item := self.list.itemBelow(last)):
            self.list.setCurrentItem(item)

    def _follow(self) -> None:
        """Shows where the reader is. Only that page's headings are unfolded."""
        self.back.setEnabled(self.browser.isBackwardAvailable())
        self.forward.setEnabled(self.browser.isForwardAvailable())
        address, file = self.browser.address, self.browser.source().fileName()
        items = {}
        for item in self.list.findItems("", _EVERY):
            items[item.data(0, _ADDRESS)] = item
            item.setExpanded(item.data(0, _ADDRESS) in (file, None))
        if not self.search.text().strip() and (current := items.get(address) or items.get(file)):
            with QSignalBlocker(self.list):
                self.list.setCurrentItem(current)


def _contents() -> list[QTreeWidgetItem]:
    groups = []
    for title, files in pages.CONTENTS.items():
        groups.append(_group(title))
        for file in files:
            first, *sections = pages.read(file).sections
            page = _entry(groups[-1], first.heading, first)
            for section in sections:
                if section.level == 2:
                    _entry(page, section.heading, section)
    return groups


def _results(found: list[pages.Section]) -> QTreeWidgetItem:
    group = _group(count(len(found), "section") if found else "Nothing found: try fewer words")
    for section in found:
        title = pages.read(section.file).title
        _entry(group, f"{title}\n  ▸ {section.heading}" if section.level > 1 else title, section)
    return group


def _group(title: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem([title])
    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
    font = item.font(0)
    font.setWeight(font.Weight.DemiBold)
    item.setFont(0, font)
    return item


def _entry(parent: QTreeWidgetItem, text: str, section: pages.Section) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setData(0, _ADDRESS, section.address)
    item.setToolTip(0, section.heading)  # a long one is cut short
    return item
