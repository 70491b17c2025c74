"""How a long job reports where it is, and learns that it should stop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from core.results.finding import Finding


class Cancelled(Exception):
    pass


@dataclass(frozen=True)
class Step:
    message: str
    fraction: float | None = None  # how much is done, where that is known
    value: float | None = None  # the next point of a live curve, such as the log-likelihood
    rough: Finding | None = None  # to look at while the work goes on


class Progress:
    def __init__(self, listener: Callable[[Step], None] | None = None, watched: bool = True) -> None:
        self.watched = watched and listener is not None  # whether anyone would see a rough finding
        self._listener = listener
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def report(self, message: str, fraction: float | None = None, value: float | None = None) -> None:
        self.check()
        if self._listener:
            self._listener(Step(message, fraction, value))

    def show(self, finding: Finding) -> None:
        """A rough finding. It is shown until a better one comes, and never kept or exported."""
        self.check()
        if self.watched and self._listener:
            self._listener(Step("Refining", rough=finding))

    def quiet(self) -> "Progress":
        """For an inner job: it stops with this one, but says nothing."""
        inner = Progress()
        inner._cancelled = self._cancelled
        return inner

    def part(self, title: str, number: int = 0, of: int = 0) -> "Progress":
        """For one of several inner jobs: its steps are reported under a title."""
        inner = self.quiet()
        inner._listener = lambda step: self.report(f"{step.message} ({title})", number / of if of else None)
        return inner
