"""The inputs that a learned model will read."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from core.analyses.learned.inputs import inputs_table
from core.results import Problem, Progress, Table
from core.study.study import Study
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.page import Lookup, SubPage
from gui.views.table import TableView
from gui.views.widgets import Card, Notice, Page, button, column

_HINT = "These are the attributes and traits set in the Data tab. No other column is read."
_HYBRID_HINT = "These come from the attributes and traits set in the Data tab, as far as this family uses them."
_NONE = "Beside any utilities, it reads nothing. Attributes and traits are set in the Data tab."


def _inputs(study: Study, name: str, progress: Progress) -> Table:
    return inputs_table(study.spec(name), study.choices())


class InputsPage(SubPage):
    title, icon, serves = "Inputs", "mdi6.import", "learned"
    purpose = "What the model learns from. Leave out anything that is known only after the choice."
    data_requested = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._inputs = Lookup(bench, _inputs, self._show, self._explain)
        self.notice = Notice(_HINT)
        self.notice.side.addWidget(button("Change them in Data", self.data_requested.emit))
        self.view = TableView(jobs=bench.jobs)
        self._card = Card()
        self._card.body.addWidget(self.view)
        page = Page(0)
        page.body.addWidget(self.notice)
        page.body.addWidget(self._card)
        page.body.addStretch(1)
        column(self).addWidget(page)

    def load(self) -> None:
        if self._inputs.renew():
            self._card.hide()

    def _show(self, table: Table) -> None:
        family = self.bench.model.family
        self.notice.text.setText(_NONE if not table.rows else _HYBRID_HINT if family.uses_utilities else _HINT)
        self.view.show_table(table)
        self._card.setVisible(bool(table.rows))

    def _explain(self, problems: Sequence[Problem]) -> None:
        self.notice.text.setText(problems[0].message)
