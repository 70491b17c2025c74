"""Draws a page's pictures as wide as there is room for. Qt's own scaling drops pixels, which ruins lettering."""

from PySide6.QtCore import QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap, QPyTextObject, QTextDocument, QTextFormat, QTextTable

from gui import theme
from gui.help import pages

_CELL_PADDING = 60  # with a share of a first column of labels


class Pictures(QPyTextObject):
    def intrinsicSize(self, document: QTextDocument, position: int, format: QTextFormat) -> QSizeF:
        room = document.textWidth() - 2 * document.documentMargin()
        if isinstance(table := document.frameAt(position), QTextTable):
            room = room / max(table.columns() - 1, 1) - _CELL_PADDING
        size = QSizeF(_picture(format).size())
        return size.scaled(min(max(room, 1), size.width()), size.height(), Qt.AspectRatioMode.KeepAspectRatio)

    def drawObject(
        self, painter: QPainter, area: QRectF | QRect, document: QTextDocument, position: int, format: QTextFormat
    ) -> None:
        box, ratio = QRectF(area).toRect(), painter.device().devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        painter.drawPixmap(box, _picture(format).scaled(box.size() * ratio, mode=smooth))
        painter.setPen(theme.colour("outline"))
        painter.drawRect(box.adjusted(0, 0, -1, -1))


def _picture(format: QTextFormat) -> QPixmap:
    """Qt keeps what it has read."""
    return QPixmap(pages.FOLDER / format.toImageFormat().name())
