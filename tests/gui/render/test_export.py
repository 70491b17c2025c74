import re
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from core.report.blocks import Exhibit, Text
from core.results import Axis, Bars, Boxes, Cells, Chart, Column, Line, Points, Progress, Segments, Table
from core.results.chart import dodged
from core.study.report import Look, Report
from gui.render.export import SIZES, Picture
from gui.render.figure import Figure
from gui.render.pages import Pages
from gui.render.press import press
from gui.theme import LIGHT

NAMES = tuple(f"Park and ride with the express coach, 高速バス {n}" for n in range(12))
ROWS = Axis("Mode", tuple(f"{attribute} ({name})" for name in NAMES for attribute in ("Time", "Cost")))
PLACES = tuple(map(float, range(24)))
LINES = tuple(Line((0, 1), (n, n + 1), name=name, colour=n) for n, name in enumerate(NAMES))
CHARTS = {
    "heat": Chart("Heat", Axis("Share of", NAMES), ROWS, (Cells(((-0.5, 0.25) * 6,) * 24),)),
    "bars": Chart(
        "Bars",
        Axis("x"),
        ROWS,
        tuple(Bars(PLACES, (1,) * 24, 0.8, True, (n,) * 24, name=NAMES[n], colour=n) for n in range(12)),
    ),
    "lines": Chart("Lines", Axis("x"), Axis("y"), (*LINES, Points((0.5,), (3,), colour=2))),
}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", CHARTS)
def test_a_crowded_chart_fits_its_page_with_every_label(name, size):
    picture = Picture(CHARTS[name], Look(size))
    assert picture.inches.width() == SIZES[size].width and picture.inches.height() <= SIZES[size].tallest
    sheet = picture.figure.sheet
    assert all(sheet.bounds.adjusted(-2, -2, 2, 2).contains(placed.rect) for placed in sheet.words.placed)


@pytest.mark.parametrize("name", CHARTS)
def test_a_grey_chart_has_no_colour(name):
    image = Picture(CHARTS[name], Look(grey=True)).image(60).convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3]
    assert np.ptp(pixels, axis=1).max() == 0


def test_twelve_grey_lines_all_differ():
    svg = Picture(CHARTS["lines"], Look(grey=True)).svg().decode()
    strokes = (group for group in re.findall(r"<g [^>]*>", svg) if 'stroke-width="2"' in group)
    assert len({tuple(re.findall(r'stroke(?:-dasharray)?="([^"]*)"', group)) for group in strokes}) == 12


def test_a_map_has_equal_axes_and_a_click_finds_its_road():
    roads = Segments((0, 0), (0, 0), (400, 0), (0, 100), (4, 1), (7, 9))
    figure = Figure(Chart("Map", Axis(), Axis(), (roads,)), 600, LIGHT)
    sheet = figure.sheet
    assert sheet.plot.width() / sheet.plot.height() == pytest.approx(4)
    assert [figure.row_at(QPointF(sheet.x(x), sheet.y(y))) for x, y in ((200, 0), (0, 60), (200, 60))] == [7, 9, 0]


def test_pages_split_no_row_repeat_the_head_and_keep_a_caption_with_its_chart():
    table = Table("t", "T", (Column("a", "A", "text"), Column("b", "B")), tuple((NAMES[0] * 4, n) for n in range(60)))
    blocks = [Text("Title", "title"), Exhibit(1, "Long", table, ""), Exhibit(1, "Tall", CHARTS["heat"], "")]
    pages = Pages("A4", Look(), partial(Picture, alone=False))
    list(pages.lay_out(blocks))
    assert all(y + strip.height < pages.size.height() - 80 for page in pages.pages for y, strip in page)
    (_, head), (_, first), *_ = pages.pages[1]
    assert first.head is head and pages.places[-1][0] == len(pages.pages) - 1
    content = press().pdf(blocks, Report(), Progress())
    assert len(re.findall(rb"/Type /Page\b", content)) == len(pages.pages) and b"/Subtype /Image" not in content


@pytest.mark.parametrize("size", SIZES)
def test_the_figures_beside_crowded_bars_do_not_overlap(size):
    bars = (Bars(dodged(range(12), n, 4), (1,) * 12, 0.2, True, texts=("9.1%",) * 12, colour=n) for n in range(4))
    sheet = Picture(Chart("Shares", Axis(), Axis(categories=NAMES), tuple(bars)), Look(size)).figure.sheet
    tops = sorted(each.rect.top() for each in sheet.words.placed if each.block.lines == ("9.1%",))
    assert len(tops) == 48 and np.diff(tops).min() >= 12


def test_points_that_share_a_row_stand_apart():
    points = tuple(Points((1, 1), dodged(range(2), n, 6), colour=n) for n in range(6))
    sheet = Figure(Chart("Models", Axis(), Axis(categories=("bus", "car")), points), 600, LIGHT).sheet
    assert np.diff(sheet.y([each.y[0] for each in points])).min() > 7.9


def lines_of(picture):
    return [line for each in picture.figure.sheet.words.placed for line in each.block.lines]


def test_a_deep_tree_in_a_column_breaks_no_word():
    boxes = Boxes((0, -1, 1, 0, 2, 1, 3, 2, 4), (0, -1, -1, -2, -2, -3, -3, -4, -4), ("Employment?",) * 9)
    assert set(lines_of(Picture(Chart("", Axis(), Axis(), (boxes,)), Look("column")))) == {"Employment?"}


def test_numbers_get_a_minus_sign_and_hyphens_stay():
    line = Line((-1, 1), (0, 1), name="Mean -0.5 (-1e-07), ages 18-25")
    assert {"Mean −0.5 (−1e-07), ages 18-25", "−1.0"} <= set(lines_of(Picture(Chart("", Axis(), Axis(), (line,)))))
