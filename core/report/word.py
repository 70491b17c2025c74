"""A report as a Word file: styled headings, numbered captions, tables to edit, and SVG charts over bitmaps."""

import io
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Emu, Inches

from core.report.blocks import Block
from core.report.markup import TEMPLATES
from core.report.press import TEXT_WIDTH, Drawing, printable
from core.report.template import blank
from core.study.report import Report

_TABLE_POINTS = 8
_CAPTION_ROOM = Inches(0.8)


def word_file(title: str, blocks: Sequence[Block], drawings: Mapping[int, Drawing], report: Report) -> bytes:
    document, styles = blank(report)
    width, height = _text_area(document)
    first = document.part.next_id
    images = {n: _embedded(document, drawing, first + n, width, height) for n, drawing in drawings.items()}
    markup = TEMPLATES.get_template("body.xml").render(
        blocks=blocks,
        styles=styles,
        images=images,
        twips=width.twips,
        room=width.pt / _TABLE_POINTS,
        namespaces=nsdecls("w", "wp", "a", "pic", "r"),
    )
    body = document.element.body
    at = len(body) - (body.sectPr is not None)
    body[at:at] = parse_xml(markup)[:]
    facts = document.core_properties
    facts.title, facts.created = printable(title)[:255], datetime.now(UTC)
    facts.modified = facts.created
    document.save(file := io.BytesIO())
    return file.getvalue()


def _text_area(document: Document) -> tuple[Emu, Emu]:
    """Of one column of the last section, which the report continues."""
    page = document.sections[-1] if document.sections else None
    if not (page and page.page_width and page.page_height):
        return Emu(Inches(TEXT_WIDTH)), Emu(Inches(9))
    width = page.page_width - (page.left_margin or 0) - (page.right_margin or 0) - (page.gutter or 0)
    columns = int(next(iter(page._sectPr.xpath("w:cols/@w:num")), 1))
    height = page.page_height - abs(page.top_margin or 0) - abs(page.bottom_margin or 0)
    return Emu((width - (columns - 1) * Inches(0.5)) // columns), Emu(height)


def _embedded(document: Document, drawing: Drawing, number: int, width: int, height: int) -> dict[str, object]:
    links, package = {}, document.part.package
    for kind, content in drawing.files.items():
        name = PackURI(package.next_partname(f"/word/media/chart%d.{kind}"))
        part = Part(name, "image/svg+xml" if kind == "svg" else "image/png", content, package)
        links[str(kind)] = document.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
    scale = min(Inches(1), width / drawing.width, (height - _CAPTION_ROOM) / drawing.height)
    return {**links, "id": number, "width": int(drawing.width * scale), "height": int(drawing.height * scale)}
