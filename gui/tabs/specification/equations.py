"""The utilities as equations, and the colours of a formula's names."""

import html
import re
from collections.abc import Container, Iterator

from PySide6.QtWidgets import QTextBrowser

from core.formula.parser import PLAIN_NAME
from core.spec import EVERY_OTHER
from core.spec.terms.wording import column_title
from gui import theme
from gui.tabs.specification.bench import Bench
from gui.views.widgets import Card

_TOKEN = re.compile(
    rf"""`(?:[^`]|``)+`|"(?:[^"]|"")*"|'[^']*'|[\d.]+(?:[eE][-+]?\d+)?|{PLAIN_NAME}|\*\*|[=!<>]=|\s+|.""", re.DOTALL
)
_SIGNS = {"*": "×", "-": "−", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_MOST_CHARACTERS = 4000  # more would be slow to lay out at every click


def tokens(text: str, parameters: Container[str]) -> Iterator[tuple[re.Match[str], bool]]:
    """Each piece of a formula, even an unfinished one, and whether it is a parameter."""
    for token in _TOKEN.finditer(text):
        yield token, token[0].strip("`") in parameters


class Equations(Card):
    def __init__(self, bench: Bench) -> None:
        super().__init__("Utilities", "A utility is an alternative's score: the higher, the likelier its choice.")
        self._bench = bench
        self.view = QTextBrowser()
        self.view.setAccessibleName("Utility equations")
        self.view.setStyleSheet("QTextBrowser { padding: 0; } QTextBrowser:!focus { border-color: transparent; }")
        self.view.document().setDocumentMargin(0)
        self.view.setMinimumHeight(40)
        self.body.addWidget(self.view, 1)
        self.body.setSpacing(4)
        theme.events.changed.connect(self.load)

    def load(self) -> None:
        grid, left = self._bench.grid, _MOST_CHARACTERS
        rows: list[str] = []
        for key in list(grid.columns)[:60]:
            text = grid.model.utilities.get(key, "0")
            share = max(left // max(len(grid.columns) - len(rows), 1), 200)
            shown = text if len(text) <= share else text[:share].rpartition(" + ")[0] + " + …"
            left -= len(shown)
            name = html.escape(column_title(grid, key).lower() if key == EVERY_OTHER else key)
            cells = f'<td align="right" style="white-space: nowrap"><i>V</i>({name}) =</td>'
            rows.append(f'<tr>{cells}<td width="100%" style="padding-left: 4px">{self._coloured(shown)}</td></tr>')
        scrolled = self.view.verticalScrollBar().value()
        self.view.setHtml(f'<table cellspacing="0" cellpadding="1">{"".join(rows)}</table>')
        self.view.verticalScrollBar().setValue(scrolled)

    def _coloured(self, text: str) -> str:
        parts = []
        for token, is_parameter in tokens(text, self._bench.model.parameters):
            part = html.escape(_SIGNS.get(token[0], token[0]))
            parts.append(f'<span style="color: {theme.colours().accent}">{part}</span>' if is_parameter else part)
        return "".join(parts)
