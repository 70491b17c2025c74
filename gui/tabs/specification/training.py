"""How a learned model is trained. None of it needs touching, so most is folded away."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import ValidationError
from PySide6.QtWidgets import QCheckBox, QWidget

from core.results import InputError
from core.spec import Learning, Model
from core.spec.terms.family import as_trained_by_default, plain
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.fields import Entry, Fields, Fold, number
from gui.views.inputs import Choice
from gui.views.widgets import Card, Notice, button, label, row

_SWITCHES = ("early_stopping", "monotone")
_TRANSFORMS = {"standard": "Standardised", "log": "Logarithms", "quantile": "Ranks"}
_SEED = "Another number gives another model; the same number always gives the same."


class TrainingCard(Card):
    def __init__(self, bench: Bench) -> None:
        super().__init__("Training")
        self._bench = bench
        self.extras = Notice("This family can't take the model's nests, taste variation or classes.", "error")
        self.strip = button("Remove them", lambda: bench.edit("simplify the model", lambda: plain(bench.grid)))
        self.extras.body.addLayout(row(self.strip, None))
        self._about = label("", "muted", wrap=True)
        self.preset = Choice(lambda preset: self._edit("preset", lambda: as_trained_by_default(bench.model, preset)))
        self.seed = Entry(lambda text: self._edit("seed", lambda: bench.model.with_options(seed=number(text) or 0)))
        self._main = Fields()
        self._main.add("Preset", self.preset, "A ready-made set of settings; picking one clears your own.")
        self._main.add("Seed", self.seed, _SEED)

        inner = QWidget()
        self._form, self.fields = Fields(inner), dict[str, Any]()
        for name, about in Learning.model_fields.items():
            if about.title and about.description:
                self.fields[name] = self._field(name)
                self._form.add(about.title, self.fields[name], about.description)
        self.reset = button("Back to the defaults", self._reset, icon="mdi6.restore", role="flat")
        self.more = Fold("Settings", inner, "The size of the model and how it is trained.")
        self.more.heading.addWidget(self.reset)
        self.body.addWidget(self.extras)
        self.body.addWidget(self._about)
        self.body.addLayout(self._main)
        self.body.addWidget(self.more)
        self.body.addStretch(1)

    def load(self) -> None:
        model = self._bench.model
        family, settings, own = model.family, model.settings, dict(model.learning)
        self.extras.setVisible(family.uses_utilities and bool(model.nests or model.random or model.classes))
        kept = " Your utility formulas are kept for when you change back." * bool(model.utilities)
        reads = " It starts from the utilities under Terms." if family.uses_utilities else kept
        self._about.setText(f"There is nothing to tune: press Estimate.{reads}")
        presets = dict[str | None, str | tuple[str, str]]({None: "Recommended"})
        presets |= {name: (each.title, each.title) for name, each in family.presets.items()}
        self.preset.offer(presets, model.learning.preset if model.learning.preset in presets else None)
        self._main.setRowVisible(self.preset, bool(family.presets))
        self.seed.show_text(str(model.options.seed))
        for name, field in self.fields.items():
            self._form.setRowVisible(field, name in family.settings)
            value = getattr(settings, name)
            if isinstance(field, QCheckBox):
                field.setChecked(value)
            elif isinstance(field, Choice):
                field.offer(_TRANSFORMS, value)
            else:
                field.setPlaceholderText(f"{getattr(family.settled(model.learning.preset, {}), name):g}")
                field.show_number(own[name])
        self.reset.setVisible(any(own[name] is not None for name in family.settings))

    def _field(self, name: str) -> QWidget:
        if name in _SWITCHES:
            box = QCheckBox()
            box.setMinimumHeight(28)
            box.clicked.connect(lambda on: self._set(name, on))
            return box
        return Choice(partial(self._set, name)) if name == "transform" else Entry(partial(self._set, name))

    def _set(self, name: str, value: object) -> None:
        def change() -> Model:
            typed = isinstance(self.fields[name], Entry)
            return self._bench.model.with_learning(**{name: number(str(value)) if typed else value})

        self._edit(str(Learning.model_fields[name].title).lower(), change)

    def _reset(self) -> None:
        self._edit("settings", lambda: as_trained_by_default(self._bench.model, self._bench.model.learning.preset))

    def _edit(self, what: str, change: Callable[[], Model]) -> None:
        def checked() -> Model:
            try:
                return change()
            except ValidationError as error:
                reason = error.errors()[0]["msg"].replace("Input", "It")
                raise InputError.of(f"That can't be used for {what}.", f"{reason}.") from error

        self._bench.edit(f"change the {what}", checked)
