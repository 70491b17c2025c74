"""Small questions and messages about files. Their text stays plain."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QWidget

from core.results import Problem
from core.spec import Join, Setup
from gui.views.widgets import Glyph, column, label, row
from resources import FOLDER

PROJECT, MODEL = ".whichway", ".toml"
CANCEL = "Cancel"
_TABLES = "*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet *.sav *.zsav *.dta"
DATA_FILES = f"Data ({_TABLES});;All files (*)"
ANY_FILES = f"Data, models and projects ({_TABLES} *{MODEL} *{PROJECT});;Projects (*{PROJECT});;{DATA_FILES}"
_KINDS = {PROJECT: "Whichway project", MODEL: "Model file"}
_FOLDER = "files/folder"
_MOST_PROBLEMS = 6
_Role = QDialogButtonBox.ButtonRole


class Message(QDialog):
    """The first button is the default one."""

    def __init__(self, parent: QWidget, title: str, text: str, buttons: Iterable[str], tone: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Whichway")
        self.answer = CANCEL
        self.title, self.text = label(title, "heading", wrap=True), label(text, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFixedWidth(440)
        words = column(spacing=6)
        words.addWidget(self.title)
        words.addWidget(self.text)
        glyph = Glyph("mdi6.alert-circle-outline" if tone == "error" else "mdi6.help-circle-outline", tone, 32)
        top = row(glyph, words, spacing=14)
        top.setAlignment(glyph, Qt.AlignmentFlag.AlignTop)
        self.box = QDialogButtonBox()
        for at, text in enumerate(buttons):
            role = _Role.RejectRole if text == CANCEL else _Role.DestructiveRole if at else _Role.AcceptRole
            choice = self.box.addButton(text, role)
            choice.setDefault(at == 0)
            choice.clicked.connect(partial(self._choose, text))
        layout = column(self, 20, 18)
        layout.addLayout(top)
        layout.addWidget(self.box)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        self.finished.connect(self.deleteLater)

    def _choose(self, text: str) -> None:
        self.answer = text
        self.accept()


def ask(parent: QWidget, title: str, text: str, *buttons: str) -> str:
    """The text of the button that was pressed. There is always a Cancel."""
    message = Message(parent, title, text, (*buttons, CANCEL), "accent")
    message.exec()
    return message.answer


def tell(parent: QWidget, title: str, problems: tuple[Problem, ...]) -> None:
    lines = [f"{problem.cause}\n{problem.remedy}".strip() for problem in problems[:_MOST_PROBLEMS]]
    if len(problems) > _MOST_PROBLEMS:
        lines.append(f"And {len(problems) - _MOST_PROBLEMS} more.")
    Message(parent, title, "\n\n".join(lines), ["OK"], "error").open()


def choose_file(parent: QWidget, title: str, kinds: str = DATA_FILES) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(last_folder()), kinds)
    return _remembered(name)


def choose_target(parent: QWidget, title: str, suggested: Path) -> Path | None:
    """The name gets the suggested ending, so that a data file is never written over."""
    suffix = suggested.suffix
    name, _ = QFileDialog.getSaveFileName(
        parent, title, str(suggested), f"{_KINDS.get(suffix, suffix[1:].upper())} (*{suffix})"
    )
    path = _remembered(name)
    if path is None or path.suffix.lower() == suffix:
        return path
    path = path.with_name(path.name + suffix)
    if path.exists() and ask(parent, f"Replace {path.name}?", "That file already exists.", "Replace") == CANCEL:
        return None
    return path


def locate(parent: QWidget, file: str) -> str | None:
    """The same file if it is there, or else the one that the user points to."""
    if file and Path(file).is_file():
        return file
    text = f"Whichway looked for {file}, and it is not there." if file else "No data file is named."
    if Path(file).is_relative_to(FOLDER):
        text = "This example's data may not be passed on, so it does not come with Whichway. Point to your own copy."
    title = f"Where is {Path(file).name or 'the data'}?"
    if ask(parent, title, text, "Find the file…") == CANCEL:
        return None
    path = choose_file(parent, title)
    return str(path) if path else None


def locate_joins(parent: QWidget, joins: tuple[Join, ...]) -> tuple[Join, ...] | None:
    found = []
    for join in joins:
        if not (file := locate(parent, join.file)):
            return None
        found.append(join.but(file=file))
    return tuple(found)


def locate_tables(parent: QWidget, setup: Setup) -> Setup | None:
    """With the files of its network and its forecasts found."""
    found: dict[str, str | None] = {}

    def located(file: str) -> str:
        if file not in found and all(found.values()):
            found[file] = locate(parent, file)
        return found.get(file) or file

    network = setup.network and setup.network.with_paths(located)
    setup = setup.but(network=network, forecast=setup.forecast.with_paths(located))
    return setup if all(found.values()) else None


def last_folder() -> Path:
    return Path(str(QSettings().value(_FOLDER, str(Path.home()))))


def start_beside(path: Path) -> None:
    """The next file dialog starts in its folder."""
    QSettings().setValue(_FOLDER, str(path.parent))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    start_beside(Path(name))
    return Path(name)
