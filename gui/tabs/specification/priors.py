"""The priors of a Bayesian fit: how wide the defaults are, and one of the user's own for any parameter."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedLayout, QTreeWidgetItem, QWidget

from core.models.utility.variational.preparation import prepared
from core.models.utility.variational.priors import Prior, is_logged, setting_of
from core.results import InputError, Problem, Progress
from core.results.numbers import significant
from core.spec import Model
from core.spec.terms import wording
from core.spec.terms.parameters import with_settings
from core.study.study import Study
from gui import compiler, theme
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.fields import Entry, Fields, Outline, SidePanel, number, section
from gui.tabs.specification.page import Lookup, SubPage
from gui.views.inputs import Choice
from gui.views.widgets import GAP, Card, EmptyState, button, label, row, tip

_SCALES = {1.0: "Narrow", 2.5: "Weakly informative", 5.0: "Wide", 10.0: "Very wide"}
_SCALE = (
    "The standard deviation of every default prior, on a scale where 1 means that a typical difference in a term "
    "changes utility by 1."
)
_MEAN = "The value that you would expect before seeing this data, in the parameter's own units."
_SD = "How unsure you are of that value: the larger, the less the prior counts."
_HEADINGS = {
    "Parameter": "",
    "Term": "What the parameter weighs.",
    "Mean": _MEAN,
    "S.d.": _SD,
    "Likely range": "The prior gives this range a probability of 95%.",
}


@dataclass(frozen=True)
class _Row:
    prior: Prior
    likely: tuple[float, float]
    origin: str
    is_spread: bool
    owner: str  # the declared parameter that holds its settings
    prefix: str  # of their keys


def _rows(study: Study, name: str, progress: Progress) -> dict[str, _Row]:
    model = study.models[name]
    compiler.wait_for(model, progress)
    ready = prepared(study.spec(name), study.choices(), progress.quiet())
    priors = ready.priors
    return {
        key: _Row(priors[key], priors[key].likely(), each.origin, each.role == "spread", *setting_of(model, key, each))
        for key, each in ready.structure.unknowns.items()
        if each.role != "correlation"  # these share their spread's
    }


class PriorsPanel(SubPage):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._rows: dict[str, _Row] = {}
        self.items: dict[str, QTreeWidgetItem] = {}
        self._lookup = Lookup(bench, _rows, self._show, self._refuse)
        self.list = Outline("Priors", list(_HEADINGS))
        for at, meaning in enumerate(_HEADINGS.values()):
            self.list.headerItem().setToolTip(at, tip(meaning))
        self.list.keep_narrow(2, 3, 4)
        self.list.currentItemChanged.connect(self._show_current)
        card = Card("Priors", "What is believed about each parameter before the data is seen, as a bell curve.")
        self.scale = Choice(self._set_scale)
        self.scale.setAccessibleName("Width of the default priors")
        self.scale.setToolTip(tip(_SCALE))
        self.scale.setMinimumWidth(220)
        card.header.addLayout(row(label("Defaults are", "muted", tooltip=_SCALE), self.scale))
        card.body.addWidget(self.list)

        self.entries = {key: Entry(partial(self._enter, key)) for key in ("mean", "sd")}
        fields = Fields()
        fields.add("Prior mean", self.entries["mean"], _MEAN)
        fields.add("Prior s.d.", self.entries["sd"], _SD)
        self._note = label("", "caption", wrap=True)
        self.reset = button("Use the default", self._reset, icon="mdi6.restore")
        advice = "The defaults only rule out absurd values, whatever the units. Give your own if an earlier study "
        advice += "says what to expect: its estimate as the mean, and about twice its standard error as the s.d."
        self._panel = SidePanel()
        hint = [section("When to change it"), label(advice, "caption", wrap=True)]
        self._panel.fill([fields, self._note, row(self.reset, None), *hint])

        self.waiting = EmptyState("mdi6.chart-bell-curve", "Working out the priors…")
        self._work = QWidget()
        self._work.setLayout(row(card, self._panel, spacing=GAP))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.waiting)
        self._stack.addWidget(self._work)

    def load(self) -> None:
        scale = self.bench.model.options.prior_scale
        self.scale.offer({at: f"{_SCALES.get(at, 'Your own')} ({at:g})" for at in sorted({*_SCALES, scale})}, scale)
        self._show_current()
        self._lookup.renew()

    def _refuse(self, problems: Sequence[Problem]) -> None:
        self.waiting.say("The priors can't be set yet", "Solve the problems below first.")
        self._stack.setCurrentWidget(self.waiting)

    def _show(self, rows: dict[str, _Row]) -> None:
        grid, current = self.bench.grid, self.list.current()
        terms = wording.titles_by_parameter(grid)
        with QSignalBlocker(self.list):
            if list(rows) != list(self._rows):
                self.list.clear()
                self.items = {name: QTreeWidgetItem(self.list, [name]) for name in rows}
                self.list.setCurrentItem(self.items.get(current) or next(iter(self.items.values())))
            for name, each in rows.items():
                item, prior = self.items[name], each.prior
                term = terms.get(each.origin, each.origin * each.is_spread)
                term = "Spread of " * each.is_spread + term + " (log scale)" * is_logged(grid.model, each.origin)
                likely = " to ".join(map(significant, each.likely))
                for column, text in enumerate((term, significant(prior.mean), significant(prior.sd), likely), 1):
                    item.setText(column, text)
                    item.setToolTip(column, tip(text))
                item.setIcon(0, theme.icon("mdi6.minus") if prior.is_default else theme.icon("mdi6.pencil", "accent"))
        self._rows = rows
        self._show_current()
        self._stack.setCurrentWidget(self._work)

    def _show_current(self) -> None:
        parameters, each = self.bench.model.parameters, self._rows.get(self.list.current())
        if not each:
            return
        self._panel.title.setText(self.list.current())
        given = {key: getattr(parameters.get(each.owner), each.prefix + key, None) for key in self.entries}
        for key, entry in self.entries.items():
            if not entry.isModified():  # the user may be typing as a job ends
                entry.show_number(given[key])
            entry.setPlaceholderText("Default" + f", {significant(getattr(each.prior, key))}" * (given[key] is None))
        self.reset.setEnabled(any(value is not None for value in given.values()))
        notes = [f"The prior is kept {each.prior.range_text}."] * bool(each.prior.range_text)
        notes += ["These values are of the coefficient's logarithm."] * is_logged(self.bench.model, each.origin)
        self._note.setText(" ".join(notes))
        self._note.setVisible(bool(notes))

    def _set_scale(self, scale: float) -> None:
        self.bench.edit("change the default priors", lambda: self.bench.model.with_options(prior_scale=scale))

    def _enter(self, key: str, text: str) -> None:
        self._edit(lambda: {key: _checked(key, number(text))})

    def _reset(self) -> None:
        self._edit(lambda: dict.fromkeys(self.entries))

    def _edit(self, values: Callable[[], Mapping[str, float | None]]) -> None:
        each = self._rows[self.list.current()]

        def changed() -> Model:
            return with_settings(self.bench.model, each.owner, **{each.prefix + k: v for k, v in values().items()})

        self.bench.edit(f"change the prior of {self.list.current()}", changed)


def _checked(key: str, value: float | None) -> float | None:
    if value is not None and abs(value) > 1e12:
        raise InputError.of(f"{value:g} is too large for a prior.", "Rescale the column, or leave the field blank.")
    if value is not None and key == "sd" and value < 1e-12:
        raise InputError.of("A prior's standard deviation must be above 0.", "To hold the parameter still, fix it.")
    return value
