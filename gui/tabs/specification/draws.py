"""How a simulated likelihood is drawn."""

from PySide6.QtWidgets import QWidget

from gui.tabs.specification.bench import Bench
from gui.tabs.specification.fields import Fields
from gui.views.inputs import Choice

_NUMBERS = (100, 250, 500, 1000, 2000, 5000, 10_000)


class DrawFields(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.number = Choice(lambda draws: self._set("number", draws=draws))
        self.kind = Choice(lambda kind: self._set("kind", draw_kind=kind))
        fields = Fields(self)
        fields.add("Draws", self.number, "How many random tries are averaged: more is steadier and slower.")
        fields.add(
            "Kind", self.kind, "The sequence that spreads the draws evenly; both give the same answer in the end."
        )

    def load(self) -> None:
        options = self._bench.model.options
        numbers = sorted({*_NUMBERS, options.draws or _NUMBERS[0]})
        self.number.offer({None: "As many as it takes", **{each: f"{each:,}" for each in numbers}}, options.draws)
        self.kind.offer({"sobol": "Scrambled Sobol", "halton": "Halton"}, options.draw_kind)

    def _set(self, what: str, **changes: object) -> None:
        self._bench.edit(f"change the {what} of draws", lambda: self._bench.model.with_options(**changes))
