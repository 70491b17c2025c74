"""The templates that Word and HTML files are written from. Whatever they are given stays text."""

from base64 import b64encode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.report.blocks import Text
from core.report.panels import abridged, panels
from core.report.press import printable
from resources import FOLDER

TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER / "report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
TEMPLATES.globals |= {"abridged": abridged, "panels": panels, "base64": lambda data: b64encode(data).decode()}
TEMPLATES.tests |= {"text": lambda block: isinstance(block, Text)}
