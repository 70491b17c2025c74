"""What every analysis returns."""

from dataclasses import dataclass

from core.results.chart import Chart
from core.results.problem import Problem
from core.results.table import Table


@dataclass(frozen=True)
class Finding:
    title: str
    summary: str  # the result in plain language; paragraphs are separated by a line break
    parts: tuple[Table | Chart, ...] = ()  # in reading order
    method: str = ""  # how it was computed: rows, sample sizes, seed
    problems: tuple[Problem, ...] = ()
    seconds: float = 0.0
    attached: tuple[str, ...] = ()  # JSON that a view acts on, such as the models that advice would make; never shown

    @property
    def tables(self) -> dict[str, Table]:
        return {part.name: part for part in self.parts if isinstance(part, Table)}

    @property
    def charts(self) -> list[Chart]:
        return [part for part in self.parts if isinstance(part, Chart)]
