import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from core.results import Axis, Bars, Boxes, Chart, Line
from core.results.chart import dodged
from core.study.report import Look
from gui.render.export import SIZES, Picture
from tests.gui.render.charts import CHARTS, CROWDED, MODES


def lines_of(picture):
    return [line for each in picture.figure.sheet.words.placed for line in each.block.lines]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", CROWDED)
def test_a_crowded_chart_fits_its_page_with_every_label(name, size):
    picture = Picture(CROWDED[name], Look(size))
    assert picture.inches.width() == SIZES[size].width and picture.inches.height() <= SIZES[size].tallest
    sheet = picture.figure.sheet
    assert all(sheet.bounds.adjusted(-2, -2, 2, 2).contains(placed.rect) for placed in sheet.words.placed)
    written = "".join(lines_of(picture)).replace(" ", "")
    assert all(label.replace(" ", "") in written for label in (*MODES, *CROWDED[name].y.categories))


@pytest.mark.parametrize("name", CROWDED)
def test_a_grey_chart_has_no_colour(name):
    image = Picture(CROWDED[name], Look(grey=True)).image(60).convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3]
    assert np.ptp(pixels, axis=1).max() == 0 < np.ptp(pixels)


def test_twelve_grey_lines_all_differ():
    svg = Picture(CROWDED["lines"], Look(grey=True)).svg().decode()
    strokes = (group for group in re.findall(r"<g [^>]*>", svg) if 'stroke-width="2"' in group)
    assert len({tuple(re.findall(r'stroke(?:-dasharray)?="([^"]*)"', group)) for group in strokes}) == 12


@pytest.mark.parametrize("size", SIZES)
def test_the_figures_beside_crowded_bars_do_not_overlap(size):
    bars = (Bars(dodged(range(12), n, 4), (1,) * 12, 0.2, True, texts=("9.1%",) * 12, colour=n) for n in range(4))
    sheet = Picture(Chart("Shares", Axis(), Axis(categories=MODES), tuple(bars)), Look(size)).figure.sheet
    tops = sorted(each.rect.top() for each in sheet.words.placed if each.block.lines == ("9.1%",))
    assert len(tops) == 48 and np.diff(tops).min() >= 12


def test_a_deep_tree_in_a_column_breaks_no_word():
    boxes = Boxes((0, -1, 1, 0, 2, 1, 3, 2, 4), (0, -1, -1, -2, -2, -3, -3, -4, -4), ("Employment?",) * 9)
    assert set(lines_of(Picture(Chart("", Axis(), Axis(), (boxes,)), Look("column")))) == {"Employment?"}


def test_numbers_get_a_minus_sign_and_hyphens_stay():
    line = Line((-1, 1), (0, 1), name="Mean -0.5 (-1e-07), ages 18-25")
    assert {"Mean −0.5 (−1e-07), ages 18-25", "−1.0"} <= set(lines_of(Picture(Chart("", Axis(), Axis(), (line,)))))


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
