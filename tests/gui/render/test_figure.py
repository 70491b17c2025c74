import itertools
from collections import Counter

import numpy as np
import pytest
from PySide6.QtGui import QColor

from core.results import Axis, Bars, Chart, Points, floats
from core.results.chart import dodged
from gui.render.export import Picture
from gui.render.figure import Figure
from gui.theme import DARK, LIGHT
from tests.gui.render.charts import CHARTS, NAMES, ZONES


@pytest.mark.parametrize("width", [420, 600, 1100])
@pytest.mark.parametrize("name", CHARTS)
def test_no_text_is_clipped_or_overlaps_other_text(name, width):
    sheet = Figure(CHARTS[name], width, DARK, titled=True).sheet
    rects = [placed.rect.adjusted(1, 2, -1, -2) for placed in sheet.words.placed]
    assert rects and all(sheet.bounds.contains(rect) for rect in rects)
    assert not any(a.intersects(b) for a, b in itertools.combinations(rects, 2))


def test_long_labels_are_wrapped_whole():
    placed = Figure(CHARTS["points"], 600, LIGHT).sheet.words.placed
    written = {"".join(each.block.lines).replace(" ", "") for each in placed}
    assert {name.replace(" ", "") for name in NAMES} <= written


def test_the_legend_is_above_the_data():
    sheet = Figure(CHARTS["lines"], 500, LIGHT).sheet
    legend = [each.rect for each in sheet.words.placed if each.block.lines[0].startswith("Mode")]
    assert len(legend) == 12
    assert max(rect.bottom() for rect in legend) < sheet.plot.top()


def test_two_of_many_zones_in_one_legend_do_not_share_a_colour():
    def drawn(*colours):
        bars = (Bars((float(at),), (1.0,), name=f"Zone {at}", colour=each) for at, each in enumerate(colours))
        return Picture(Chart("", Axis(), Axis(), tuple(bars))).image()

    assert drawn(3, 43, 20, 23) == drawn(3, 2, 0, 1) != drawn(3, 3, 0, 3)


def test_twenty_alternatives_have_twenty_colours():
    bars = (Bars((float(at),), (1.0,), name=f"Mode {at}", colour=at) for at in range(20))
    picture = Picture(Chart("", Axis(), Axis(), tuple(bars))).image()
    across = Counter(picture.pixel(x, picture.height() * 2 // 3) for x in range(picture.width()))
    assert sum(width > picture.width() / 60 for width in across.values()) == 1 + 20  # with the background


def test_every_category_of_a_tall_chart_has_its_own_row():
    chart = Chart("", Axis(), Axis(categories=ZONES), (Points(x=floats(range(200)), y=floats(range(200))),))
    placed = Figure(chart, 600, LIGHT).sheet.words.placed
    rows = [each.rect for each in placed if each.block.lines[0] in ZONES]
    assert len(rows) == 200
    assert all(upper.bottom() <= lower.top() for upper, lower in itertools.pairwise(rows))


def test_a_heat_map_writes_its_values():
    texts = {each.block.lines[0] for each in Figure(CHARTS["cells"], 600, LIGHT).sheet.words.placed}
    assert {"−2.00", "0.25"} <= texts


def test_a_heat_map_names_its_columns_on_top():
    sheet = Figure(CHARTS["cells"], 900, LIGHT).sheet
    assert max(each.rect.bottom() for each in sheet.words.placed) <= sheet.plot.bottom() + 8
    assert sum(each.rect.bottom() < sheet.plot.top() for each in sheet.words.placed) == 1 + len(NAMES)


def test_a_bar_is_as_tall_as_its_value():
    chart = Chart("", Axis(categories=("a", "b")), Axis(), (Bars(colour=1, positions=(0, 1), values=(3, 1)),))
    picture, colour = Picture(chart).image(), QColor(LIGHT.series[1]).rgb()
    columns = range(0, picture.width(), 40)
    heights = {sum(picture.pixel(x, y) == colour for y in range(picture.height())) for x in columns} - {0}
    assert max(heights) / min(heights) == pytest.approx(3, abs=0.03)


def test_points_that_share_a_row_stand_apart():
    points = tuple(Points((1, 1), dodged(range(2), n, 6), colour=n) for n in range(6))
    sheet = Figure(Chart("Models", Axis(), Axis(categories=("bus", "car")), points), 600, LIGHT).sheet
    assert np.diff(sheet.y([each.y[0] for each in points])).min() > 7.9
