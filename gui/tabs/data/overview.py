"""The first page: what is still open, what was recognised, and the choice shares."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.data.guess.doubts import doubted
from core.data.guess.setup import has_bare_codes
from core.data.profile import shares_chart
from core.results import Repair
from core.results.words import listing
from core.spec import EVERY_OTHER, Setup
from core.study.study import Study
from gui.tabs.data.editor import Editor
from gui.tabs.data.preview import Preview
from gui.tabs.data.questions import QuestionList
from gui.tabs.data.review import Review
from gui.tabs.data.structure import Structure
from gui.views.chart import ChartView
from gui.views.problems import ProblemList
from gui.views.widgets import GAP, Card, Page, button, column, label, row

_MOST_ATTRIBUTES = _MOST_ALTERNATIVES = 6  # for which each attribute's columns are listed
_UNITS = "Such as min or EUR. With units, a value of time is given in money per hour, and charts name them."


class Overview(Page):
    alternatives_wanted = Signal()
    unit_wanted = Signal(str)  # of this attribute

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.questions, self.problems, self.preview = QuestionList(editor), ProblemList(), Preview()
        self._editor = editor
        self._review: Review | None = None
        self.problems.repair_chosen.connect(self._repair)
        self.shares, self._shares_card = ChartView(jobs=editor.jobs), Card()
        self._shares_card.body.addWidget(self.shares)
        self._shares_card.hide()
        self.structure, found = Structure(editor), Card("Alternatives", "What people choose between.")
        found.header.addWidget(button("Edit", self.alternatives_wanted.emit, icon="mdi6.pencil-outline", role="flat"))
        self.names, self.attributes = label(wrap=True), label(role="muted", wrap=True)
        found.body.addWidget(self.names)
        found.body.addWidget(self.attributes)
        self._unitless: list[str] = []
        self.units = button(
            "Give times and costs their units…",
            lambda: self.unit_wanted.emit(self._unitless[0]),
            icon="mdi6.ruler",
            role="flat",
            tooltip=_UNITS,
        )
        found.body.addLayout(row(self.units, None))
        main, side = column(), QWidget()
        for widget in (self.questions, self.problems, self._shares_card):
            main.addWidget(widget)
        main.addWidget(self.preview, 1)
        side.setFixedWidth(400)
        cards = column(side)
        cards.addWidget(self.structure)
        cards.addWidget(found)
        cards.addStretch(1)
        both = row(main, side, spacing=GAP)
        both.setStretch(0, 1)
        self.body.addLayout(both)

    def show_study(self, study: Study) -> None:
        setup = study.setup
        self.structure.show_study(study)
        naming = setup.data.alternative if setup.data.is_long else setup.data.choice
        every = f"every {'other ' * (len(setup.alternatives) > 1)}{f'value of {naming}' if naming else 'row'}"
        self.names.setText(
            listing([every if name == EVERY_OTHER else name for name in setup.alternatives]) or "None yet"
        )
        unnamed = "The file gives only their codes; you may name them.\n" * has_bare_codes(setup)
        self.attributes.setText(unnamed + (_attributes(setup) or "No columns are grouped into attributes."))
        self._unitless = [name for name in setup.attribute_names if setup.note(name).kind and not setup.note(name).unit]
        self.units.setVisible(bool(self._unitless))

    def show_review(self, review: Review) -> None:
        self._review, setup = review, review.study.setup
        self.questions.show_questions(review.questions)
        self.problems.show_problems(review.problems)
        self.structure.show_review(review)
        self.preview.show_review(review)
        self.preview.show()
        known = bool(review.shares) and not doubted(setup, "choice") and not doubted(setup, "codes")
        self.shares.show_chart(shares_chart(review.shares) if known else None)
        self._shares_card.setVisible(known)

    def _repair(self, repair: Repair) -> None:
        """Not one that was offered for an earlier set-up, as after a double click."""
        if self._review and self._review.is_of(self._editor.study):
            self._editor.document.repair(repair)

    def forget(self) -> None:
        """The last study's questions must not be answered for the next."""
        self.questions.show_questions(())
        self.problems.show_problems(())
        self._shares_card.hide()
        self.preview.hide()


def _attributes(setup: Setup) -> str:
    names = setup.attribute_names
    if setup.data.is_long or len(names) > _MOST_ATTRIBUTES or len(setup.alternatives) > _MOST_ALTERNATIVES:
        return f"Described by {listing(names, most=15)}." if names else ""
    columns = {
        name: [each.attributes[name] for each in setup.alternatives.values() if name in each.attributes]
        for name in names
    }
    return "\n".join(f"{name}: {listing(each, most=4)}" for name, each in columns.items())
