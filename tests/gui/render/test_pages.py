import re
from functools import partial

from core.report.blocks import Exhibit, Text
from core.results import Column, Progress, Table
from core.study.report import Look, Report
from gui.render.export import Picture
from gui.render.pages import Pages
from gui.render.press import press
from tests.gui.render.charts import CROWDED, MODES


def test_pages_split_no_row_repeat_the_head_and_keep_a_caption_with_its_chart():
    table = Table("t", "T", (Column("a", "A", "text"), Column("b", "B")), tuple((MODES[0] * 4, n) for n in range(60)))
    blocks = [Text("Title", "title"), Exhibit(1, "Long", table, ""), Exhibit(1, "Tall", CROWDED["heat"], "")]
    pages = Pages("A4", Look(), partial(Picture, alone=False))
    list(pages.lay_out(blocks))
    assert all(y + strip.height < pages.size.height() - 80 for page in pages.pages for y, strip in page)
    (_, head), (_, first), *_ = pages.pages[1]
    assert first.head is head and pages.places[-1][0] == len(pages.pages) - 1
    content = press().pdf(blocks, Report(), Progress())
    assert len(re.findall(rb"/Type /Page\b", content)) == len(pages.pages) and b"/Subtype /Image" not in content
