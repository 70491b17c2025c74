"""Runs fits on workers, and remembers how each model's last attempt went."""

from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from core.analyses import ESTIMATION
from core.results import Cancelled, Problem, Progress, Step
from core.study.fitting import estimate
from core.study.study import Result, Study
from gui import compiler
from gui.document import Document
from gui.jobs import Jobs


@dataclass(eq=False)
class Attempt:
    key: str  # of its job
    study: Study
    name: str  # of the model when it started
    step: Step = field(default=Step("Checking the data and the model"))
    values: list[float] = field(default_factory=list)  # the log-likelihood at each step
    problems: tuple[Problem, ...] = ()  # why it was refused; none while it runs

    def is_of(self, study: Study, name: str) -> bool:
        return study.survey is self.study.survey and study.spec(name) == self.study.spec(self.name)


class Fits(QObject):
    changed = Signal()
    stepped = Signal()

    def __init__(self, parent: QObject, document: Document, jobs: Jobs) -> None:
        super().__init__(parent)
        self._document, self._jobs = document, jobs
        self._attempts: dict[object, Attempt] = {}  # by the model's identity
        document.opened.connect(self._forget)

    @property
    def attempt(self) -> Attempt | None:
        """The selected model's running fit, or a refusal that still applies."""
        document = self._document
        attempt = self._attempts.get(document.identity)
        if attempt and attempt.problems and not attempt.is_of(document.study, document.selected):
            return None
        return attempt

    def start(self) -> None:
        study, name, identity = self._document.study, self._document.selected, self._document.identity
        if (running := self.attempt) and not running.problems and running.is_of(study, name):
            return
        self.cancel()
        attempt = self._attempts[identity] = Attempt(f"estimate {id(identity)}", study, name)

        def stepped(step: Step) -> None:
            attempt.step = step
            if step.value is not None:
                attempt.values.append(step.value)
            self.stepped.emit()

        def done(result: Result) -> None:
            del self._attempts[identity]
            self._document.keep_result(identity, result)

        def failed(problems: tuple[Problem, ...]) -> None:
            attempt.problems = problems
            self.changed.emit()

        def cancelled() -> None:
            del self._attempts[identity]
            self.changed.emit()

        self._jobs.start(
            attempt.key,
            lambda progress: _fit(study, name, progress),
            done,
            title=f"Estimating {name}",
            failed=failed,
            stepped=stepped,
            cancelled=cancelled,
        )
        self.changed.emit()

    def cancel(self) -> None:
        if attempt := self.attempt:
            self._jobs.cancel(attempt.key)

    def dismiss(self) -> None:
        """Forget the selected model's refusal."""
        del self._attempts[self._document.identity]
        self.changed.emit()

    def _forget(self) -> None:
        for attempt in list(self._attempts.values()):
            self._jobs.cancel(attempt.key)
        self._attempts.clear()


def _fit(study: Study, name: str, progress: Progress) -> Result:
    compiler.wait_for(study.models[name], progress)
    fitted = study.with_result(name, estimate(study, name, progress))
    progress.report("Summing up")
    main = ESTIMATION[0]
    try:
        return fitted.with_finding(name, main.key(), main.run(fitted, name, None, progress)).results[name]
    except Cancelled:
        raise
    except Exception:  # the fit is not lost to it: the tab asks for the finding again, and reports the fault
        return fitted.results[name]
