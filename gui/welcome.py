"""The page that the window shows while nothing is open."""

from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QIcon, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QSizePolicy, QWidget

from gui import theme
from gui.files import FileActions, dialogs
from gui.files.autosave import Recovery
from gui.views.widgets import Card, Click, Glyph, Notice, Page, button, clear, column, label, row, tip
from resources.examples import EXAMPLES

_WIDTH = 1140
_RECENT_SHOWN = 5
_ICONS = {dialogs.PROJECT: "mdi6.folder-star-outline", dialogs.MODEL: "mdi6.file-code-outline"}
_CENTRE = Qt.AlignmentFlag.AlignHCenter


class Welcome(Page):
    def __init__(self, files: FileActions) -> None:
        super().__init__(24)
        self._files = files
        self._recoveries, self._recent = column(spacing=6), column(spacing=0)
        recent, examples = Card("Recent"), Card("Examples")
        recent.body.addLayout(self._recent)
        examples.body.addLayout(grid := QGridLayout())
        for at, example in enumerate(EXAMPLES):
            opened = partial(files.open_path, example.path)
            entry = Entry("mdi6.school-outline", example.title, example.description, opened, wraps=True)
            grid.addWidget(entry, *divmod(at, 2))
        lists = row(spacing=16)
        for card, share in ((recent, 3), (examples, 7)):
            card.body.setSpacing(4)
            card.body.addStretch(1)
            lists.addWidget(card, share)

        content = QWidget(maximumWidth=_WIDTH)
        layout = column(content, spacing=16)
        layout.addLayout(_masthead())
        layout.addLayout(self._recoveries)
        layout.addWidget(_DropZone(files.choose_and_open, files.start_routes))
        layout.addLayout(lists)
        centred = row(None, content, None)
        centred.setStretch(1, 100)
        self.body.addStretch(1)
        self.body.addLayout(centred)
        self.body.addStretch(2)
        files.recent.changed.connect(self._refresh)
        files.autosave.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        clear(self._recoveries)
        for recovery in self._files.autosave.recoveries():
            notice = Notice(f"Whichway closed with unsaved work: {recovery.description}.", "advice", "mdi6.history")
            notice.side.addWidget(button("Restore", partial(self._files.restore, recovery), role="primary"))
            notice.side.addWidget(button("Discard", partial(self._discard, recovery)))
            self._recoveries.addWidget(notice)
        clear(self._recent)
        paths = self._files.recent.paths[:_RECENT_SHOWN]
        for path in paths:
            icon = _ICONS.get(path.suffix.lower(), "mdi6.table")
            self._recent.addWidget(Entry(icon, path.name, str(path.parent), partial(self._files.open_path, path)))
        if not paths:
            text = label("Your recent files are listed here.", "muted")
            text.setAlignment(_CENTRE)
            self._recent.addSpacing(36)
            self._recent.addWidget(Glyph("mdi6.history", "disabled", 40), alignment=_CENTRE)
            self._recent.addSpacing(8)
            self._recent.addWidget(text)

    def _discard(self, recovery: Recovery) -> None:
        title = f"Discard the unsaved work on {recovery.name}?"
        if dialogs.ask(self, title, "This can't be undone.", "Discard") != dialogs.CANCEL:
            self._files.autosave.discard(recovery)


def _masthead() -> QHBoxLayout:
    logo = QLabel()
    logo.setPixmap(QIcon(str(theme.ICONS / "whichway.svg")).pixmap(56, 56))
    words = column(spacing=0)
    words.addWidget(label("Whichway", "display"))
    words.addWidget(label("Find out why people choose as they do, from survey to report.", "muted"))
    advice = label("New here? Try an example, or press F1 for the tutorial.", "muted")
    return row(logo, words, None, advice, spacing=16)


class _DropZone(QFrame):
    """It only invites: a file may be dropped anywhere on the window."""

    def __init__(self, choose: Click, start_routes: Click) -> None:
        super().__init__()
        words = column(spacing=2)
        words.addWidget(label("Drop a survey file here", "heading"))
        kinds = "CSV or other text, Excel, Parquet, SPSS or Stata. Or a Whichway project or model file."
        words.addWidget(label(kinds, "muted", wrap=True))
        choice = button("Open a file…", choose, icon="mdi6.folder-open-outline", role="primary")
        about = "Model which way people go through a network, from tables of its links and of their trips."
        routes = button("New route study", start_routes, icon="mdi6.map-marker-path", tooltip=about)
        for each in (choice, routes):
            each.setMinimumSize(140, 36)
        layout = row(Glyph("mdi6.tray-arrow-down", "accent", 40), words, row(choice, routes), spacing=18)
        layout.setStretch(1, 1)
        layout.setContentsMargins(28, 30, 28, 30)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), 1.2, Qt.PenStyle.DashLine))
            painter.setBrush(theme.colour("accent_soft"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 10, 10)


class Entry(QPushButton):
    """Something to open: an icon, and a name and a description that wrap or are cut to fit."""

    def __init__(self, icon: str, name: str, detail: str, clicked: Click, wraps: bool = False) -> None:
        super().__init__()
        self._icon, self.name, self._detail, self._wraps = theme.icon(icon, "accent"), name, detail, wraps
        self.setProperty("role", "question")
        self.setAccessibleName(name)
        self.setToolTip(tip(f"{name}\n{detail}"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # so that Enter opens it
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return QSize(300, 2 * self.fontMetrics().height() + 14)

    def hasHeightForWidth(self) -> bool:
        return self._wraps

    def heightForWidth(self, width: int) -> int:
        return self._lines(width)[-1][2].bottom() + 14

    def _lines(self, width: int) -> list[tuple[str, QFont, QRect]]:
        """The name and the description, each with its place."""
        bold, room, top, lines = QFont(self.font()), width - 50, 6, []
        bold.setWeight(QFont.Weight.DemiBold)
        for text, font in ((self.name, bold), (self._detail, self.font())):
            metrics = QFontMetrics(font)
            shown = text if self._wraps else metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
            height = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, shown).height()
            lines.append((shown, font, QRect(42, top, room, height)))
            top += height + 1
        return lines

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            self._icon.paint(painter, 8, 12, 24, 24)
            for (text, font, place), ink in zip(self._lines(self.width()), ("text", "muted"), strict=True):
                painter.setPen(theme.colour(ink))
                painter.setFont(font)
                painter.drawText(place, Qt.TextFlag.TextWordWrap, text)
