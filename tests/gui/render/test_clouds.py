import numpy as np
import pytest
from PySide6.QtCore import QPointF

from core.results import Axis, Bars, Chart, Dots, Rug, Strands, Surface
from gui.render.export import Picture
from gui.render.figure import Figure
from gui.theme import LIGHT

MARKS = [
    Dots((0, 1, np.nan), (0, 1, 2), (5, np.nan, 7), "key", rows=(4, 5, 6)),
    Strands((0, 1), ((0, 0), (1, 1)), (4, 5)),
    Surface((0, 1), (0, 1), ((0, 1), (np.nan, 3)), "key"),
    Bars((0, 1), (1, -2), horizontal=True, starts=(4, 5), texts=("+1", "-2")),
    Rug((0.2, 0.2, np.nan)),
]


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: mark.kind)
def test_each_mark_is_drawn_as_vectors(mark):
    chart, empty = Chart("", Axis(), Axis(), (mark,)), Chart("", Axis(), Axis(), ())
    assert Picture(chart).image() != Picture(empty).image()
    assert b"<image" not in Picture(chart).svg() and b"/Subtype /Image" not in Picture(chart).pdf()


@pytest.mark.parametrize("mark", MARKS[:2], ids=lambda mark: mark.kind)
def test_a_place_names_the_nearest_row_or_none(mark):
    figure = Figure(Chart("", Axis(), Axis(), (mark,)), 600, LIGHT)
    places = [QPointF(float(figure.sheet.x(at)), float(figure.sheet.y(at)) + 2) for at in (0, 0.5, 1)]
    assert list(map(figure.row_at, places)) == [4, 0, 5]
