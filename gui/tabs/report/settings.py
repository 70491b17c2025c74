"""How the whole report looks: its title, its charts, its paper and the agency's template."""

from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit

from core.report.blocks import title_of
from core.report.press import PAPERS
from core.results import Progress
from core.study.report import ChartSize, Look, Template
from gui.document import Document
from gui.files import dialogs
from gui.jobs import Jobs
from gui.render.export import SIZES
from gui.views.inputs import Menu
from gui.views.widgets import Card, button, icon_button, label, literal, row, tip

_JOB = "report template"
_TEMPLATE = "Write the Word file on your own .docx or .dotx, with its styles, header, footer and cover."


class Settings(Card):
    edited = Signal(str, object)  # what was done, and the report as it is now

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__()
        self._document, self._jobs = document, jobs
        self.name = QLineEdit()
        self.name.setAccessibleName("Title of the report")
        self.name.editingFinished.connect(self._retitle)
        self.sizes = Menu("Chart size", "How wide each chart is drawn.")
        self.grey = QCheckBox("Greyscale")
        self.grey.setToolTip(tip("Charts use greys, dashes and hatching in place of colours."))
        self.sizes.picked.connect(self._restyle)
        self.grey.clicked.connect(self._restyle)
        self.paper = Menu("Paper", "The size of a page, unless a template sets it.")
        self.paper.picked.connect(lambda paper: self._change("change the paper", paper=paper))
        self.template = button("", self._choose, icon="mdi6.file-word-outline", tooltip=_TEMPLATE)
        self.plain = icon_button("mdi6.close", "Use no template", partial(self._use, None))
        line = row(label("Title", "muted"), self.name, label("Charts", "muted"), self.sizes, self.grey, spacing=10)
        line.addLayout(row(self.paper, self.template, self.plain, spacing=6))
        self.body.setContentsMargins(16, 8, 16, 8)
        self.body.addLayout(line)
        document.opened.connect(partial(jobs.cancel, _JOB))

    def load(self) -> None:
        study = self._document.study
        report = study.report
        if not (self.name.hasFocus() and self.name.isModified()):
            self.name.setText(report.title)
        self.name.setPlaceholderText(title_of(study))
        self.sizes.offer({name: size.title for name, size in SIZES.items()}, report.look.size)
        self.grey.setChecked(report.look.grey)
        self.paper.offer({name: name for name in PAPERS}, report.paper)
        name = report.template.name if report.template else "Word template…"
        self.template.setText(literal(name if len(name) <= 24 else name[:23] + "…"))
        self.plain.setVisible(bool(report.template))

    def _retitle(self) -> None:
        self.name.setModified(False)
        self._change("retitle the report", title=self.name.text().strip())

    def _restyle(self) -> None:
        look = Look(cast(ChartSize, self.sizes.value), self.grey.isChecked())
        self._change("restyle the report's charts", look=look)

    def _choose(self) -> None:
        def work(progress: Progress) -> Template:
            from core.report.template import read_template

            assert path
            return read_template(path)

        if path := dialogs.choose_file(self, "Choose a Word template", "Word (*.docx *.dotx)"):
            self._jobs.start(_JOB, work, self._use, title="Reading the template")

    def _use(self, template: Template | None) -> None:
        self._change("change the report's template", template=template)

    def _change(self, action: str, **changes: object) -> None:
        if self._document.is_open:
            report = self._document.study.report
            if any(getattr(report, name) != value for name, value in changes.items()):
                self.edited.emit(action, replace(report, **changes))  # type: ignore[arg-type]
