"""The words of a figure: measured, wrapped, and always drawn as plain text."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from core.report.press import printable

_LONGEST = 300  # characters; more than this is no label
_MINUS = re.compile(r"(?<![^\s(])-(?=\.?\d)")


class Type:
    """One size of lettering. Sizes are in pixels, so that a figure is laid out alike on any device."""

    def __init__(self, pixels: int, bold: bool = False) -> None:
        self.font = QFont(["Arial", "Helvetica", "Liberation Sans"])  # an SVG finds these anywhere
        self.font.setPixelSize(pixels)
        self.font.setBold(bold)
        self.font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self.metrics = QFontMetricsF(self.font)
        self.line = round(pixels * 1.3)

    def block(self, text: str, width: float = 1e6) -> "Block":
        """A label in lines no wider than `width`, with true minus signs."""
        text = _MINUS.sub("−", text)
        return self.paragraph(text if len(text) <= _LONGEST else text[:_LONGEST] + "…", width)

    def paragraph(self, text: str, width: float) -> "Block":
        lines = [line for part in printable(text).splitlines() for line in self._wrapped(part, width)]
        return Block(self, tuple(lines), tuple(map(self.metrics.horizontalAdvance, lines)))

    def _wrapped(self, text: str, width: float) -> list[str]:
        if self.metrics.horizontalAdvance(text) <= width:
            return [text]
        breakable = text.replace("_", "_\u200b")  # names such as b_time_car have no spaces
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(breakable, self.font)
        layout.setTextOption(option)
        units, lines = breakable.encode("utf-16-le"), []  # Qt counts in these
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            piece = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
            lines.append(piece.decode("utf-16-le").replace("\u200b", "").strip())
        layout.endLayout()
        return lines


@dataclass(frozen=True)
class Block:
    type: Type
    lines: tuple[str, ...]
    widths: tuple[float, ...]

    @property
    def width(self) -> float:
        return max(self.widths, default=0)

    @property
    def height(self) -> float:
        return len(self.lines) * self.type.line


@dataclass(frozen=True)
class Placed:
    block: Block
    rect: QRectF
    colour: str
    align: float  # of each line: 0 at the start, 1 at the end
    upright: bool = True
    backing: str = ""  # a colour behind it, so that no line runs through it

    def paint(self, painter: QPainter) -> None:
        lettering, rect = self.block.type, self.rect
        if self.backing:
            painter.fillRect(rect.adjusted(-2, 2, 2, -2), QColor(self.backing))
        painter.save()
        painter.setFont(lettering.font)
        painter.setPen(QColor(self.colour))
        painter.translate(rect.topLeft() if self.upright else rect.bottomLeft())
        if not self.upright:
            painter.rotate(-90)
        baseline = (lettering.line + lettering.metrics.capHeight()) / 2
        for number, (line, width) in enumerate(zip(self.block.lines, self.block.widths, strict=True)):
            start = QPointF((self.block.width - width) * self.align, number * lettering.line + baseline)
            painter.drawText(start, line)
        painter.restore()


class Words:
    def __init__(self) -> None:
        self.placed: list[Placed] = []

    def add(
        self,
        block: Block,
        x: float,
        y: float,
        colour: str,
        anchor: tuple[float, float],
        upright: bool = True,
        backing: str = "",
    ) -> None:
        """`anchor` is the text's point that lies at (x, y), from (0, 0) at top left to (1, 1)."""
        width, height = (block.width, block.height) if upright else (block.height, block.width)
        rect = QRectF(x - anchor[0] * width, y - anchor[1] * height, width, height)
        if block.lines:
            self.placed.append(Placed(block, rect, colour, anchor[0] if upright else 1 - anchor[1], upright, backing))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        for placed in self.placed:
            if placed.rect.intersects(area):
                placed.paint(painter)
