"""The tables of a route study: the model file's [network]."""

from collections.abc import Callable

from core.spec.base import Frozen


class Network(Frozen):
    @property
    def files(self) -> tuple[str, ...]:
        """All but the paths, which are the study's survey."""
        return ()

    def with_paths(self, convert: Callable[[str], str]) -> "Network":
        return self
