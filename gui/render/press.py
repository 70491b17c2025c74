"""Draws for a worker. Qt paints charts on the GUI thread only, so that is done a little at each turn of its loop."""

import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import Future, wait
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QBuffer, QObject, Qt, Signal
from PySide6.QtGui import QImage, QPainter

from core.report.press import Drawing, Kind
from core.results import Chart, Progress
from core.study.report import Look, Report
from gui.render.export import PIXELS_PER_INCH, PRINT_DPI, Picture, as_png, pdf_writer

if TYPE_CHECKING:
    from core.report.blocks import Block

T = TypeVar("T")
Steps = Generator[None, None, T]

_TURN = 0.01  # seconds; a step that begins within it is finished
_FALLBACK_DPI = 220  # Word's own for print


class Press(QObject):
    _asked = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self._asked.connect(self._advance, Qt.ConnectionType.QueuedConnection)

    def draw(self, chart: Chart, look: Look, kinds: Sequence[Kind], progress: Progress, alone: bool = False) -> Drawing:
        drawing, image = self._finished(_drawing(chart, look, kinds, alone), progress)
        return Drawing(drawing.width, drawing.height, drawing.files | ({"png": as_png(image)} if image else {}))

    def pdf(self, blocks: "Sequence[Block]", report: Report, progress: Progress) -> bytes:
        return self._finished(_printing(blocks, report, progress), progress)

    def start(self, steps: Steps[T], progress: Progress) -> Future[T]:
        """The future is never settled if the work is cancelled."""
        self._asked.emit(steps, progress, future := Future[T]())
        return future

    def _finished(self, steps: Steps[T], progress: Progress) -> T:
        if threading.current_thread() is threading.main_thread():
            future = Future[T]()
            while not future.done():
                _step(steps, future)
        else:
            future = self.start(steps, progress)
            while wait([future], 0.05).not_done:
                progress.check()
        return future.result()

    def _advance(self, steps: Steps[Any], progress: Progress, future: Future[Any]) -> None:
        end = time.perf_counter() + _TURN
        while not (future.done() or progress.cancelled) and time.perf_counter() < end:
            _step(steps, future)
        if future.done() or progress.cancelled:
            steps.close()  # here, so that what it holds ends on this thread
        else:
            self._asked.emit(steps, progress, future)


@cache
def press() -> Press:
    """The first call must be on the GUI thread."""
    return Press()


def _step(steps: Steps[T], future: Future[T]) -> None:
    try:
        next(steps)
    except StopIteration as end:
        future.set_result(end.value)
    except Exception as error:
        future.set_exception(error)


def _drawing(chart: Chart, look: Look, kinds: Sequence[Kind], alone: bool) -> Steps[tuple[Drawing, QImage | None]]:
    picture, files, image = Picture(chart, look, alone), dict[Kind, bytes](), None
    for kind in kinds:
        yield
        if kind == "png":
            image = picture.image(PRINT_DPI if alone else _FALLBACK_DPI)
        else:
            files[kind] = picture.svg() if kind == "svg" else picture.pdf()
    return Drawing(picture.inches.width(), picture.inches.height(), files), image


def _printing(blocks: "Sequence[Block]", report: Report, progress: Progress) -> Steps[bytes]:
    from gui.render.pages import Pages  # with all that a report needs

    pages = Pages(report.paper, report.look, partial(Picture, alone=False))
    yield from pages.lay_out(blocks)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = pdf_writer(buffer, pages.size / PIXELS_PER_INCH, getattr(blocks[0], "text", ""))
    with QPainter(writer) as painter:
        painter.scale(writer.resolution() / PIXELS_PER_INCH, writer.resolution() / PIXELS_PER_INCH)
        for page in range(len(pages.pages)):
            progress.report("Printing the pages", page / len(pages.pages))
            if page:
                writer.newPage()
            yield from pages.paint(painter, page)
    return bytes(buffer.data().data())
