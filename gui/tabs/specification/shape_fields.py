"""What is done to the selected term's variable: transform, scale, interactions and divisor."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from core.formula import ONE, Name, Node, literal, spelled
from core.spec.terms import Term, edits, wording
from core.spec.terms.term import Level, Transform
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.facts import Facts
from gui.tabs.specification.fields import Entry, Fields, number
from gui.tabs.specification.interaction_picker import InteractionPicker
from gui.tabs.specification.picker import Picker
from gui.tabs.specification.threshold_fields import Edit, ThresholdFields
from gui.views import widgets
from gui.views.inputs import Choice
from gui.views.widgets import button, clear, column, icon_button, row

_TRANSFORMS = {
    "linear": ("None", "Every extra unit counts the same."),
    "log": ("Logarithm", "Every doubling counts the same; the values must be above zero."),
    "log1p": ("Logarithm of 1 + x", "A logarithm for values that can be zero, such as a free fare."),
    "square": ("Square", "Add it beside the plain term to let the effect bend."),
    "boxcox": ("Box-Cox", "Estimates the curve: a power of 1 is a straight line, and 0 a logarithm."),
    "piecewise": ("Piecewise linear", "A slope of its own between each pair of knots."),
    "categories": ("Categories", "A coefficient for each value, measured against a base."),
}
_LEFT = Qt.AlignmentFlag.AlignLeft


class ShapeFields(QWidget):
    def __init__(self, bench: Bench, edit: Edit) -> None:
        super().__init__()
        self._bench, self._edit = bench, edit
        self._term = Term(ONE)
        self._facts: Facts | None = None
        self.thresholds = ThresholdFields(edit)
        self.transform = Choice(self._transform)
        self.knots = Entry(self._knots)
        self.base = Choice(self._base)
        self.scale = Entry(lambda text: self._reshape("scale", lambda: {"scale": number(text.strip() or "1")}), "1")
        self.add_interaction = button("Add interaction", self._pick_interaction, icon="mdi6.plus", role="flat")
        self._interactions = column(spacing=4)
        interactions = column(spacing=4)
        interactions.addLayout(self._interactions)
        interactions.addWidget(self.add_interaction, alignment=_LEFT)
        self.divisor = button("", self._pick_divisor, icon="mdi6.division", role="flat")
        self.no_divisor = icon_button("mdi6.close", "Remove the divisor.", partial(self._divide, ONE))
        self._fields = fields = Fields(self)
        fields.add("Threshold", self.thresholds, "The value at which the term begins or ceases to count.")
        fields.add("Transform", self.transform, "The shape of the variable's effect on utility.")
        fields.add("Knots", self.knots, "The values at which the slope changes, with spaces between them.")
        fields.add("Base", self.base, "The category that the others are measured against.")
        fields.add("Scale ÷", self.scale, "Divides the values by this, such as 60 for minutes to hours.")
        fields.add("Interactions", interactions, "Lets the effect depend on another variable or a condition.")
        divisor = row(self.divisor, self.no_divisor, None, spacing=2)
        fields.add("Divisor", divisor, "A variable that the term is divided by, as in cost ÷ income.")

    def show_term(self, term: Term) -> None:
        self._term, shape, setup = term, term.shape, self._bench.words.setup
        self.thresholds.show_term(term, setup)
        self._fields.setRowVisible(self.thresholds, bool(self.thresholds.entries))
        self.transform.offer(_TRANSFORMS, shape.transform)
        self.knots.show_text("  ".join(map(literal, shape.knots)))
        self.scale.show_number(None if shape.scale == 1 else shape.scale)
        self._fields.setRowVisible(self.knots, shape.transform == "piecewise")
        self._fields.setRowVisible(self.base, shape.transform == "categories")
        self._fields.setRowVisible(self.scale, shape.transform != "categories")
        divided = shape.divisor != ONE
        self.divisor.setText(widgets.literal(wording.spoken(shape.divisor, setup) if divided else "Choose a divisor"))
        self.no_divisor.setVisible(divided)
        clear(self._interactions)
        for factor in term.all_interactions:
            self._interactions.addWidget(self._interaction(factor))
        if shape.transform == "categories":
            self.base.offer({}, None)
            self._look(self._show_base)

    def _look(self, then: Callable[[Facts], object]) -> None:
        """Calls `then` if the model is the same, and this term still selected, when the data has been read."""
        bench, term, grid = self._bench, self._term, self._bench.grid
        variables = {name: cell.variable for key, cell in term.cells.items() for name in grid.columns[key]}
        bench.look_at(variables, lambda facts: bench.model is grid.model and self._term == term and then(facts))

    def _show_base(self, facts: Facts) -> None:
        self._facts = facts
        bases = [level for level in facts.in_order if level not in self._term.shape.levels]
        self.base.setPlaceholderText("All other values" if bases or not facts.levels else "None")
        options = {level: spelled(level) for level in facts.in_order}
        self.base.offer(options, bases[0] if len(bases) == 1 else None)

    def _reshape(self, what: str, changes: Callable[[], dict[str, Any]]) -> None:
        self._edit(f"change the {what} of", lambda grid, term: edits.reshaped(grid, term, **changes()))

    def _transform(self, transform: Transform) -> None:
        def apply(facts: Facts) -> None:
            def changes() -> dict[str, Any]:
                if transform == "categories":
                    return {"transform": transform, "levels": facts.categories(), "scale": 1.0}
                return {"transform": transform, "knots": facts.knots}

            self._reshape("transform", changes)

        if transform == self._term.shape.transform:
            return
        if transform in ("categories", "piecewise"):
            self._look(apply)
        else:
            self._reshape("transform", lambda: {"transform": transform})

    def _knots(self, text: str) -> None:
        pieces = re.split(r"[,;]?\s+|;", text.strip())
        self._reshape("knots", lambda: {"knots": tuple(number(each) for each in pieces if each)})

    def _base(self, base: Level) -> None:
        if facts := self._facts:
            self._reshape("base", lambda: {"levels": facts.categories(base)})

    def _pick_divisor(self) -> None:
        hint = "The term is divided by this variable, which must never be zero."
        Picker(self, self._bench.words, "Divide by", lambda name: self._divide(Name(name)), hint=hint).open()

    def _divide(self, divisor: Node) -> None:
        self._reshape("divisor", lambda: {"divisor": divisor})

    def _pick_interaction(self) -> None:
        InteractionPicker(self, self._bench, self._interact).open()

    def _interact(self, factor: Node, columns: set[str] | None = None) -> None:
        self._edit("change an interaction of", lambda grid, term: edits.interacted(grid, term, factor, columns))

    def _interaction(self, factor: Node) -> QWidget:
        """A button whose menu says in which alternatives it applies."""
        grid, cells = self._bench.grid, self._term.cells
        where = {key for key, cell in cells.items() if factor in cell.interactions}
        text = wording.interaction_text(factor, grid.words.setup)
        text += f" ({len(where)} of {len(cells)})" if len(where) < len(cells) else ""
        chip = button(text, tooltip=f"{text}\nChoose the alternatives in which this applies.")
        chip.setMinimumWidth(60)
        menu = QMenu(chip)
        for key in cells:
            action = menu.addAction(widgets.literal(wording.column_title(grid, key)))
            action.setCheckable(True)
            action.setChecked(key in where)
            action.triggered.connect(lambda _=False, key=key: self._interact(factor, where ^ {key}))
        chip.setMenu(menu)
        remove = icon_button("mdi6.close", f"Remove “{text}”.", partial(self._interact, factor, set()))
        line = QWidget()
        line.setLayout(row(chip, remove, spacing=2))
        return line
