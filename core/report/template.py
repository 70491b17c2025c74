"""The Word file that a report is written into: the agency's own, or a plain one."""

import base64
import io
import zipfile
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Inches, Pt

from core.data.files.limits import check_unpacked
from core.report.markup import TEMPLATES
from core.report.press import PAPERS, TEXT_WIDTH
from core.results import InputError
from core.study.report import Report, Template

_LARGEST = 30e6  # bytes
_DOTX = b"application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml"
_LEFT_OVER = ("/thumbnail", "/stylesWithEffects")  # in python-docx's file: a picture of it, and a copy of its styles
_STYLES = {
    "title": "title",
    "heading": "heading 1",
    "subheading": "heading 2",
    "caption": "caption",
    "figure": "figure",
    "cell": "table text",
    "small": "small print",
    "warning": "caution",
}


def read_template(path: Path) -> Template:
    """Raises InputError unless a report can be written on it."""
    try:
        if path.stat().st_size > _LARGEST:
            raise InputError.of(f"{path.name} is too large for a template.", "Save a copy without its pictures.")
        template = Template(path.name, base64.b64encode(path.read_bytes()).decode())
    except OSError as error:
        raise InputError.of(f"{path} can't be opened: {error.strerror}.", "Check its name.") from error
    _opened(template)
    return template


def _opened(template: Template) -> Document:
    """python-docx opens no .dotx, which differs from a .docx in one declared type."""
    copy = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(template.content))) as own, zipfile.ZipFile(copy, "w") as new:
            check_unpacked(template.name, sum(member.file_size for member in own.infolist()))
            for name in own.namelist():
                content = own.read(name)
                is_list = name == "[Content_Types].xml"
                new.writestr(
                    name, content.replace(_DOTX, CONTENT_TYPE.WML_DOCUMENT_MAIN.encode()) if is_list else content
                )
        return docx.Document(copy)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, RuntimeError) as error:
        raise InputError.of(
            f"{template.name} is not a Word document or template that can be used.",
            "In Word, save it as .docx or .dotx, without macros or a password.",
        ) from error


def blank(report: Report) -> tuple[Document, dict[str, str]]:
    """A document to add to, and the id of the style for each role. A template keeps its own styles and pages."""
    document = _opened(report.template) if report.template else _plain(report)
    for paragraph in reversed(document.element.body.xpath("./*[not(self::w:sectPr)]")):
        if paragraph.tag != qn("w:p") or paragraph.xpath("./*[not(self::w:pPr)] | ./w:pPr/w:sectPr"):
            break
        document.element.body.remove(paragraph)  # an empty line at the end
    styles, usual = document.styles.element, document.styles.default(WD_STYLE_TYPE.PARAGRAPH)
    normal = usual.style_id if usual else "Normal"
    ids = {(each.name_val or "").lower(): each.styleId for each in styles.xpath("w:style[@w:type='paragraph']")}
    for style in parse_xml(TEMPLATES.get_template("styles.xml").render(normal=normal)):
        if (name := style.name_val.lower()) not in ids:
            ids[name] = style.styleId = style.styleId + "Whichway" * (styles.get_by_id(style.styleId) is not None)
            styles.append(style)
    return document, {role: ids[name] for role, name in _STYLES.items()} | {"body": normal}


def _plain(report: Report) -> Document:
    document = docx.Document()
    for style in [each for each in document.styles if each.name.lower().removesuffix(" char") in _STYLES.values()]:
        style.delete()  # for ours
    for links in (document.part.package.rels, document.part.rels):
        for key in [key for key, link in links.items() if link.reltype.endswith(_LEFT_OVER)]:
            del links[key]
    for mode in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # or Word opens it as an old file
    normal, page = document.styles["Normal"], document.sections[0]
    normal.font.name, normal.font.size = "Arial", Pt(10)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(6), 1.1
    width, height = PAPERS[report.paper]
    page.page_width, page.page_height = Inches(width), Inches(height)
    page.left_margin = page.right_margin = Inches((width - TEXT_WIDTH) / 2)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    document.core_properties.author = document.core_properties.comments = ""
    return document
