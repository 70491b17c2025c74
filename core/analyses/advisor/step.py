"""A model on the advisor's way, and the rules that the next one must keep."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from core.analyses.advisor.candidates import Candidate
from core.analyses.advisor.edits import Edit, Editor
from core.analyses.advisor.monotone import Spot, Watch
from core.analyses.advisor.scores import Features, Tester
from core.analyses.advisor.stage import Stage
from core.analyses.advisor.variables import Variable
from core.results import Progress

_CLEAR = 2.0  # standard errors


@dataclass(frozen=True, eq=False)
class Step:
    stage: Stage
    features: Features
    watch: Watch
    start: "Step | None" = None  # the user's own model, unless this is it
    # What led here. A coefficient that varies between people has no candidate.
    candidate: Candidate | None = None
    edit: Edit | None = None
    p: float = 0.0

    @cached_property
    def tester(self) -> Tester:
        return Tester(self.stage, self.features)

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.stage.model, self.features.cells)

    @cached_property
    def rises(self) -> dict[Spot, bool]:
        return self.watch.rises(self.stage)

    @property
    def added(self) -> int:
        """Parameters, since the start."""
        return self.stage.size - (self.start or self).stage.size

    def release(self) -> None:
        """Frees the tester, which is as large as the data."""
        vars(self).pop("tester", None)

    def lacking(self, candidate: Candidate) -> list[Candidate]:
        return [each for each in candidate.main_effects if not self.editor.has(each)]

    def ways(self, candidate: Candidate) -> Iterator[Edit]:
        mains = self.lacking(candidate)
        return self.editor.ways(candidate, self.tester.lacking(mains) if mains else [])

    def onward(self, candidate: Candidate, p: float, most: int, progress: Progress) -> Iterator["Step"]:
        """Each way of adding it that a modeller would sign, with at most so many parameters added in all."""
        for edit in self.ways(candidate):
            if self.added + len(edit.model.parameters) - len(self.stage.model.parameters) <= most:
                stage = self.stage.then(edit.model, progress)
                after = replace(self, stage=stage, start=self.start or self, candidate=candidate, edit=edit, p=p)
                if _is_sound(self.stage, stage, edit) and self.allows(after) and not self._is_odd(after):
                    yield after

    def _is_odd(self, after: "Step") -> bool:
        """A step must not take back what an attribute gives. A log is for a harm that fades, not one that grows."""
        assert after.candidate and after.edit
        first, *others = after.candidate.factors or [None]
        if not first or others or first.variable.is_trait:
            return False
        excess = after.stage.known[after.edit.parameter] - (after.edit.neutral or 0)
        if first.form == "over":
            return excess < 0 and self.editor.reads(first, after.candidate.keys) and not self.deters(first.variable)
        return first.form == "log" and excess > 0 and after.deters(first.variable)

    def deters(self, variable: Variable) -> bool:
        spots = [rises for spot, rises in self.rises.items() if spot.column in variable.columns and not spot.past]
        return variable.falls or not all(spots)

    def allows(self, after: "Step") -> bool:
        return not self.breaches(after)

    def breaches(self, after: "Step") -> set[str]:
        """The columns that have come to attract. One that the user's own model has so is left alone, or put right."""
        touched = after.candidate.columns if after.candidate else frozenset()
        before = self.rises | (self.start or self).rises
        return self.watch.broken(before, after.rises) | (self.watch.wrong(after.rises) & touched)


def _is_sound(before: Stage, after: Stage, edit: Edit) -> bool:
    """A coefficient that runs away, or that its main effects make needless, has a small t."""
    if not after.converged or after.log_likelihood - before.log_likelihood < _CLEAR**2:
        return False
    name = edit.parameter
    if name not in after.known:  # the λ of a nest whose members are never on offer together
        return False
    return edit.neutral is None or abs(after.known[name] - edit.neutral) > _CLEAR * after.errors[name]
