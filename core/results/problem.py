"""Something wrong or doubtful in the user's input, in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Repair:
    """A one-click fix: `action` names a function in `core.spec.repairs`, which takes `arguments`."""

    label: str
    action: str
    arguments: dict[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Problem:
    cause: str
    remedy: str = ""
    severity: Literal["error", "advice"] = "error"
    repairs: tuple[Repair, ...] = ()

    @property
    def message(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class InputError(Exception):
    """The input can't be used. It carries every problem found, not only the first."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(problem.message for problem in problems))
        self.problems = problems

    @classmethod
    def of(cls, cause: str, remedy: str = "") -> "InputError":
        return cls(Problem(cause, remedy))


class Problems(list[Problem]):
    """Gathers problems from several checks, so that the user sees them all at once."""

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.extend(error.problems)

    def stop_on_errors(self) -> None:
        if any(problem.severity == "error" for problem in self):
            raise InputError(*dict.fromkeys(self))
