"""The utility of the next link, ticked together term by term."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QStackedLayout

from core.data.network import Roads
from core.formula import FormulaError, names, parse
from core.models.routes import terms
from core.models.routes.fitting import check_routes
from core.results import Problem, Progress
from core.results.words import listing
from core.spec import EVERY_OTHER, Setup
from core.spec.scope import Scope
from core.study.routes import route_data
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.routes.parameters import ParameterCard
from gui.tabs.specification.formula_edit import FormulaEdit
from gui.tabs.tab import Tab
from gui.views.inputs import NumberBox
from gui.views.problems import ProblemList
from gui.views.widgets import (
    GAP,
    Card,
    EmptyState,
    Notice,
    Page,
    button,
    clear,
    column,
    label,
    literal,
    row,
    show_if,
    tip,
)

_LIST, _CHECK = "list the route terms", "check the route model"
_UTILITY = "How attractive the next link is. A route's utility is the sum over its links."
_DISCOUNT = "How much each further link counts against the one before. At 1, travellers weigh the whole route alike."
_NO_ANGLES = "For left and right turns, add the nodes' coordinates or a table of turns with an angle."


class SpecificationTab(Tab):
    data_title = "Network"

    def __init__(self, document: Document, jobs: Jobs) -> None:
        super().__init__(document, jobs)
        self._checked: object = None
        self._roads: Roads | None = None
        self._shown: tuple[object, str] = (None, "")  # the model and the formula that the editor was filled from
        self.boxes: dict[terms.Term, QCheckBox] = {}
        back = self.way_to("data", role="primary")
        text = "Once the links and the trips agree, a first model is ready here."
        self.empty = EmptyState("mdi6.function-variant", "Finish setting up the network", text, back)
        self.ready = Notice("The model is ready to be estimated.", "success")
        self.checking = Notice("Checking the model against the trips…")
        self.problems = ProblemList()
        self.problems.repair_chosen.connect(document.repair)

        self._lists, left, right = (column(spacing=8), column(spacing=8)), column(), column()
        for title, ticks in zip(("What makes a link costly?", "What makes a turn costly?"), self._lists, strict=True):
            left.addWidget(card := Card(title, "Each tick adds a term to the utility, with a parameter to estimate."))
            card.body.addLayout(ticks)
        self.formula = FormulaEdit()
        self.formula.setFixedHeight(5 * self.fontMetrics().height() + 8)
        self.formula.finished.connect(self._typed)
        self.declare = button("", self._declare, icon="mdi6.plus", role="flat")
        self.parameters = ParameterCard(document)
        self.discount = NumberBox("Discount", decimals=3)
        self.discount.setRange(0.01, 1)
        self.discount.setSingleStep(0.01)
        self.discount.setToolTip(tip(_DISCOUNT))
        self.discount.valueChanged.connect(self._discounted)
        utility, foresight = Card("Utility of the next link", _UTILITY), Card("Discount", _DISCOUNT)
        utility.body.addWidget(self.formula)
        utility.body.addWidget(self.declare, alignment=Qt.AlignmentFlag.AlignLeft)
        foresight.header.addWidget(self.discount)
        about = "Leave it at 1 for the usual model. Below 1, travellers look less far ahead, and a fit takes longer."
        foresight.body.addWidget(label(about, "muted", wrap=True))
        for widget in (self.checking, self.ready, self.problems, utility, self.parameters, foresight):
            right.addWidget(widget)
        sides = row(left, right, spacing=GAP)
        for at, side in enumerate((left, right)):
            side.addStretch(1)
            sides.setStretch(at, 2 + at)
        self.page = Page()
        self.page.body.addLayout(sides)
        self.stack = QStackedLayout(self)
        self.stack.addWidget(self.page)
        self.stack.addWidget(self.empty)
        document.opened.connect(self._forget)

    def refresh(self) -> None:
        study, name = self.document.study, self.document.selected
        if not name:
            self._refused(())
            return

        def offered(progress: Progress) -> tuple[Roads, list[terms.Term]]:
            usual = terms.offered(roads := route_data(study)[0])
            return roads, [*usual, *terms.others(study.models[name], roads, usual)]

        def check(progress: Progress) -> list[Problem]:
            return check_routes(study.models[name], *route_data(study), progress)

        if self._checked != (subject := (study.digest, study.spec(name))):
            self._checked = subject
            self._judge(None)
            self.jobs.start(_LIST, offered, self._found, failed=self._refused)
            self.jobs.start(_CHECK, check, self._judge, failed=self._judge)
        self._show_model()

    def _forget(self) -> None:
        self.jobs.cancel(_LIST)
        self.jobs.cancel(_CHECK)
        self._checked = self._roads = None

    def _refused(self, problems: tuple[Problem, ...]) -> None:
        self._forget()
        self.stack.setCurrentWidget(self.empty)

    def _found(self, found: tuple[Roads, list[terms.Term]]) -> None:
        self._roads, offered = found
        just_opened = not self.boxes and self.formula.hasFocus()  # since there was no tick yet to take it
        if offered != list(self.boxes):
            self._list(offered)
        if just_opened:
            self.boxes[offered[0]].setFocus()
        self.stack.setCurrentWidget(self.page)
        self.invalidate()

    def _judge(self, problems: Sequence[Problem] | None) -> None:
        """None while the check is under way, which takes seconds on a large network."""
        self.checking.setVisible(problems is None)
        self.problems.show_problems(problems or ())
        self.ready.setVisible(problems is not None and all(each.severity != "error" for each in problems))

    def _list(self, offered: list[terms.Term]) -> None:
        for ticks in self._lists:
            clear(ticks)
        self.boxes = {term: QCheckBox(literal(term.title)) for term in offered}
        for term, box in self.boxes.items():
            box.setToolTip(tip(term.meaning))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            box.clicked.connect(partial(self._tick, term))
            self._lists[term.of_turns].addWidget(box)
        if all(term.stem != "left" for term in offered):
            self._lists[1].addWidget(label(_NO_ANGLES, "muted", wrap=True))

    def _show_model(self) -> None:
        model, attributes = self.document.model, self._roads.attributes if self._roads else ()
        text, unknown = model.utilities.get(EVERY_OTHER, ""), self._unknown()
        if self._shown != (shown := (self.document.identity, text)):
            self._shown = shown
            self.formula.setPlainText(text)
        self.formula.offer([*attributes, *model.parameters])
        mistakes = Scope(Setup(), attributes).mistakes(text, None, model.parameters) if self._roads and text else []
        self.formula.mark(model.parameters, mistakes)
        self.declare.setText(literal(f"Make {listing(unknown or [])} a parameter"))
        show_if(self.declare, bool(unknown))
        for term, box in self.boxes.items():
            box.setChecked(bool(terms.parameter_of(model, term)))
            box.setEnabled(unknown is not None)
        self.parameters.show_model(model)
        with QSignalBlocker(self.discount):
            self.discount.setValue(model.options.discount)

    def _unknown(self) -> list[str] | None:
        """The formula's names that stand for nothing yet; None if it can't be read."""
        model = self.document.model
        try:
            read = names(parse(model.utilities.get(EVERY_OTHER, "").strip() or "0"))
        except FormulaError:
            return None
        return sorted(read - {*model.parameters, *self._roads.attributes}) if self._roads else None

    def _tick(self, term: terms.Term, _: bool = False) -> None:
        model = self.document.model
        if terms.parameter_of(model, term):
            self.document.edit_model(f"remove {term.title}", terms.without_term(model, term))
        elif self._roads and self._unknown() is not None:
            self.document.edit_model(f"add {term.title}", terms.with_term(model, term, self._roads))

    def _typed(self) -> None:
        """Even a formula with a mistake is kept: the check says what is wrong with it."""
        text = self.formula.toPlainText()
        if self._shown[0] is self.document.identity and self.document.selected and text != self._shown[1]:
            self._shown = self.document.identity, text
            self.document.edit_model("edit the utility", self.document.model.but(utilities={EVERY_OTHER: text}))

    def _declare(self) -> None:
        model = self.document.model
        for name in self._unknown() or ():
            model = model.with_parameter(name)
        self.document.edit_model("add a parameter", model)

    def _discounted(self, discount: float) -> None:
        self.document.edit_model("change the discount", self.document.model.with_options(discount=discount))
