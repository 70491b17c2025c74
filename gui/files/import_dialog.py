"""The import preview: how a file is read, and what that gives."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QPlainTextEdit, QSpinBox, QTableWidget, QTableWidgetItem, QTabWidget, QWidget

from core.results import Problem, Progress
from core.spec import Reading
from gui import theme
from gui.files import dialogs
from gui.jobs import Jobs
from gui.views.form import Form
from gui.views.inputs import Menu
from gui.views.problems import ProblemList
from gui.views.widgets import button, column, label, row, tip

if TYPE_CHECKING:
    from core.data.files.preview import Preview

_JOB = "import preview"
_CHOICES = {
    "separator": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"},
    "decimal": {".": "Point: 1,234.5", ",": "Comma: 1.234,5"},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "cp1252": "Western (Windows-1252)",
        "cp932": "Japanese (Shift-JIS)",
        "cp1250": "Central European (Windows-1250)",
        "cp1251": "Cyrillic (Windows-1251)",
        "cp1253": "Greek (Windows-1253)",
        "cp1254": "Turkish (Windows-1254)",
        "gb18030": "Chinese (GB 18030)",
        "cp950": "Chinese (Big5)",
        "cp949": "Korean (Windows-949)",
        "macintosh": "Western (Mac)",
    },
}
_FIELDS = {
    "sheet": ("Sheet", "The sheet of the workbook that holds the table."),
    "separator": ("Separator", "The character between one value and the next on a line."),
    "decimal": ("Decimal mark", "The sign before the fraction of a number; the other one marks thousands."),
    "encoding": ("Encoding", "How letters are stored: try another if accents or scripts look wrong."),
    "header_row": ("Header row", "The row that holds the column names; the rows above it are left out."),
}
_WIDTHS = {"encoding": 260, "header_row": 140}
_SHOWN = {
    "text": {"separator", "decimal", "encoding", "header_row"},
    "workbook": {"sheet", "decimal", "header_row"},
    "parquet": {"decimal"},
    "labelled": {"decimal", "encoding"},
}


class ImportDialog(Form):
    def __init__(
        self, parent: QWidget, jobs: Jobs, path: Path, reading: Reading, problems: tuple[Problem, ...] = ()
    ) -> None:
        """`problems` are those of the whole file under `reading`, which its start may not show."""
        super().__init__(parent, "Import preview", "Import", (940, 600))
        self._jobs, self.path, self.reading = jobs, path, reading
        self._refused = (path, reading), problems
        self.title = label(role="title")
        self.boxes = {name: Menu() for name in ("sheet", *_CHOICES)}
        self.header_row = QSpinBox(minimum=-1, maximum=9999)
        self.problems, self.notes = ProblemList(), label(role="muted", wrap=True)
        self.table = QTableWidget()
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setAlternatingRowColors(True)
        self.table.verticalHeader().setDefaultSectionSize(24)
        self.table.horizontalHeader().setMaximumSectionSize(260)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.lines = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setFont(theme.mono_font())
        self.views = QTabWidget()
        self.views.addTab(self.table, "As it will be read")
        self.views.addTab(self.lines, "As it is in the file")
        other = button("Choose another file…", self._choose_file, role="flat")
        other.setAutoDefault(False)

        layout = self.body
        self.title.setMinimumWidth(1)  # a long name must not widen the dialog
        layout.addLayout(row(self.title, None, other))
        self._fields = {name: self._field(name) for name in _FIELDS}
        layout.addLayout(row(*self._fields.values(), None, spacing=12))
        layout.addWidget(self.problems)
        layout.addWidget(self.views, 1)
        layout.addWidget(self.notes)

        for name, each in self.boxes.items():
            each.currentIndexChanged.connect(lambda _, name=name: self._set(name, self.boxes[name].value))
        self.header_row.valueChanged.connect(lambda row: self._set("header_row", None if row < 0 else row))
        self.finished.connect(lambda: jobs.cancel(_JOB))
        self.lines.setTabChangesFocus(True)
        self.table.setFocus()
        self._refresh()

    def _field(self, name: str) -> QWidget:
        text, tooltip = _FIELDS[name]
        editor, caption, field = self.boxes.get(name, self.header_row), label(text, "caption"), QWidget()
        editor.setFixedSize(_WIDTHS.get(name, 220), self.boxes["sheet"].sizeHint().height())
        editor.setAccessibleName(text)
        field.setToolTip(tip(tooltip))
        layout = column(field, spacing=3)
        layout.addWidget(caption)
        layout.addWidget(editor)
        field.hide()
        return field

    def _set(self, name: str, value: object) -> None:
        self.reading = self.reading.but(**{name: value})
        self._refresh()

    def _choose_file(self) -> None:
        if path := dialogs.choose_file(self, "Choose the data"):
            self.path, self.reading = path, Reading()
            self._refresh()

    def _refresh(self) -> None:
        path, reading = self.path, self.reading

        def work(progress: Progress) -> "Preview":
            from core.data.files.preview import preview

            return preview(path, reading)

        self.title.setText(path.name)
        self.notes.setText("Reading…")
        self.confirm.setEnabled(False)
        self._jobs.start(_JOB, work, self._show, failed=self._fail)

    def _fail(self, problems: tuple[Problem, ...]) -> None:
        self.problems.show_problems(problems)
        self.table.setColumnCount(0)
        self.table.setRowCount(0)
        self.lines.clear()
        self.notes.clear()

    def _show(self, preview: "Preview") -> None:
        tried, refusal = self._refused
        problems = preview.problems or (refusal if tried == (self.path, self.reading) else ())
        had_table = self.views.isTabEnabled(0)
        self.problems.show_problems(problems)
        self.confirm.setEnabled(not preview.problems)
        self._show_fields(preview)
        self._show_table(preview)
        self.lines.setPlainText("\n".join(f"{at:>3}  {line}" for at, line in enumerate(preview.lines, 1)))
        self.views.setTabVisible(1, bool(preview.lines))
        self.views.setTabEnabled(0, not preview.problems)
        if not had_table and not preview.problems:
            self.views.setCurrentIndex(0)
        shown = [] if preview.problems else ["Only the start of the file is shown."]
        self.notes.setText(" ".join([*shown, *preview.notes]))

    def _show_fields(self, preview: "Preview") -> None:
        for name, field in self._fields.items():
            field.setVisible(name in _SHOWN[preview.format])
        for name, box in self.boxes.items():
            choices = dict(_CHOICES.get(name) or {sheet: sheet for sheet in preview.sheets})
            chosen, found = getattr(self.reading, name), getattr(preview.reading, name)
            hint = choices.get(found, found).split(":")[0].split(" (")[0] if found and not chosen else ""
            with QSignalBlocker(box):
                box.offer({None: f"Automatic ({hint})" if hint else "Automatic", **choices}, chosen or None)
        chosen, found = self.reading.header_row, preview.reading.header_row
        with QSignalBlocker(self.header_row):
            self.header_row.setSpecialValueText(f"Automatic ({found})" if found and chosen is None else "Automatic")
            self.header_row.setValue(-1 if chosen is None else chosen)

    def _show_table(self, preview: "Preview") -> None:
        self.table.clear()
        self.table.setRowCount(len(preview.rows))
        self.table.setColumnCount(len(preview.names))
        for at, (name, is_text) in enumerate(zip(preview.names, preview.is_text, strict=True)):
            side = Qt.AlignmentFlag.AlignLeft if is_text else Qt.AlignmentFlag.AlignRight
            items = [QTableWidgetItem(text) for text in (name, *(cells[at] for cells in preview.rows))]
            for item in items:
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            items[0].setToolTip(tip(f"{name}: {'text' if is_text else 'numbers'}"))
            self.table.setHorizontalHeaderItem(at, items[0])
            for line, item in enumerate(items[1:]):
                self.table.setItem(line, at, item)
        self.table.resizeColumnsToContents()
