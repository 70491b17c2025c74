"""A chart as a file: on white, at one of three sizes, and never taller than its page."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from core.report.press import printable
from core.results import Chart
from core.study.report import ChartSize, Look
from gui.render.figure import PLOT_HEIGHT, Figure
from gui.render.greys import GREY
from gui.theme import LIGHT

PIXELS_PER_INCH = 96
PRINT_DPI = 300
_USUAL = Look()


@dataclass(frozen=True)
class Size:
    title: str
    width: float  # inches
    tallest: float
    scale: float  # of lettering and lines
    plot_height: int


SIZES: dict[ChartSize, Size] = {
    "column": Size("Column (8.3 cm)", 3.25, 7.5, 0.8, 200),
    "page": Size("Page (16.5 cm)", 6.5, 7.5, 1, PLOT_HEIGHT),
    "slide": Size("Slide (25.4 cm)", 10, 5.6, 1.35, 250),
}


class Picture:
    """A chart laid out for export. One that stands `alone` has its title and a margin."""

    def __init__(self, chart: Chart, look: Look = _USUAL, alone: bool = True) -> None:
        preset, self._title, self._margin = SIZES[look.size], printable(chart.title), 12 if alone else 3
        self._scale = preset.scale
        while True:  # smaller lettering, if tighter rows are not enough
            width, tallest = (
                inches * PIXELS_PER_INCH / self._scale - 2 * self._margin for inches in (preset.width, preset.tallest)
            )
            self.figure = Figure(chart, int(width), GREY if look.grey else LIGHT, alone, preset.plot_height, tallest)
            excess = max(self.figure.size.height() / tallest, self.figure.sheet.crowding)
            if excess <= 1:
                break
            self._scale /= excess**0.7 if excess > 1.6 else 1.06  # small steps, since one may unwrap every name
        height = (self.figure.size.height() + 2 * self._margin) * self._scale
        self.size = QSizeF(preset.width * PIXELS_PER_INCH, height)
        self.inches = self.size / PIXELS_PER_INCH

    def paint(self, painter: QPainter) -> None:
        painter.scale(self._scale, self._scale)
        painter.translate(self._margin, self._margin)
        self.figure.paint(painter)

    def image(self, dpi: int = PRINT_DPI) -> QImage:
        image = QImage((self.inches * dpi).toSize(), QImage.Format.Format_ARGB32_Premultiplied)  # no coloured edges
        self._fill(image, dpi)
        image.setDotsPerMeterX(round(dpi / 0.0254))
        image.setDotsPerMeterY(round(dpi / 0.0254))
        return image

    def png(self) -> bytes:
        return as_png(self.image())

    def svg(self) -> bytes:
        def write(buffer: QBuffer) -> None:
            generator = QSvgGenerator()
            generator.setOutputDevice(buffer)
            generator.setResolution(PIXELS_PER_INCH)
            generator.setSize(self.size.toSize())
            generator.setViewBox(QRectF(0, 0, *self.size.toSize().toTuple()))
            generator.setTitle(self._title)
            self._fill(generator, PIXELS_PER_INCH)

        return written(write)

    def pdf(self) -> bytes:
        def write(buffer: QBuffer) -> None:
            writer = pdf_writer(buffer, self.inches, self._title)
            self._fill(writer, writer.resolution())

        return written(write)

    def _fill(self, device: QPaintDevice, dpi: float) -> None:
        if isinstance(device, QImage):
            device.fill(LIGHT.surface)
        with QPainter(device) as painter:
            painter.scale(dpi / PIXELS_PER_INCH, dpi / PIXELS_PER_INCH)
            painter.fillRect(QRectF(0, 0, self.size.width() + 1, self.size.height() + 1), LIGHT.surface)
            self.paint(painter)


def pdf_writer(buffer: QBuffer, inches: QSizeF, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("Whichway")
    return writer


def as_png(image: QImage) -> bytes:
    """Safe on a worker."""
    opaque = image.convertToFormat(QImage.Format.Format_RGB888)
    return written(lambda buffer: opaque.save(buffer, "PNG", 70))  # type: ignore[call-overload]


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())
