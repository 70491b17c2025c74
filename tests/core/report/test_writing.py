import io
import math
import re
import zipfile
from dataclasses import replace

import docx
import pytest
import xlsxwriter
from docx.shared import Inches
from lxml import etree, html
from python_calamine import CalamineWorkbook

from core.report.panels import abridged, panels
from core.report.plotted import plotted
from core.report.template import read_template
from core.report.writing import write_report
from core.results import Axis, Bars, Cancelled, Cells, Chart, Column, Finding, InputError, Line, Progress, Table
from core.study.report import Item
from tests.core.report.studies import BlankPress, showing, with_items

COLUMNS = (Column("name", "=name", "text"), Column("value", "Value"), Column("share", "Share", "percent"))
ROWS = (("=1+1", -1.23456789, 0.256), ("<b>x</b> & 電車\x07", math.nan, None), ("007", "-0.52***", "(0.031)"))
CHART = Chart("Shares", Axis("Share"), Axis("Mode", ("bus", "=car")), (Bars((0, 1), (0.3, 0.7), horizontal=True),))
FINDING = Finding("Estimates <i>", "First.\n=Second.", (Table("t", "Numbers", COLUMNS, ROWS, "A note."), CHART), "How.")


def written(path, *findings, **settings):
    write_report(showing(*findings or [FINDING], **settings), path, BlankPress(), Progress())
    return path


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_word_has_real_headings_captions_tables_and_both_pictures(tmp_path):
    study = showing(FINDING, FINDING, title="Fares")
    first, second = study.report.items
    second = replace(second, captions={"chart Shares 1": "Mine"}, omitted=("table t 1",))
    write_report(with_items(study, first, Item(title="Annex"), second), tmp_path / "r.docx", BlankPress(), Progress())
    document = docx.Document(tmp_path / "r.docx")
    styled = [(p.style.name, p.text) for p in document.paragraphs if re.match("Title|Head|Capt", p.style.name)]
    assert styled == [
        ("Title", "Fares"),
        ("Heading 1", "Estimates <i>"),
        ("Caption", "Table 1. Numbers"),
        ("Caption", "Figure 1. Shares"),
        ("Heading 1", "Annex"),
        ("Heading 2", "Estimates <i>"),
        ("Caption", "Figure 2. Mine"),
    ]
    (table,) = document.tables
    assert [cell.text for cell in table.column_cells(0)] == ["=name", "=1+1", "<b>x</b> & 電車 ", "007"]
    assert [cell.text for cell in table.rows[1].cells[1:]] == ["−1.235", "25.6%"]
    body = document.element.body
    assert len(body.xpath("//w:tr[w:trPr/w:cantSplit]")) == 4 and len(body.xpath("//w:tr[1]//w:tblHeader")) == 1
    assert len(body.xpath("//w:instrText[contains(., 'SEQ Figure')]")) == 2
    links = body.xpath("//a:blip/@r:embed | //*[local-name() = 'svgBlip']/@r:embed")
    assert [document.part.related_parts[link].content_type for link in links] == ["image/png", "image/svg+xml"] * 2


@pytest.mark.parametrize("suffix", [".docx", ".dotx"])
def test_a_template_keeps_its_pages_and_styles_and_gains_those_it_lacks(tmp_path, suffix):
    own = docx.Document()
    own.sections[0].header.paragraphs[0].text = "Transport Agency"
    own.sections[0].left_margin = Inches(3.25)  # which leaves 4 for the text
    own.styles["Heading 1"].font.name, own.styles["Heading 1"].element.styleId = "Georgia", "berschrift1"
    for name in ("Title", "Caption"):
        own.styles[name].delete()
    own.add_paragraph("Cover")
    own.add_paragraph()
    own.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / f"agency{suffix}", "w") as new:
        for name in old.namelist():
            kind = b"template.main" if suffix == ".dotx" else b"document.main"
            new.writestr(name, old.read(name).replace(b"document.main", kind))
    document = docx.Document(written(tmp_path / "r.docx", template=read_template(tmp_path / f"agency{suffix}")))
    cover, title, heading = document.paragraphs[:3]
    assert (cover.text, title.style.name, heading.style.font.name) == ("Cover", "Title", "Georgia")
    assert document.sections[0].header.paragraphs[0].text == "Transport Agency"
    assert sum(paragraph.style.name == "Caption" for paragraph in document.paragraphs) == 2
    assert document.inline_shapes[0].width.inches == pytest.approx(4)
    assert sum(column.width.inches for column in document.tables[0].columns) == pytest.approx(4, abs=0.01)


def test_a_file_that_is_no_template_is_refused(tmp_path):
    (tmp_path / "old.docx").write_text("A letter")
    for path in (tmp_path / "old.docx", written(tmp_path / "r.xlsx")):
        with pytest.raises(InputError, match="not a Word document"):
            read_template(path)


def test_html_needs_no_other_file_and_its_text_stays_text(tmp_path):
    page = html.fromstring(written(tmp_path / "r.html").read_text("utf-8"))
    assert all(link.startswith(("#", "data:image/svg+xml")) for _, _, link, _ in page.iterlinks())
    assert page.xpath("//h2/text()") == ["Estimates <i>"] and len(page.xpath("//img")) == 1
    assert page.xpath("//tbody/tr[2]/td[1]/text()") == ["<b>x</b> & 電車 "]


def test_excel_has_numbers_as_numbers_no_formula_and_each_charts_data(tmp_path):
    book = sheets(written(tmp_path / "r.xlsx"))
    assert list(book) == ["Report", "Table 1", "Figure 1"]
    head, first, blank, starred = book["Table 1"][3:]
    assert (head[0], first, blank[1:], starred) == ("=name", list(ROWS[0]), ["", ""], ["007", -0.52, 0.031])
    assert book["Figure 1"][3:] == [["Mode", "Share"], ["bus", 0.3], ["=car", 0.7]]
    with zipfile.ZipFile(tmp_path / "r.xlsx") as file:
        assert not any(b"<f>" in file.read(name) for name in file.namelist() if "worksheets" in name)
        assert "#,##0.00&quot;***&quot;" in file.read("xl/styles.xml").decode()


def test_a_long_note_in_excel_wraps_and_stays_text(tmp_path):
    noted = Finding("=1+1", "", (Table("t", "T", COLUMNS[:2], (("a", 1),), "A long note. " * 40),))
    assert sheets(written(tmp_path / "r.xlsx", noted))["Table 1"][1][0].endswith("A long note. " * 39 + "A long note.")
    with zipfile.ZipFile(tmp_path / "r.xlsx") as file:
        sheet = file.read("xl/worksheets/sheet2.xml")
    assert b'<mergeCell ref="A2:' in sheet and re.search(rb'<row r="2"[^>]* ht=', sheet) and b"<f>" not in sheet


def test_the_data_behind_lines_and_heat_maps():
    lines = (Line((1, 2), (0.4, 0.5), (0.3, 0.4), (0.5, 0.6), name="bus"), Line((1,), (0.9,), name="car"))
    table = plotted(Chart("", Axis("Fare"), Axis("Share", percent=True), lines))
    assert [column.label for column in table.columns] == ["Series", "Fare", "Share", "From", "To"]
    assert table.rows[1:] == (("bus", 2, 0.5, 0.4, 0.6), ("car", 1, 0.9, None, None))
    cells = Chart("", Axis("Of", ("a", "b")), Axis("In", ("time",)), (Cells(((-1.0, 0.5),)),))
    assert plotted(cells).rows == (("time", "a", -1.0), ("time", "b", 0.5))


def test_a_long_table_is_cut_for_reading_but_whole_in_excel(tmp_path):
    long = Finding("F", "", (Table("t", "T", COLUMNS[:2], tuple((f"p{n}", n) for n in range(2000))),))
    document = docx.Document(written(tmp_path / "r.docx", long))
    assert len(document.tables[0].rows) == 41 and "first 40 of 2,000" in document.paragraphs[-1].text
    assert len(sheets(written(tmp_path / "r.xlsx", long))["Table 1"]) == 2004


def test_the_grid_behind_a_chart_is_cut_sooner_than_a_table_of_names():
    rows = tuple((n, n) for n in range(200))
    named, bare = (Table("t", "T", (first, Column("b", "B")), rows) for first in (COLUMNS[0], Column("a", "A")))
    assert (len(abridged(named).rows), len(abridged(bare).rows)) == (200, 40)


def test_html_has_a_wide_table_in_panels(tmp_path):
    columns = (COLUMNS[0], *(Column(str(n), f"Alternative {n}") for n in range(12)))
    wide = Finding("F", "", (Table("t", "T", columns, (("time", *range(12)),)),))
    page = html.fromstring(written(tmp_path / "r.html", wide).read_text("utf-8"))
    assert page.xpath("//caption/text()") == ["Table 1. T", "Table 1, continued"]
    assert page.xpath("//td/text()") == ["time", *map(str, range(6)), "time", *map(str, range(6, 12))]


def test_a_wide_table_goes_on_below_and_a_huge_cell_in_further_rows():
    columns = (COLUMNS[0], *(Column(str(n), f"Alternative {n}") for n in range(20)))
    found = panels(Table("t", "T", columns, (("time", *range(1000, 1020)),)), 58)
    assert len(found) > 1 and all(panel.rows[0][0] == "time" for panel in found)
    assert [head for panel in found for head in panel.heads[1:]] == [column.label for column in columns[1:]]
    formula = " + ".join(f"b_{n} × x_{n}" for n in range(500))
    (panel,) = panels(Table("t", "T", (COLUMNS[0], COLUMNS[0]), (("bus", formula),)), 58)
    assert len(panel.rows) > 4 and " ".join(row[1] for row in panel.rows) == formula


def test_charts_go_into_a_folder_under_safe_names(tmp_path):
    folder = written(tmp_path / "charts", Finding("F", "", (replace(CHART, title="../cost/time: 電車?"),)))
    assert sorted(path.name for path in folder.iterdir()) == [
        f"Figure 01 cost time 電車.{kind}" for kind in ("pdf", "png", "svg")
    ]


def test_data_is_never_replaced_but_an_earlier_report_is(tmp_path):
    xlsxwriter.Workbook(tmp_path / "survey.xlsx").close()
    before = (tmp_path / "survey.xlsx").read_bytes()
    with pytest.raises(InputError, match="holds data"):
        written(tmp_path / "survey.xlsx")
    assert (tmp_path / "survey.xlsx").read_bytes() == before
    book = sheets(written(written(tmp_path / "r.xlsx"), title="Second"))
    assert book["Report"][0] == ["Second"]


def test_a_cancelled_report_leaves_the_earlier_file(tmp_path):
    path = written(tmp_path / "r.docx")
    before, progress = (
        path.read_bytes(),
        Progress(lambda step: step.message.startswith("Writing") and progress.cancel()),
    )
    with pytest.raises(Cancelled):
        write_report(showing(FINDING, title="Second"), path, BlankPress(), progress)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


@pytest.mark.parametrize("suffix", [".docx", ".xlsx"])
def test_a_control_character_in_a_caption_leaves_every_part_readable(tmp_path, suffix):
    finding = replace(FINDING, title="A\x0bB", parts=tuple(replace(part, title="A\x0bB") for part in FINDING.parts))
    with zipfile.ZipFile(written(tmp_path / f"r{suffix}", finding, title="A\x07B")) as file:
        assert all(etree.fromstring(file.read(name)).tag for name in file.namelist() if name.endswith(".xml"))
        assert not [name for name in file.namelist() if "stylesWithEffects" in name or "thumbnail" in name]
