"""What the pages of the tab have in common."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

from PySide6.QtWidgets import QWidget

from core.results import Problem, Progress
from core.spec.families import Family
from core.study.study import Study
from gui.tabs.specification.bench import Bench


class SubPage(QWidget):
    title = ""
    icon = ""
    purpose = ""  # a line on what it is good for
    serves: Literal["any", "utilities", "estimated", "logit", "learned"] = "utilities"  # which families

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench = bench

    @classmethod
    def applies_to(cls, family: Family) -> bool:
        """Otherwise it is hidden. A logit's page stays in view for a probit, to say why it is of no use."""
        shown = {"any": True, "utilities": family.uses_utilities, "learned": family.learned}
        return shown.get(cls.serves, not family.learned)

    def load(self) -> None:
        """Redraw from the bench."""
        raise NotImplementedError


class Lookup:
    """What a page must work out from the selected model and the data, again whenever either has changed."""

    def __init__(
        self,
        bench: Bench,
        work: Callable[[Study, str, Progress], object],
        done: Callable[[Any], None],
        failed: Callable[[Sequence[Problem]], None] = lambda problems: None,  # the doctor reports them
    ) -> None:
        self._bench, self._work, self._done, self._failed = bench, work, done, failed
        self._subject: tuple[object, ...] = ()

    def renew(self) -> bool:
        """Whether it had to start afresh."""
        study, name = self._bench.document.study, self._bench.document.selected
        subject = study.survey, study.spec(name)
        if subject == self._subject:
            return False
        key, work = f"specification: {self._work.__qualname__}", partial(self._work, study, name)
        self._bench.jobs.start(key, work, self._take, failed=self._failed, cancelled=self._forget)
        self._subject = subject  # only now, since cancelling the job before it forgets
        return True

    def _take(self, found: object) -> None:
        if self._bench.is_ready:
            self._done(found)
        else:
            self._forget()

    def _forget(self) -> None:
        self._subject = ()
