import itertools
import math
import re
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor, QImage

from core.results import Axis, Bars, Boxes, Cells, Chart, Line, Links, Points, Rule, floats
from gui.render.export import Picture
from gui.render.figure import Figure
from gui.render.scales import Span, ticks
from gui.theme import DARK, LIGHT

NAN = math.nan
NAMES = (
    "<b>x</b> a&b",
    "自家用車（運転者として）および同乗者としての利用を含む長い名前",
    "b_time_" * 8,
    "long words " * 7,
)
ZONES = tuple(f"Zone {n}" for n in range(200))
ROWS = floats(range(4))
CHARTS = {
    "points": Chart(
        "Coefficients <b>&",
        Axis("Estimate"),
        Axis(categories=NAMES),
        (Rule(0), Points(x=(1, -2, 0.5, NAN), y=ROWS, low=(0.5, -3, NAN, NAN), high=(2, -1, NAN, NAN))),
    ),
    "bars": Chart(
        "Shares",
        Axis(categories=NAMES),
        Axis("Share", percent=True),
        (Bars(name="Observed", positions=ROWS, values=(0.1, 0.4, NAN, 0.2)),),
    ),
    "many bars": Chart(
        "Zones", Axis(categories=ZONES), Axis(), (Bars(positions=floats(range(200)), values=floats(range(200))),)
    ),
    "lines": Chart(
        "Curves",
        Axis("Cost"),
        Axis("Share", percent=True),
        (
            *(
                Line(name=f"Mode {n}", colour=n, x=(0, 1e6, 2e6), y=(0, n / 12, NAN), low=(0, 0, NAN), high=(0, 1, NAN))
                for n in range(12)
            ),
            Rule(2e6, label="Today's average"),
            Rule(0.5, vertical=False, label="Target"),
        ),
    ),
    "cells": Chart(
        "Heat", Axis("Share", NAMES), Axis("Change", NAMES[:2]), (Cells(((1, -2, 0, NAN), (0.25, 0.5, 1, 2))),)
    ),
    "diagram": Chart(
        "Nests",
        Axis(hidden=True),
        Axis(hidden=True),
        (Links(((1.5, 1, 0, 0),), ("0.4",)), Boxes(x=(1.5, *ROWS), y=(1, 0, 0, 0, 0), texts=("Root", *NAMES))),
    ),
    "crowded diagram": Chart(
        "Nests",
        Axis(hidden=True),
        Axis(hidden=True),
        (
            Links(tuple((7.5, 1, n, 0) for n in range(16))),
            Boxes(x=floats((7.5, *range(16))), y=floats((1, *[0] * 16)), texts=ZONES[:17]),
        ),
    ),
    "empty": Chart("Nothing", Axis("x"), Axis("y"), (Line(x=(), y=()), Points(x=(NAN,), y=(NAN,)))),
    "flat": Chart("Flat", Axis(), Axis(), (Line(x=(3, 3), y=(-5331.252, -5331.252)),)),
}


@pytest.mark.parametrize("width", [420, 600, 1100])
@pytest.mark.parametrize("name", CHARTS)
def test_no_text_is_clipped_or_overlaps_other_text(name, width):
    sheet = Figure(CHARTS[name], width, DARK, titled=True).sheet
    rects = [placed.rect.adjusted(1, 2, -1, -2) for placed in sheet.words.placed]
    assert all(sheet.bounds.contains(rect) for rect in rects)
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


@pytest.mark.parametrize(
    ("axis", "span", "labels"),
    [
        (Axis(percent=True), Span(0, 0.42), ["0%", "10%", "20%", "30%", "40%"]),
        (Axis(), Span(-0.0021, 0.0011), ["-0.002", "-0.001", "0.000", "0.001"]),
        (Axis(), Span(-7000, -5300), ["-7,000", "-6,500", "-6,000", "-5,500"]),
    ],
)
def test_ticks_are_round(axis, span, labels):
    assert [text for _, text in ticks(axis, span, 5)] == labels


@pytest.mark.parametrize("name", CHARTS)
def test_an_svg_is_vector_with_text_as_text(name):
    content = Picture(CHARTS[name]).svg()
    texts = [node.text for node in ElementTree.fromstring(content).iter("{http://www.w3.org/2000/svg}text")]
    assert CHARTS[name].title in texts
    assert b"<image" not in content


def test_a_png_is_report_width_at_300_dpi():
    picture = QImage.fromData(Picture(CHARTS["lines"]).png())
    assert picture.width() == 6.5 * 300
    assert round(picture.dotsPerMeterX() * 0.0254) == 300


def test_a_pdf_is_one_vector_page_of_report_width():
    content = Picture(CHARTS["cells"]).pdf()
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+)", content)
    assert [float(width) for width in boxes] == [6.5 * 72]
    assert b"/Subtype /Image" not in content
