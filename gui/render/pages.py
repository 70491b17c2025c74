"""A report laid out on pages, for the preview and the PDF alike. Sizes are in pixels, 96 to the inch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from core.report.blocks import Block, Role, Text
from core.report.panels import Panel, abridged, panels
from core.report.press import PAPERS, TEXT_WIDTH
from core.results import Chart, Table
from core.study.report import Look, Paper
from gui.render import text
from gui.render.export import PIXELS_PER_INCH, Picture
from gui.render.text import Placed, Type
from gui.theme import LIGHT

_WIDTH, _TOP = TEXT_WIDTH * PIXELS_PER_INCH, 0.9 * PIXELS_PER_INCH
_CELL, _PADDING = 11, 5
_HEADING = "#1d3f73"
_ROLES: dict[Role, tuple[int, str, int]] = {  # size, colour and the space above
    "title": (29, LIGHT.text, 0),
    "heading": (20, _HEADING, 26),
    "subheading": (16, _HEADING, 20),
    "body": (13, LIGHT.text, 8),
    "warning": (13, LIGHT.advice, 8),
    "small": (11, LIGHT.muted, 8),
}


@dataclass(frozen=True)
class Strip:
    """A slice across the page that is never split."""

    height: float
    paint: Callable[[QPainter], None]
    above: float = 0
    holds_next: bool = False
    head: "Strip | None" = None  # repeated above it at the top of a page


class Pages:
    def __init__(self, paper: Paper, look: Look, pictured: Callable[[Chart, Look], Picture]) -> None:
        self.size = QSizeF(*PAPERS[paper]) * PIXELS_PER_INCH
        self.pages: list[list[tuple[float, Strip]]] = [[]]
        self.places: list[tuple[int, float]] = []  # of each block: its page, and how far down it is
        self._look, self._pictured, self._y = look, pictured, _TOP
        self._type = cache(Type)

    def lay_out(self, blocks: Sequence[Block]) -> Iterator[None]:
        """A little at each step."""
        held: list[tuple[Strip, bool]] = []
        for block in blocks:
            for number, strip in enumerate(self._strips(block)):
                held.append((strip, number == 0))
                if not strip.holds_next:
                    self._place(held)
                    held = []
                yield
        self._place(held)

    def paint(self, painter: QPainter, page: int) -> Iterator[None]:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        number = self._words(self._type(11).block(str(page + 1)), LIGHT.muted, 0.5)
        for y, strip in (*self.pages[page], (self.size.height() - 0.6 * _TOP, number)):
            painter.save()
            painter.translate((self.size.width() - _WIDTH) / 2, y)
            strip.paint(painter)
            painter.restore()
            yield

    def _place(self, held: list[tuple[Strip, bool]]) -> None:
        foot = self.size.height() - _TOP
        together = sum(strip.above + strip.height for strip, _ in held)
        for number, (strip, opens) in enumerate(held):
            needed = together if number == 0 and together <= foot - _TOP else strip.above + strip.height
            if self.pages[-1] and self._y + needed > foot:
                self.pages.append([(_TOP, strip.head)] if strip.head else [])
                self._y = _TOP + (strip.head.height if strip.head else 0)
            self._y += strip.above * bool(self.pages[-1])
            self.places += [(len(self.pages) - 1, self._y)] * opens
            self.pages[-1].append((self._y, strip))
            self._y += strip.height

    def _strips(self, block: Block) -> Iterator[Strip]:
        if isinstance(block, Text):
            size, colour, above = _ROLES[block.role]
            is_title = size > _ROLES["body"][0]
            yield from self._paragraph(block.text, self._type(size, is_title), colour, above, is_title)
            return
        yield from self._paragraph(f"{block.label}. {block.caption}", self._type(12, True), LIGHT.text, 16, True)
        if isinstance(block.part, Chart):
            picture = self._pictured(block.part, self._look)
            scale = min(_WIDTH / picture.size.width(), 1)
            yield Strip(picture.size.height() * scale, partial(_paint_picture, picture, scale), 4)
        else:
            yield from self._table(block.part, block.label)

    def _paragraph(self, words: str, lettering: Type, colour: str, above: int, holds: bool) -> Iterator[Strip]:
        lines = lettering.paragraph(words, _WIDTH).lines or ("",)
        for number, line in enumerate(lines):
            strip = self._words(lettering.paragraph(line, 2 * _WIDTH), colour)
            is_edge = len(lines) > 1 and number in (0, len(lines) - 2)  # no line stands alone on a page
            yield replace(strip, above=1 if number else above, holds_next=holds or is_edge)

    def _words(self, block: text.Block, colour: str, align: float = 0) -> Strip:
        place = QRectF(align * (_WIDTH - block.width), 0, block.width, block.height)
        return Strip(block.height, Placed(block, place, colour, align).paint)

    def _table(self, table: Table, label: str) -> Iterator[Strip]:
        measure = self._type(_CELL).metrics.horizontalAdvance
        for part, panel in enumerate(panels(table, _WIDTH / _CELL, lambda words: measure(words) / _CELL)):
            if part:
                yield from self._paragraph(f"{label}, continued", self._type(11), LIGHT.muted, 10, True)
            head = self._row(panel, panel.heads, True, LIGHT.text, LIGHT.text)
            yield replace(head, above=4, holds_next=bool(panel.rows))
            for number, cells in enumerate(panel.rows):
                last = number == len(panel.rows) - 1
                row = self._row(panel, cells, False, LIGHT.border * bool(number and cells[0]), LIGHT.text * last)
                yield replace(row, holds_next=panel.holds_next(number), head=head)
        if note := abridged(table).note:
            yield from self._paragraph(note, self._type(11), LIGHT.muted, 5, False)

    def _row(self, panel: Panel, cells: Sequence[str], is_head: bool, over: str, under: str) -> Strip:
        """`over` and `under` are the colours of its rules, if it has any."""
        lettering, widths = self._type(_CELL, is_head), [share * _WIDTH for share in panel.widths]
        blocks = [lettering.paragraph(c, width - 2 * _PADDING) for c, width in zip(cells, widths, strict=True)]
        height = max(lettering.line, *(block.height for block in blocks)) + 6

        def paint(painter: QPainter) -> None:
            for block, end, width, right in zip(blocks, accumulate(widths), widths, panel.numeric, strict=True):
                x = end - _PADDING - block.width if right else end - width + _PADDING
                place = QRectF(x, height - 3 - block.height if is_head else 3, block.width, block.height)
                Placed(block, place, LIGHT.text, right).paint(painter)
            for colour, y in ((over, 0), (under, height - 0.8)):
                if colour:
                    painter.fillRect(QRectF(0, y, _WIDTH, 0.8), QColor(colour))

        return Strip(height, paint)


def _paint_picture(picture: Picture, scale: float, painter: QPainter) -> None:
    painter.scale(scale, scale)
    picture.paint(painter)
