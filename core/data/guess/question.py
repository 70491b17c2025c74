"""Something that only the user can settle, with the evidence and the answers on offer."""

from collections.abc import Callable
from dataclasses import dataclass, field

from core.spec import Setup

Picks = tuple[int, ...]  # for each field, the position of its option; for a tick, 0 or 1


@dataclass(frozen=True)
class Field:
    """A menu, of which no two in a question may show the same option. Without options, a tick."""

    label: str
    suggested: int
    evidence: str = ""
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    label: str
    tip: str
    apply: Callable[[Setup, Picks], Setup] = field(compare=False)  # it may read whole columns


@dataclass(frozen=True)
class Question:
    text: str
    evidence: str
    answers: tuple[Answer, ...]  # the suggested one first
    fields: tuple[Field, ...] = ()

    def answered(self, setup: Setup, answer: int = 0, picks: Picks | None = None) -> Setup:
        suggested = tuple(each.suggested for each in self.fields)
        return self.answers[answer].apply(setup, suggested if picks is None else picks)
