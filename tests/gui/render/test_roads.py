import math

import pytest
from PySide6.QtCore import QPointF

from core.results import Axis, Chart, Segments
from gui.render.figure import Figure
from gui.theme import LIGHT


def test_a_map_has_equal_axes_and_a_click_finds_its_road():
    roads = Segments((0, 0), (0, 0), (400, 0), (0, 100), (4, 1), (7, 9))
    figure = Figure(Chart("Map", Axis(), Axis(), (roads,)), 600, LIGHT)
    sheet = figure.sheet
    assert sheet.plot.width() / sheet.plot.height() == pytest.approx(4)
    assert [figure.row_at(QPointF(sheet.x(x), sheet.y(y))) for x, y in ((200, 0), (0, 60), (200, 60))] == [7, 9, 0]


def test_where_each_end_of_a_road_has_a_row_a_click_finds_the_nearer():
    roads = Segments((0, math.nan, 0), (0, 0, 0), (400, 0, 0), (0, 0, 100), rows=(1, 2, 3, 11, 12, 13))
    figure = Figure(Chart("Map", Axis(), Axis(), (roads,)), 600, LIGHT)
    places = (QPointF(figure.sheet.x(x), figure.sheet.y(y)) for x, y in ((190, 0), (210, 0), (0, 40), (0, 60)))
    assert list(map(figure.row_at, places)) == [1, 11, 3, 13]
