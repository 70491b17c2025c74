"""One parameter's name, fixed value, bounds and start."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from core.spec.terms.names import offshoots
from core.spec.terms.parameters import ON_LOG_SCALE, limited, limits_of, renamed
from gui.tabs.specification.bench import Bench
from gui.tabs.specification.fields import Entry, Fields, number
from gui.views.inputs import Choice
from gui.views.widgets import label, row

_LIMITS = {  # how each is undone, and what a blank means
    "fixed": ("the fixed value", "Estimated"),
    "lower": ("the lower bound", "None"),
    "upper": ("the upper bound", "None"),
    "start": ("the start", "Automatic"),
}


class ParameterEditor(QWidget):
    def __init__(self, bench: Bench, renames: bool = True) -> None:
        super().__init__()
        self._renames = renames
        self._bench = bench
        self._origins: dict[str, str] = {}  # each name on offer, and the one that it is made from
        self._name = ""
        self.which = Choice(self._select)
        self.name = Entry(self._rename)
        self.limits = {key: Entry(partial(self._limit, key), blank) for key, (_, blank) in _LIMITS.items()}
        self._logarithm = label("These values are of the coefficient's logarithm.", "caption", wrap=True)
        self._fields = fields = Fields(self)
        fields.add("Parameter", self.which, "The parameter that the settings below belong to.")
        fields.add("Name", self.name, "What the parameter is called in formulas and results.")
        fields.add("Fixed at", self.limits["fixed"], "Holds the parameter at this value, unestimated.")
        bounds = row(self.limits["lower"], label("to", "muted"), self.limits["upper"])
        fields.add("Bounds", bounds, "The lowest and the highest value that the estimate may take.")
        fields.add("Start", self.limits["start"], "The value from which the search for the estimate begins.")
        fields.addRow(self._logarithm)
        self.limits["lower"].setAccessibleName("Lower bound")
        self.limits["upper"].setAccessibleName("Upper bound")

    def show_parameters(self, names: Sequence[str]) -> None:
        """Each comes with those that a fit makes from it, such as its spread."""
        model = self._bench.model
        made = {name: offshoots(model, name) for name in names if name in model.parameters}
        self._origins = {each: name for name in names for each in (name, *made.get(name, ()))}
        self.setVisible(bool(names))
        if names:
            self._select(self._name if self._name in self._origins else names[0])

    def _select(self, name: str) -> None:
        self._name, model = name, self._bench.model
        settings, origin = limits_of(model, name), limits_of(model, self._origins[name])
        self.which.offer({each: each for each in self._origins}, name)
        self._fields.setRowVisible(self.which, len(self._origins) > 1)
        self._fields.setRowVisible(self.name, self._renames and name == self._origins[name])
        self._fields.setRowVisible(self._logarithm, origin.distribution in ON_LOG_SCALE)
        self.name.show_text(name)
        is_lambda = any(nest.lambda_ == self._origins[name] for nest in model.nests.values())
        for key, usual in (("lower", "0.01"), ("upper", "1")):
            self.limits[key].setPlaceholderText(usual if is_lambda else "None")
        for key, entry in self.limits.items():
            entry.show_number(getattr(settings, key))
            entry.setEnabled(key == "fixed" or settings.fixed is None)

    def _rename(self, new_name: str) -> None:
        bench, name = self._bench, self._name
        if new_name.strip() not in bench.model.parameters:
            self._name = new_name.strip()
        bench.edit(f"rename {name}", lambda: renamed(bench.model, bench.words, name, new_name))

    def _limit(self, key: str, text: str) -> None:
        bench, name = self._bench, self._name
        bench.edit(f"set {_LIMITS[key][0]} of {name}", lambda: limited(bench.model, name, **{key: number(text)}))
