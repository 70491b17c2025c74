"""One of a route study's tables: its file, and which of its columns is which."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSizePolicy, QWidget

from core.data.files import Imported
from core.data.network.columns import guess_columns
from core.data.survey import Survey
from core.results import Progress
from core.results.words import count
from core.spec import Reading
from core.spec.network import KEYS, OPTIONAL, Network, Role
from core.study.study import Study
from gui.document import Document
from gui.files import dialogs
from gui.files.loading import TableLoad
from gui.jobs import Jobs
from gui.tabs.specification.fields import Fields
from gui.views.inputs import Choice
from gui.views.widgets import Card, button, icon_button, label, row, show_if, tip

_ABOUT: dict[Role, tuple[str, str]] = {
    "links": (
        "Links",
        "A row for each direction of each street: its name, its two nodes, and attributes such as time.",
    ),
    "paths": ("Trips", "A row for each link of each observed trip, in the order of travel."),
    "turns": ("Turns (optional)", "A row for each permitted turn, with any attributes. Without it, all are permitted."),
    "nodes": (
        "Nodes (optional)",
        "A row for each node, with its coordinates. They give maps, and the angles of turns.",
    ),
}
_COLUMNS = {
    "link": ("Link", "The name or number of each link."),
    "from_node": ("From node", "The junction at which the link starts."),
    "to_node": ("To node", "The junction at which the link ends."),
    "trip": ("Trip", "The name or number of the trip that a row belongs to."),
    "path_link": ("Link", "The link that was taken."),
    "order": ("Order", "A number that rises along each trip, if the rows are not in the order of travel."),
    "person": ("Person", "Who made the trip. Robust errors then allow for one person's trips being alike."),
    "count": ("Count", "How many trips took this very path."),
    "from_link": ("From link", "The link that the turn leaves."),
    "to_link": ("To link", "The link that the turn enters."),
    "node": ("Node", "The name or number of each node, as the links have it."),
    "x": ("East (x)", "The easting or the longitude."),
    "y": ("North (y)", "The northing or the latitude."),
}
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")  # the preview asks which sheet


def network_of(study: Study) -> Network:
    assert study.setup.network
    return study.setup.network


class TableCard(Card):
    def __init__(self, document: Document, jobs: Jobs, role: Role) -> None:
        title, about = _ABOUT[role]
        super().__init__(title, about)
        self._document, self._role, self._noun = document, role, title.split()[0].lower()
        self._load = TableLoad(self, jobs, _with_source, self._take)
        needed = role in ("links", "paths")
        self.choose = button("Choose a file…", self._choose, icon="mdi6.folder-open-outline", role="primary" * needed)
        self.choose.setAccessibleName(f"Choose the {self._noun}")
        self._tools = [
            icon_button("mdi6.folder-open-outline", f"Choose another file of {self._noun}", self._choose),
            icon_button("mdi6.table-eye", f"Preview the {self._noun}, and read them again", self._preview),
            *([] if needed else [icon_button("mdi6.close", f"Do without the {self._noun}", self._remove)]),
        ]
        for tool in self._tools:
            self.header.addWidget(tool)
        self._about = about
        self.title.setMinimumHeight(self._tools[0].sizeHint().height())  # level, with or without its tools
        self.text = label("", "muted", wrap=True)
        self._form = QWidget()
        fields = Fields(self._form)
        self.columns = {key: Choice(partial(self._pick, key)) for key in KEYS[role]}
        for key, choice in self.columns.items():
            choice.setPlaceholderText("Pick a column")
            fields.add(_COLUMNS[key][0], choice, _COLUMNS[key][1])
        self.body.addWidget(self.text)
        self.body.addWidget(self._form)
        self.body.addLayout(row(self.choose, None))
        self.body.addStretch(1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def _source(self) -> tuple[str, Reading]:
        setup, network = self._document.study.setup, network_of(self._document.study)
        if self._role == "paths":
            return setup.data.file, setup.data.read
        return getattr(network, self._role), network.reading(self._role)

    def refresh(self) -> None:
        study, (file, reading) = self._document.study, self._source()
        network = network_of(study)
        show_if(self.choose, not file)
        for widget in (self._form, *self._tools):
            show_if(widget, bool(file))
        self.text.setToolTip(tip(file))
        if not file:
            self.text.setText(self._about)
            return
        table = study.survey if self._role == "paths" else study.tables[network.held[self._role]]
        self.text.setText(", ".join(filter(None, (table.name, reading.sheet, count(len(table), "row")))))
        for key, choice in self.columns.items():
            none = {"": "As listed" if key == "order" else "None"} if key in OPTIONAL else {}
            choice.offer(none | {name: name for name in table.columns}, getattr(network.columns, key))

    def _choose(self) -> None:
        if path := dialogs.choose_file(self, f"Choose the table of {self._noun}"):
            (self._load.preview if path.suffix.lower() in _WORKBOOKS else self._load.start)(path, Reading())

    def _preview(self) -> None:
        file, reading = self._source()
        if found := dialogs.locate(self, file):
            self._load.preview(Path(found), reading)

    def _take(self, loaded: tuple[Survey, Path, Reading]) -> None:
        (table, file, reading), study = loaded, self._document.study
        network, guesses = network_of(study), guess_columns(table, self._role)
        if self._source()[0]:  # what the user chose stays, where it can
            earlier = {key: getattr(network.columns, key) for key in guesses}
            guesses |= {
                key: name for key, name in earlier.items() if name in table.columns or (key in OPTIONAL and not name)
            }
        network = network.but(columns=network.columns.but(**guesses))
        if self._role == "paths":
            is_same = (str(file), reading.sheet) == (study.setup.data.file, study.setup.data.read.sheet)
            kept = network if is_same else network.but(leave_out=())
            setup = study.setup.but(network=kept).with_data(file=str(file), read=reading)
            study = replace(study, survey=table, setup=setup)
        else:
            network = network.but(**{self._role: str(file)}).with_reading(self._role, reading)
            tables = {**study.tables, network.held[self._role]: table}
            study = replace(study, tables=tables, setup=study.setup.but(network=network))
        self._document.edit(f"read the {self._noun}", study)

    def _edit(self, text: str, network: Network) -> None:
        self._document.edit_setup(text, self._document.study.setup.but(network=network))

    def _pick(self, key: str, name: str) -> None:
        network = network_of(self._document.study)
        self._edit(f"pick a column of the {self._noun}", network.but(columns=network.columns.but(**{key: name})))

    def _remove(self) -> None:
        network = network_of(self._document.study).but(**{self._role: ""})
        self._edit(f"remove the {self._noun}", network.with_reading(self._role, Reading()))


def _with_source(table: Imported, file: Path, reading: Reading, progress: Progress) -> tuple[Survey, Path, Reading]:
    _ = table.survey.digest  # the window compares digests, and must not wait for one
    return table.survey, file, reading
