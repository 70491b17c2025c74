"""What the Forecast tab holds: the model file's [forecast]."""

from collections.abc import Callable

from core.spec.base import Frozen


class Forecast(Frozen):
    @property
    def files(self) -> tuple[str, ...]:
        return ()

    def with_paths(self, convert: Callable[[str], str]) -> "Forecast":
        return self
