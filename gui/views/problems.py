"""Problems in plain words, each with its one-click repairs."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QWidget

from core.results import Problem
from core.results.words import count
from gui.views.flow import Flow
from gui.views.widgets import Notice, button, clear, column, label, show_if

_MOST_SHOWN = 25
_MOST_BESIDE = 60  # characters on the buttons; more go underneath


class ProblemList(QWidget):
    """Errors come before advice. It hides itself while there is nothing to say."""

    repair_chosen = Signal(object)

    def __init__(self, low: bool = False) -> None:
        """A `low` list is wide, and puts repairs beside their problem."""
        super().__init__()
        self._low = low
        self.problems: tuple[Problem, ...] = ()
        self._column = column(self, spacing=6)
        self.hide()

    def show_problems(self, problems: Iterable[Problem]) -> None:
        ordered = tuple(sorted(problems, key=lambda problem: problem.severity != "error"))
        if ordered != self.problems:
            self.problems = ordered
            clear(self._column)
            self._add(ordered)
        show_if(self, bool(ordered))

    def _add(self, problems: tuple[Problem, ...]) -> None:
        for problem in problems[:_MOST_SHOWN]:
            self._column.addWidget(self._notice(problem))
        if rest := problems[_MOST_SHOWN:]:

            def show_rest() -> None:
                more.hide()
                self._add(rest)

            more = button(f"Show more ({count(len(rest), 'problem')})", show_rest, role="flat")
            self._column.addWidget(more, alignment=Qt.AlignmentFlag.AlignLeft)

    def _notice(self, problem: Problem) -> Notice:
        notice = Notice(problem.cause, problem.severity)
        notice.side.setAlignment(notice.glyph, Qt.AlignmentFlag.AlignTop)
        notice.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if problem.remedy:
            notice.body.addWidget(label(problem.remedy, "muted", wrap=True))
        beside = self._low and sum(len(repair.label) + 5 for repair in problem.repairs) <= _MOST_BESIDE
        repairs: QLayout = notice.side
        if problem.repairs and not beside:
            notice.body.addSpacing(2)
            notice.body.addLayout(repairs := Flow())
        for repair in problem.repairs:
            chosen = partial(self.repair_chosen.emit, repair)
            repairs.addWidget(button(repair.label, chosen, icon="mdi6.auto-fix", tooltip=repair.label))
        return notice
