"""One change of a scenario: what, to which alternatives, by how much and for whom."""

import math
from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from core.analyses.forecast.glance import Catalogue
from core.data.guess.words import unused
from core.results.numbers import quantity
from core.results.words import count, listing
from core.spec.forecast import Change
from core.study.scenarios.effects import Effect
from gui.tabs.data.dialogs import ask_condition
from gui.tabs.data.editor import Editor
from gui.tabs.data.recipes import in_words
from gui.tabs.forecast.amount import AmountField
from gui.views.flow import Flow
from gui.views.inputs import Menu
from gui.views.option_lists import Ticks
from gui.views.widgets import Card, Notice, button, icon_button, label, literal, row, tip

_ACTIONS = {"scale": "Scale", "add": "Add to", "set": "Set"}
_FILTER = "Make the change only for some people or trips, judged on the data before any change."
_WIDEST = 280  # pixels, for a field of the first line
_AROUND_THE_FILTER = 90  # pixels, of margins and its icon
_DIFFER = "It starts as an exact copy. Add a change for each thing that sets it apart, such as its time or fare."


class Alternatives(Ticks):
    def __init__(self) -> None:
        super().__init__("Alternatives", "Tick those that the change is for.", {}, ())
        self.setAccessibleName("Alternatives")

    def show_entries(self, menu: dict[str, str], value: object) -> None:  # type: ignore[override]
        super().show_entries(menu, value)
        names = listing(self.value, 3) or "all alternatives"
        self.setText(literal(self.fontMetrics().elidedText(names, Qt.TextElideMode.ElideRight, _WIDEST - 60)))


def introduced(changes: Sequence[Change]) -> dict[str, str]:
    """The new alternatives, each with the one that it is modelled on."""
    return {name: each.like for each in changes if each.action == "introduce" for name in each.alternatives}


def new_name(like: str, taken: Collection[str]) -> str:
    return unused(f"new {like}", taken)


class ChangeCard(Card):
    edited = Signal(object)  # the change as it now is
    moved = Signal(object)  # the same, while the slider is held
    followed = Signal(object)  # a further change that the user wants

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._usual, self._whom = editor, 0.0, ""
        self.change: Change
        self._catalogue: Catalogue
        self._introduced: dict[str, str] = {}
        self._taken: set[str] = set()  # the names of all other alternatives
        self.verb, self._of, self._modelled = label("", "strong"), label("of", "muted"), label("modelled on", "muted")
        self.action = Menu("Kind of change", "Scale by a percentage, add an amount, or set one value.", 6)
        self.action.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.attribute = Menu("Attribute", "What changes. All that is worked out from it follows.", 4)
        self.alternatives, self.name, self.like = Alternatives(), QLineEdit(), Menu("Modelled on", characters=4)
        self.name.setAccessibleName("Name of the new alternative")
        self.amount, self.category = AmountField(), Menu("Category", characters=8)
        self.filter = button("", self._ask_filter, icon="mdi6.filter-outline", role="flat", tooltip=_FILTER)
        self.everyone = button("Remove the filter", lambda: self._set(where=None), role="flat")
        self.differ = button("Say how it differs", self._differ, icon="mdi6.plus", role="flat", tooltip=_DIFFER)
        self.remove = icon_button("mdi6.close", "Remove this change")
        self.means, self.advice = label("", "muted", wrap=True), Notice(tone="advice")
        self.advice.hide()
        words = self.verb, self.action, self.attribute, self._of, self.alternatives, self.name, self._modelled
        for each in (*words, self.like):
            each.setMinimumHeight(self.action.sizeHint().height())  # so that they stand on one line
            each.setMaximumWidth(_WIDEST)
        for menu in (self.attribute, self.like):
            menu.setSizeAdjustPolicy(Menu.SizeAdjustPolicy.AdjustToContents)
        top = row(Flow(widgets=(*words, self.like)))
        top.setStretch(0, 1)
        top.addWidget(self.remove, alignment=Qt.AlignmentFlag.AlignTop)
        self.body.addLayout(top)
        self.body.addWidget(self.amount)
        self.body.addWidget(self.category)
        self.body.addWidget(self.means)
        self.body.addLayout(Flow(widgets=(self.differ, self.filter, self.everyone)))
        self.body.addWidget(self.advice)

        self.action.picked.connect(self._set_action)
        self.attribute.picked.connect(self._set_attribute)
        self.alternatives.edited.connect(lambda names: self._set(alternatives=tuple(names or ())))
        self.name.editingFinished.connect(self._set_name)
        self.like.picked.connect(self._set_like)
        self.category.picked.connect(lambda value: self._set(value=value))
        self.amount.edited.connect(lambda value: self._set(value=value))
        self.amount.moved.connect(lambda value: self.moved.emit(self.change.but(value=value)))

    def load(self, changes: Sequence[Change], at: int, catalogue: Catalogue) -> None:
        change = self.change = changes[at]
        self._catalogue, self._introduced = catalogue, introduced(changes[:at])
        self._taken = {*catalogue.alternatives, *self._introduced, *introduced(changes[at + 1 :])}
        is_new, is_text = change.action == "introduce", change.attribute in catalogue.categories
        self.verb.setText("Add" if is_new else "Withdraw")
        self.action.offer({"set": "Set"} if is_text else _ACTIONS, change.action)
        self.attribute.offer(catalogue.labels, change.attribute)
        self.alternatives.show_entries({each: each for each in self._owners(change.attribute)}, change.alternatives)
        self.name.setText("".join(change.alternatives[:1]))
        self.like.offer({each: each for each in self._owners("")}, change.like)
        self.category.offer({each: each for each in catalogue.categories.get(change.attribute, ())}, change.value)
        if change.is_of_attribute and not isinstance(change.value, str):
            self.amount.load(change.action, change.value or 0.0)
        self._whom = f"Only where {in_words(change.where)}" if change.where else "For everyone. Add a filter…"
        self._fit_filter()
        self.filter.setToolTip(tip(self._whom if change.where else _FILTER))
        shown = {
            (self.action, self.attribute, self._of): change.is_of_attribute,
            (self.verb,): not change.is_of_attribute,
            (self.name, self._modelled, self.like, self.differ): is_new,
            (self.alternatives,): not is_new,
            (self.amount,): change.is_of_attribute and not is_text,
            (self.category,): is_text,
            (self.everyone,): bool(change.where),
        }
        for widgets, is_shown in shown.items():
            for widget in widgets:
                widget.setVisible(is_shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_filter()

    def _fit_filter(self) -> None:
        room = self.width() - _AROUND_THE_FILTER
        self.filter.setText(literal(self.fontMetrics().elidedText(self._whom, Qt.TextElideMode.ElideRight, room)))

    def describe(self, effect: Effect | None) -> None:
        text = ""
        if effect:
            text = f"It reaches {count(effect.situations, 'situation')}."
            if math.isfinite(effect.before):
                before, after = (quantity(each, effect.unit) for each in (effect.before, effect.after))
                text = f"The mean goes from {before} to {after}, over {count(effect.situations, 'situation')}."
            self._usual = effect.before if math.isfinite(effect.before) else 0.0
            self.amount.scale_to(self._usual, effect.unit)
        self.means.setText(text)
        self.advice.text.setText("\n".join(each.message for each in effect.advice) if effect else "")
        self.advice.setVisible(bool(effect and effect.advice))

    def _owners(self, attribute: str) -> list[str]:
        owners = list(self._catalogue.owners.get(attribute, self._catalogue.alternatives))
        for name, like in self._introduced.items():
            owners += [name] * (like in owners)
        return owners

    def _set(self, **changes: object) -> None:
        self.edited.emit(self.change.but(**changes))

    def _set_action(self, action: str) -> None:
        usual = float(f"{self._usual:.2g}")
        if action != self.change.action:
            self._set(action=action, value={"scale": 1.0, "add": 0.0, "set": usual}[action])

    def _set_attribute(self, attribute: str) -> None:
        """A column is at first changed for all, since it may well be another alternative's."""
        change, owners = self.change, self._owners(attribute)
        if attribute == change.attribute:
            return
        stay = attribute in self._editor.setup.attribute_names or self._editor.setup.data.is_long
        named = tuple(each for each in change.alternatives if each in owners and (stay or each in self._introduced))
        if categories := self._catalogue.categories.get(attribute):
            self._set(attribute=attribute, alternatives=(), action="set", value=categories[0])
        elif isinstance(change.value, str):
            self._set(attribute=attribute, alternatives=named, action="scale", value=1.0)
        else:
            self._set(attribute=attribute, alternatives=named)

    def _set_name(self) -> None:
        name, now = self.name.text().strip(), "".join(self.change.alternatives[:1])
        if name == now:
            return
        if name and name not in self._taken:
            self._set(alternatives=(name,))
        else:
            self.name.setText(now)
            self.means.setText(f"There is already an alternative called {name}." if name else "It needs a name.")

    def _set_like(self, like: str) -> None:
        """A name that Whichway made follows."""
        is_made = self.change.alternatives == (new_name(self.change.like, self._taken),)
        self._set(like=like, alternatives=(new_name(like, self._taken),) if is_made else self.change.alternatives)

    def _differ(self) -> None:
        """It starts with the fare, if the new alternative has one."""
        offered = (self._catalogue.suggested.attribute, *self._catalogue.labels)
        amounts = (each for each in offered if each not in self._catalogue.categories)
        attribute = next((each for each in amounts if self.change.like in self._owners(each)), offered[0])
        self.followed.emit(Change(action="scale", attribute=attribute, alternatives=self.change.alternatives, value=1))

    def _ask_filter(self) -> None:
        lead = "Make this change only where…"
        ask_condition(self, self._editor, lead, self.change.where or "", lambda text: self._set(where=text))
