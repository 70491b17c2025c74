import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QMenu

from core.analyses.fit.nest_diagram import nest_diagram
from core.spec import Model
from core.study.report import Look
from gui import theme
from gui.files.dialogs import Message
from gui.views.chart import Canvas, ChartView
from gui.views.look import saved_look
from gui.views.widgets import Page
from tests.gui.kit import shown
from tests.gui.views.samples import CHART


@pytest.fixture
def chart(qtbot):
    view = shown(qtbot, ChartView())
    view.show_chart(CHART)
    return view


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_a_chart_is_saved_from_its_button(chart, tmp_path, suffix, start, picked):
    picked(target=tmp_path / "v1.2")
    chart.save_buttons[suffix].click()
    assert (tmp_path / f"v1.2.{suffix}").read_bytes().startswith(start)


def test_a_chart_that_cannot_be_saved_says_why(chart, save, tmp_path):
    save(chart, tmp_path / "absent" / "c.svg")
    assert "another folder" in chart.findChild(Message).text.text()


def test_a_chart_follows_the_theme_but_is_copied_on_white(chart, clipboard):
    theme.apply("dark")
    assert chart.canvas.figure.sheet.colours is theme.DARK
    chart.copy_button.click()
    assert clipboard.image().pixelColor(1, 1).name() == "#ffffff"


def test_a_chart_leaves_the_wheel_to_the_page(chart, qapp):
    at = QPointF(200, 100)
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, -120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    qapp.sendEvent(chart.canvas, wheel)
    assert not wheel.isAccepted()


def test_the_size_and_style_of_single_charts_is_ticked_and_remembered(chart):
    menu = chart.findChild(QMenu)
    column, *_, grey = menu.actions()
    column.trigger()
    grey.trigger()
    menu.aboutToShow.emit()
    assert saved_look() == Look("column", grey=True)
    assert [each for each in menu.actions() if each.isChecked()] == [column, grey]


def test_a_chart_that_is_shorter_beside_a_scroll_bar_comes_to_rest(qtbot):
    canvas, heights = shown(qtbot, Canvas()), {}
    canvas.show_chart(nest_diagram(Model(), ["air", "train", "bus"]))
    for width in range(600, 160, -6):
        canvas.resize(width, canvas.height())
        heights[width] = canvas.height()
    width = next(each for each in heights if heights[each - 12] < heights[each])  # where the tree turns sideways
    page = shown(qtbot, Page(0), 700, (heights[width - 12] + heights[width]) // 2)
    page.body.addWidget(canvas)
    qtbot.wait(10)
    page.resize(width, page.height())
    qtbot.wait(10)
    assert page.widget().size() == page.viewport().size()
