"""The columns that give the table its structure, shown for correction."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from core.data.guess import setup as guessing
from core.data.guess.doubts import Doubt, doubted, settled, with_doubt
from core.data.guess.facts import Facts
from core.data.guess.people import is_plausible, units
from core.data.survey import Survey
from core.spec import Setup
from core.study.study import Study
from gui.tabs.data.editor import Editor
from gui.tabs.data.menus import NONE, ColumnsMenu, named
from gui.tabs.data.review import Review
from gui.views.inputs import Menu
from gui.views.widgets import Card, label, set_tone

_TIPS = {
    "Layout": "Wide data has one row for each choice; long data has a row for each alternative of each choice.",
    "Choice": "The column that says what was chosen.",
    "Situation": "The column that tells which rows belong to one choice.",
    "Alternative": "The column that tells which alternative a row describes; with none, its place in the situation.",
    "Person": "The column that tells whose choice it is, where people make more than one.",
    "Cluster": "A wider unit than the person, such as the household, whose choices may be alike.",
    "Weight": "The column that says how much each choice counts.",
    "Weight is": "Survey weights only rebalance the sample; counts stand for that many identical rows.",
}


class Structure(Card):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Structure", "How the table holds its choices. What depends on a correction is guessed again.")
        self._editor = editor
        self.shape, self.choice, self.alternative, self.weight, self.kind = (
            Menu(name, _TIPS[name], 8) for name in ("Layout", "Choice", "Alternative", "Weight", "Weight is")
        )
        self.situation, self.person, self.cluster = (
            ColumnsMenu(name, _TIPS[name]) for name in ("Situation", "Person", "Cluster")
        )
        self.people = label(role="caption")
        self._form = QFormLayout()
        self._form.setVerticalSpacing(8)
        self._form.setHorizontalSpacing(14)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        fields: list[QWidget] = [
            self.shape,
            self.choice,
            self.situation,
            self.alternative,
            self.person,
            self.cluster,
            self.weight,
            self.kind,
        ]
        for name, field in zip(_TIPS, fields, strict=True):
            self._form.addRow(label(name, tooltip=_TIPS[name]), field)
        self._form.insertRow(5, "", self.people)
        self.body.addLayout(self._form)
        self.choice.setPlaceholderText("Choose a column")
        for source, what, edit in (
            (self.shape, "layout", guessing.with_layout),
            (self.choice, "choice column", guessing.with_choice),
            (self.situation, "situation", guessing.with_situation),
            (self.alternative, "alternative column", guessing.with_alternative_column),
            (self.person, "person", _with_person),
            (self.cluster, "cluster", partial(_with_column, "cluster")),
            (self.weight, "weight", _with_weight),
        ):
            source.picked.connect(partial(self._correct, what, edit))
        self.kind.picked.connect(self._set_kind)

    def show_study(self, study: Study) -> None:
        setup, data, columns = study.setup, study.setup.data, self._editor.columns
        self.shape.offer({False: "Wide: a row for each choice", True: "Long: a row for each alternative"}, data.is_long)
        self.choice.offer(named(columns), data.choice or None)
        self.alternative.offer(named(columns, "none: the rows are in order"), data.alternative or "")
        self.weight.offer(named(columns, NONE), data.weight or "")
        self.kind.offer({"survey": "a survey weight", "count": "a count of identical rows"}, data.weight_kind)
        for menu, names in ((self.situation, data.situation), (self.person, data.person), (self.cluster, data.cluster)):
            menu.offer(columns, names)
        for field in (self.situation, self.alternative):
            self._form.setRowVisible(field, data.is_long)
        self._form.setRowVisible(self.kind, bool(data.weight))
        self._form.setRowVisible(self.people, bool(data.person))
        waiting: dict[Doubt, QWidget] = {
            "layout": self.shape,
            "choice": self.choice,
            "person": self.person.menus[0],
            "cluster": self.cluster.menus[0],
            "weight": self.weight,
        }
        for doubt, widget in waiting.items():
            set_tone(widget, "advice" if doubted(setup, doubt) else "")

    def show_review(self, review: Review) -> None:
        self.people.setText(review.people)

    def _correct(self, what: str, edit: Callable[[Survey, Setup, Any], Setup], value: object) -> None:
        def corrected(study: Study) -> Setup:
            """Picking what is already there must not undo the user's work."""
            return study.setup if _held(study.setup).get(what) == value else edit(study.survey, study.setup, value)

        self._editor.reguess(f"set the {what}", corrected)

    def _set_kind(self, kind: str) -> None:
        self._editor.change(
            "set the kind of weight", lambda setup: settled(setup, "weight").with_data(weight_kind=kind)
        )


def _held(setup: Setup) -> dict[str, object]:
    data = setup.data
    return {
        "choice column": None if doubted(setup, "choice") else data.choice,
        "situation": data.situation,
        "alternative column": data.alternative or "",
        "weight": data.weight,
    }


def _with_column(key: Doubt, survey: Survey, setup: Setup, value: object) -> Setup:
    return guessing.with_structure(survey, setup, settled(setup, key).with_data(**{key: value or ()}))


def _with_person(survey: Survey, setup: Setup, columns: tuple[str, ...]) -> Setup:
    facts, setup = Facts(survey, setup), _with_column("person", survey, setup, columns)
    doubtful = len(columns) == 1 and not is_plausible(facts, columns, units(facts, setup, columns))
    return with_doubt(setup, "person", *columns) if doubtful else setup


def _with_weight(survey: Survey, setup: Setup, column: str) -> Setup:
    """Its kind is then asked."""
    changed = settled(setup, "weight").with_data(weight=column or None)
    return guessing.with_structure(survey, setup, with_doubt(changed, "weight", column) if column else changed)
