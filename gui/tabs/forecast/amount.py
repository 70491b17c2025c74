"""The size of a change, as a slider and as a number."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QWidget

from gui.views.inputs import NumberBox, Slider
from gui.views.widgets import row

_STEPS = 100  # each way


class Number(NumberBox):
    """It shows no needless zeros."""

    def __init__(self, name: str, least: float = -1e12) -> None:
        super().__init__(name, decimals=6, width=150)
        self.setRange(least, 1e12)

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "f", 6).rstrip("0").removesuffix(self.locale().decimalPoint())


class AmountField(QWidget):
    """A scale is shown as the percentage by which it changes things."""

    edited = Signal(float)
    moved = Signal(float)  # while the slider is held

    def __init__(self) -> None:
        super().__init__()
        self._action, self._usual, self._unit = "scale", 1.0, ""
        self.slider, self.box = Slider(Qt.Orientation.Horizontal), Number("Amount")
        self.slider.setAccessibleName("Size of the change")
        self.setLayout(row(self.slider, self.box, spacing=12))
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(lambda: self.edited.emit(self.value))
        self.box.valueChanged.connect(lambda: self.edited.emit(self.value))

    @property
    def value(self) -> float:
        return round(1 + self.box.value() / 100, 10) if self._action == "scale" else self.box.value()

    @property
    def _step(self) -> float:
        """A round one, so that the slider reaches at least as far as the mean."""
        if self._action == "scale":
            return 1.0
        least = (abs(self._usual) or 1) / _STEPS
        power = 10.0 ** math.floor(math.log10(least))
        return next(each * power for each in (1, 2, 5, 10) if each * power >= least)

    def load(self, action: str, value: float) -> None:
        if not self.slider.isSliderDown():
            self._action = action
            with QSignalBlocker(self.box):
                self.box.setValue(100 * (value - 1) if action == "scale" else value)
            self._draw()

    def scale_to(self, usual: float, unit: str) -> None:
        if not self.slider.isSliderDown():
            self._usual, self._unit = usual, unit
            self._draw()

    def _draw(self) -> None:
        suffix = " %" if self._action == "scale" else f" {self._unit}".rstrip()
        low = 0 if self._action == "set" and self._usual >= 0 else -_STEPS
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            if (suffix, self._step) != (self.box.suffix(), self.box.singleStep()):  # either drops what is being typed
                self.box.setSuffix(suffix)
                self.box.setSingleStep(self._step)
            self.slider.setRange(low, low + 2 * _STEPS)
            self.slider.setValue(round(min(max(self.box.value() / self._step, low), low + 2 * _STEPS)))

    def _slide(self, position: int) -> None:
        with QSignalBlocker(self.box):
            self.box.setValue(position * self._step)
        (self.moved if self.slider.isSliderDown() else self.edited).emit(self.value)
