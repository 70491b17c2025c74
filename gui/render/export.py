"""A chart as a file: always titled, in the light theme, and as wide as the text of a report."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMargins, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from core.results import Chart
from gui.render.figure import Figure
from gui.theme import LIGHT

_PIXELS_PER_INCH = 96
_PNG_DPI = 300
_WIDTH = 624  # 6.5 inches
_MARGIN = 12


class _Page:
    def __init__(self, chart: Chart) -> None:
        self._figure = Figure(chart, _WIDTH - 2 * _MARGIN, LIGHT, titled=True)
        self.size: QSize = self._figure.size.grownBy(QMargins(*[_MARGIN] * 4))

    def paint(self, device: QPaintDevice, scale: float = 1) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRect(0, 0, self.size.width() + 1, self.size.height() + 1), LIGHT.surface)
            painter.translate(_MARGIN, _MARGIN)
            self._figure.paint(painter)


def image(chart: Chart) -> QImage:
    page, scale = _Page(chart), _PNG_DPI / _PIXELS_PER_INCH
    picture = QImage(page.size * scale, QImage.Format.Format_ARGB32_Premultiplied)  # no coloured text edges
    picture.fill(LIGHT.surface)
    page.paint(picture, scale)
    picture.setDotsPerMeterX(round(_PNG_DPI / 0.0254))
    picture.setDotsPerMeterY(round(_PNG_DPI / 0.0254))
    return picture


def png(chart: Chart) -> bytes:
    return _written(lambda buffer: image(chart).save(buffer, "PNG"))  # type: ignore[call-overload]


def svg(chart: Chart) -> bytes:
    def write(buffer: QBuffer) -> None:
        page, generator = _Page(chart), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(_PIXELS_PER_INCH)
        generator.setSize(page.size)
        generator.setViewBox(QRect(0, 0, page.size.width(), page.size.height()))
        generator.setTitle(chart.title)
        page.paint(generator)

    return _written(write)


def pdf(chart: Chart) -> bytes:
    def write(buffer: QBuffer) -> None:
        page, writer = _Page(chart), QPdfWriter(buffer)
        inches = QSizeF(page.size) / _PIXELS_PER_INCH
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        writer.setTitle(chart.title)
        writer.setCreator("Whichway")
        page.paint(writer, writer.resolution() / _PIXELS_PER_INCH)

    return _written(write)


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


FORMATS = {"svg": svg, "pdf": pdf, "png": png}
