"""Social influence, and a control function for an endogenous attribute."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from core.results.words import listing
from core.spec.endogeneity import INFLUENCE, SMALL_SAMPLE, Control, Influence
from core.spec.terms.parameters import mentioned, pruned
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.fields import Chips, Fields, section
from gui.tabs.specification.page import SubPage
from gui.tabs.specification.parameter import ParameterEditor
from gui.tabs.specification.picker import Picker
from gui.views.flow import Flow
from gui.views.inputs import Choice, tick
from gui.views.widgets import GAP, Card, Notice, Page, clear, column, label, row

_RESAMPLES = (100, 200, 500, 1000)
_MOST_LISTED = 12  # alternatives
_ANSWERS: dict[float | str, str] = {
    SMALL_SAMPLE: "A small sample, as in most surveys of zones",
    0.2: "About a fifth of them",
    0.5: "About half of them",
    0.8: "Most of them, about four in five",
    1: "Everyone, as with whole households",
}


class InfluencePage(SubPage):
    title, icon, serves = "Influence", "mdi6.account-switch-outline", "estimated"
    purpose = "For when cause and effect run both ways: people sway each other, or price follows what people want."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.social, self.control = SocialCard(bench), ControlCard(bench)
        cards = row(spacing=GAP)
        cards.addWidget(self.social, 1)
        cards.addWidget(self.control, 1)
        page = Page(0)
        page.body.addLayout(cards)
        page.body.addStretch(1)
        column(self).addWidget(page)

    def load(self) -> None:
        self.social.load()
        self.control.load()


class _Remedy(Card):
    """What it is for, its fields, and then what to do next or what it adds to the model."""

    def __init__(self, bench: Bench, title: str, tooltip: str, about: str) -> None:
        super().__init__(title, tooltip)
        self.bench, self.fields, self.notice = bench, Fields(), Notice()
        self.body.addWidget(label(about, "muted", wrap=True))
        self.body.addSpacing(4)
        self.body.addLayout(self.fields)
        self.body.addSpacing(4)
        self.body.addWidget(self.notice)
        self.body.addStretch(1)

    def _edit(self, what: str, **tables: Influence | Control | None) -> None:
        self.bench.edit(what, lambda: pruned(self.bench.model.but(**tables)))

    def _pick(
        self, title: str, hint: str, used: tuple[str, ...], chosen: Callable[[str], None], attributes: bool
    ) -> None:
        Picker(self, self.bench.words, title, chosen, hint=hint, attributes=attributes, without=used).open()

    def _labelled(self, names: tuple[str, ...]) -> dict[str, str]:
        return {name: self.bench.words.setup.label(name) for name in names}


class SocialCard(_Remedy):
    def __init__(self, bench: Bench) -> None:
        about = (
            "People cycle more where their neighbours or colleagues do. A plain logit misses that, and gives the "
            "credit to whatever the group has in common."
        )
        super().__init__(bench, "Social influence", "People lean towards what they expect others to choose.", about)
        self.group = Chips("Add column", self._pick_group, self._remove)
        self.fields.add("Group", self.group, "People with the same value in every one of these columns are a group.")
        self._question = section("How many of each group’s people are in the data?")
        self.fields.addRow(self._question)
        self.surveyed = Choice(self._answer)
        self.surveyed.setPlaceholderText("Everyone, or only a sample?")
        meaning = "The share of a group’s people who were surveyed: a sample shows less of the influence than there is."
        self.fields.add("Surveyed", self.surveyed, meaning)
        self.parameter = ParameterEditor(bench, renames=False)
        self._heading = section(f"Fix or bound {INFLUENCE}", "To try a known influence, or to keep it above 0.")
        for part in (self._heading, self.parameter):
            self.body.insertWidget(self.body.count() - 1, part)

    @property
    def _influence(self) -> Influence:
        return self.bench.model.influence or Influence()

    def load(self) -> None:
        labels, surveyed = self._labelled(self._influence.group), self._influence.surveyed
        taken = bool(self.bench.model.control) and not labels
        self.group.show_items(labels)
        self.group.setEnabled(not taken)
        written = "Not said: guessed from the data" if isinstance(surveyed, str) else f"{100 * surveyed:.3g}% of them"
        self.surveyed.offer(_ANSWERS if surveyed in (*_ANSWERS, "ask") else _ANSWERS | {surveyed: written}, surveyed)
        for part in (self._question, self.surveyed):
            self.fields.setRowVisible(part, bool(labels))
        self.parameter.show_parameters([INFLUENCE] if labels else [])
        self._heading.setVisible(bool(labels))
        if labels and surveyed == "ask":
            text = "Now say how many were surveyed. The data can’t show that, and the estimate needs it."
        elif labels:
            text = (
                f"Every utility gains {INFLUENCE} × the share of the others with the same "
                f"{listing([*labels.values()])} who are expected to choose that alternative. "
                "Scenarios then show the social multiplier."
            )
        elif taken:
            text = "This model has a control function. For social influence, remove that or add another model."
        else:
            text = "To begin, add the column that says who belongs together: a zone, a workplace or a household."
        self.notice.text.setText(text)

    def _pick_group(self) -> None:
        hint = "Pick the column that says who belongs together, such as zone, workplace or household."
        self._pick("Add group column", hint, self._influence.group, self._add, attributes=False)

    def _add(self, name: str) -> None:
        """Other groups raise the question anew."""
        influence = Influence(group=(*self._influence.group, name), surveyed="ask")
        self._edit(f"add influence within {name}", influence=influence)

    def _remove(self, name: str) -> None:
        self._edit(f"remove influence within {name}", influence=self._influence.but(surveyed="ask").without({name}))

    def _answer(self, surveyed: float | str) -> None:
        self._edit("say how much of each group was surveyed", influence=self._influence.but(surveyed=surveyed))


class ControlCard(_Remedy):
    def __init__(self, bench: Bench) -> None:
        about = (
            "Better options cost more, in ways that the data does not show. A plain logit then finds that people "
            "hardly mind the price. An instrument corrects that."
        )
        tooltip = "A regression's residual stands in for the unseen quality that goes with an attribute."
        super().__init__(bench, "Control function", tooltip, about)
        self.attribute = Choice(self._set_attribute)
        self.instruments = Chips("Add instrument", self._pick_instrument, self._remove)
        self.resamples = Choice(lambda number: self._change("change the number of resamples", resamples=number))
        self.boxes: dict[str, QCheckBox] = {}
        self._alternatives, self._flow = QWidget(), Flow(10)
        self._alternatives.setLayout(self._flow)
        self._alternatives.setContentsMargins(0, 4, 0, 0)
        self.fields.add(
            "Attribute", self.attribute, "The endogenous one: it goes with something that is not in the data."
        )
        meaning = "What moves the attribute and has no other part in the choice, such as a tax."
        self.fields.add("Instruments", self.instruments, meaning)
        self.fields.add("Correct for", self._alternatives, "The alternatives for which the attribute is endogenous.")
        self.fields.add("Resamples", self.resamples, "How often both stages are fitted again, to give the errors.")

    @property
    def _control(self) -> Control:
        return self.bench.model.control or Control()

    def load(self) -> None:
        model, control = self.bench.model, self._control
        taken = bool(model.influence) and not model.control
        read = mentioned(*model.utilities.values())
        words = self.bench.words
        known = dict.fromkeys([*words.setup.attribute_names, *words.scope.known()])
        offered = (*(name for name in known if name in read), *filter(None, [control.attribute]))
        self.attribute.offer({"": "None"} | self._labelled(offered), control.attribute)
        self.attribute.setEnabled(not taken)
        self.instruments.show_items(self._labelled(control.instruments))
        numbers = sorted({*_RESAMPLES, control.resamples})
        self.resamples.offer({number: f"{number:,}" for number in numbers}, control.resamples)
        self._show_alternatives()
        for field in (self.instruments, self.resamples, self._alternatives):
            self.fields.setRowVisible(
                field, bool(model.control) and (field is not self._alternatives or len(self.boxes) > 1)
            )
        self.notice.text.setText(self._next_step(taken))

    def _next_step(self, taken: bool) -> str:
        control = self._control
        attribute, instruments = self.bench.words.setup.label(control.attribute), self._labelled(control.instruments)
        if taken:
            return "This model has social influence. For a control function, remove that or add another model."
        if not control.attribute:
            return "To begin, pick the attribute that you suspect, which is usually the price."
        if not instruments:
            return f"Now add an instrument: something that moves {attribute} but is nothing to people otherwise."
        return (
            f"{attribute} is first explained by {listing([*instruments.values()])} and the utility's other terms. "
            "What is left over enters utility, and stands in for the unseen quality."
        )

    def _show_alternatives(self) -> None:
        model, control, everyone = self.bench.model, self._control, self.bench.words.alternatives
        readers = [name for name in everyone if control.attribute in mentioned(model.utility(name) or "0")]
        readers = readers if len(readers) <= _MOST_LISTED else []
        if list(self.boxes) != readers:
            clear(self._flow)
            self.boxes = {name: tick(name) for name in readers}
            for box in self.boxes.values():
                box.clicked.connect(self._tick)
                self._flow.addWidget(box)
        for name, box in self.boxes.items():
            box.setChecked(name in (control.alternatives or readers))

    def _tick(self) -> None:
        ticked = tuple(name for name, box in self.boxes.items() if box.isChecked())
        if ticked:
            self._change("change what is corrected", alternatives=ticked * (len(ticked) < len(self.boxes)))
        else:
            self._show_alternatives()  # the last one stays

    def _change(self, what: str, **changes: object) -> None:
        self._edit(what, control=self._control.but(**changes))

    def _set_attribute(self, name: str) -> None:
        if not name:
            self._edit("remove the control function", control=None)
        elif name != self._control.attribute:
            others = tuple(each for each in self._control.instruments if each != name)
            self._change(f"treat {name} as endogenous", attribute=name, instruments=others, alternatives=())

    def _pick_instrument(self) -> None:
        control, model = self._control, self.bench.model
        hint = "Pick something that moves the attribute, and that people do not otherwise care about."
        used = (control.attribute, *control.instruments, *mentioned(*model.utilities.values()))
        self._pick("Add instrument", hint, used, self._add, attributes=True)

    def _add(self, name: str) -> None:
        self._change(f"add the instrument {name}", instruments=(*self._control.instruments, name))

    def _remove(self, name: str) -> None:
        self._edit(f"remove the instrument {name}", control=self._control.without({name}))
