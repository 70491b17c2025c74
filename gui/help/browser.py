"""Shows one page of the manual, and follows its links."""

import re
from dataclasses import asdict
from pathlib import Path
from string import Template

from PySide6.QtCore import QRegularExpression, Qt, QUrl
from PySide6.QtGui import QTextDocument, QTextFormat
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from gui import theme
from gui.help import pages
from gui.help.pictures import Pictures

_HTML = QTextDocument.ResourceType.HtmlResource


class Browser(QTextBrowser):
    """It reads files only. A click on a web address hands that to the system's browser."""

    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.setAccessibleName("Page of the manual")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # a table may be rounded up a pixel
        self.document().setDocumentMargin(24)
        self._pictures = Pictures(self)
        self.document().documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, self._pictures)
        self._words: list[str] = []
        self._restyle()
        theme.events.changed.connect(self._restyle)
        self.textChanged.connect(self._highlight)

    @property
    def address(self) -> str:
        source = self.source()
        return f"{source.fileName()}#{source.fragment()}".rstrip("#")

    def go(self, address: str) -> None:
        self.setSource(QUrl.fromLocalFile(f"{pages.FOLDER}/").resolved(QUrl(address)))
        tops = (self.cursorRect(mark.cursor).top() for mark in self.extraSelections())
        first, height = next((top for top in tops if top >= 0), 0), self.viewport().height()
        if first > 0.9 * height:  # what was searched for is far down its section
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + first - height // 2)

    def mark(self, words: list[str]) -> None:
        self._words = words
        self._highlight()

    def doSetSource(self, name: QUrl | str, type: QTextDocument.ResourceType = _HTML) -> None:
        super().doSetSource(name, _HTML)  # Qt's own Markdown has neither anchors nor a style sheet

    def loadResource(self, type: int, name: QUrl | str) -> object:
        return pages.read(QUrl(name).fileName()).html

    def _restyle(self) -> None:
        sheet = Template(Path(__file__).with_name("page.css").read_text(encoding="utf-8"))
        self.document().setDefaultStyleSheet(sheet.substitute(asdict(theme.colours()), mono=theme.mono_font().family()))
        place = self.verticalScrollBar().value()
        self.reload()
        self.verticalScrollBar().setValue(place)

    def _highlight(self) -> None:
        pattern, marks = QRegularExpression("(?i)" + "|".join(map(re.escape, self._words))), []
        cursor = self.document().find(pattern)
        while cursor.hasSelection():
            mark = QTextEdit.ExtraSelection()
            mark.cursor = cursor
            mark.format.setBackground(theme.colour("advice_soft"))
            mark.format.setForeground(theme.colour("advice"))
            marks.append(mark)
            cursor = self.document().find(pattern, cursor)
        self.setExtraSelections(marks)
