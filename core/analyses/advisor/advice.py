"""From a fitted logit to its proposals: chosen on the training people, and checked as models of everyone."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.analyses.advisor.candidates import Sweep
from core.analyses.advisor.cells import Cells
from core.analyses.advisor.giveaways import giveaways
from core.analyses.advisor.monotone import Watch
from core.analyses.advisor.reference import Reference, learned_reference, suggestions
from core.analyses.advisor.roles import Roles
from core.analyses.advisor.scores import Features
from core.analyses.advisor.search import Search
from core.analyses.advisor.stage import Stage
from core.analyses.advisor.step import Step
from core.analyses.advisor.tastes import varied
from core.analyses.advisor.variables import Variable, variables_of
from core.data import splits
from core.data.choices import ChoiceData
from core.formula import is_missing, names, numeric
from core.models.utility.diagnosis.cells import filling
from core.models.utility.fitted import UtilityModel
from core.models.utility.fitting import fit_utility_model
from core.results import InputError, Problem, Progress
from core.results.words import listing
from core.spec import Setup
from core.spec.terms import Grid, Vocabulary
from core.study.holdout import Split, scores

_MOST_CELLS = 600_000  # alternatives × situations that terms are chosen on
_MOST_REPAIRS = 6
_BLUNTER = 0.002  # cross-entropy that varying tastes may cost the training predictions, and still be ranked


@dataclass(frozen=True, eq=False)
class Advice:
    start: Step
    ranked: list[Step]  # each builds on the one before
    optional: list[Step]  # tastes that vary, but would not sharpen predictions
    held_out: ChoiceData
    learned: Reference | None
    candidates: int
    giveaways: list[Variable]
    is_leaking: bool  # the user's model reads one of them
    wrong: list[str]  # times and costs that attract in the user's model, and still do
    problems: tuple[Problem, ...]


def advise(
    model: UtilityModel,
    setup: Setup,
    data: ChoiceData,
    split: Split,
    most: int,
    bar: Collection[str],
    progress: Progress,
) -> Advice:
    """`setup` is today's, with its labels and roles."""
    progress.report("Fitting your model on the training people", 0)
    whole = as_it_stands(model, setup, data, progress)
    roles, grid = whole.watch.roles, whole.features.cells.grid
    divided, (mask,) = split.divide(data)
    training = _affordable(splits.part(divided, ~mask), split.seed)
    cells = Cells(grid, training)
    start = Step(
        Stage.fitted(whole.stage.structure.spec, training, whole.stage.known, progress), Features(cells), whole.watch
    )
    progress.report("Looking at the columns", 0.1)
    barred = frozenset().union(*(names(roles.meaning(name)) for name in bar))
    variables = variables_of(roles, whole.features.cells, barred - roles.read)
    telling = giveaways(variables, roles, cells, start.stage.probabilities)
    told = frozenset().union(*(each.columns for each in telling if len(each.columns) == 1))
    variables = [each for each in variables if each not in telling and each.columns.isdisjoint(told)]

    learned, held_out, problems = None, splits.part(divided, mask), list(_passed_over(roles, barred))
    is_leaking = any(each.columns <= roles.read for each in telling)  # through the logit's odds, which it would read
    try:
        if not is_leaking:
            training_step = progress.part("the learned model", 1, 5)
            learned = learned_reference(variables, cells, start.stage, held_out, split.seed, training_step)
    except InputError as error:
        problems.append(Problem(f"No learned model could be trained. {error.problems[0].cause}", "", "advice"))
    variables = [each for each in variables if each.columns.isdisjoint(barred)]
    logit = start.stage.probabilities
    suggested = suggestions(variables, start.features, logit, learned.training) if learned else []
    search = Search(Sweep(variables, grid, setup.data.traits), suggested, most, progress)
    audit = _Audit(start, whole, most, progress)
    audit.take(search.path(start))
    audit.confirm()
    optional = audit.vary(barred | told)
    wrong = whole.watch.wrong(whole.rises) & whole.watch.wrong(audit.wholes[-1].rises)
    found = learned, len(search.candidates), telling, is_leaking, sorted(wrong), tuple(problems)
    return Advice(start, audit.steps[1:], optional, held_out, *found)


def _passed_over(roles: Roles, barred: Collection[str]) -> Iterator[Problem]:
    """Traits with blanks: that nothing is found must not seem to clear them."""
    setup, blank = roles.setup, {}
    for name in setup.data.traits:
        meaning = roles.meaning(name)
        if names(meaning).isdisjoint(barred) and is_missing(values := roles.data.evaluator().value(meaning)).any():
            blank[name] = filling(setup, name, numeric(values))
    if blank:
        yield Problem(
            f"The advisor could not try {listing([setup.label(name) for name in blank])}, because of blanks.",
            "Fill them in, or leave those rows out in the Data tab, and ask again.",
            "advice",
            tuple(repair for repairs in blank.values() for repair in repairs)[:_MOST_REPAIRS],
        )


def as_it_stands(model: UtilityModel, setup: Setup, data: ChoiceData, progress: Progress) -> Step:
    """The fitted model on all the people. A lasso is the ordinary model of what it kept.

    A calibration's constants are left out, since its targets give them again after each fit.
    """
    spec = model.restated(model.spec, offsets={}).structure().spec.but(setup=setup)
    grid = Grid.read(spec.model, Vocabulary(setup, data.alternatives, data.columns))
    known = dict(zip(model.estimates.names, model.estimates.values.tolist(), strict=True))
    return Step(Stage.fitted(spec, data, known, progress), Features(Cells(grid, data)), Watch(Roles(grid, data)))


def _affordable(data: ChoiceData, seed: int) -> ChoiceData:
    share = _MOST_CELLS / data.available.size
    return data if share >= 1 else splits.part(data, splits.held_out(data, share, seed))


class _Audit:
    """What the user gets is fitted on everyone, so each model on the way must keep the rules there too."""

    def __init__(self, start: Step, whole: Step, most: int, progress: Progress) -> None:
        self.steps, self.wholes = [start], [whole]
        self._most, self._progress = most, progress

    def take(self, path: list[Step]) -> None:
        """Once one is struck out, those after it are added afresh, and then it has a second chance."""
        struck = []
        for number, (before, step) in enumerate(zip([self.steps[0], *path], path, strict=False)):
            self._progress.report("Checking the advice on everyone", 0.7 + 0.15 * number / len(path))
            if not (self.steps[-1] is before and self._first_of([step])) and not self._afresh(step):
                struck.append(step)
        for step in struck:
            self._afresh(step)

    def _afresh(self, step: Step) -> bool:
        assert step.candidate
        here = self.steps[-1]
        is_taken = self._first_of(here.onward(step.candidate, step.p, self._most, self._progress))
        here.release()
        return is_taken

    def confirm(self) -> None:
        """By the estimator itself, from a cold start, unless that would take a long simulation."""
        while self.steps[1:] and not self.steps[-1].stage.structure.is_panel and not self._is_estimable():
            del self.steps[-1], self.wholes[-1]

    def vary(self, barred: frozenset[str]) -> list[Step]:
        """Takes in the tastes that vary, and returns those that would blunt its predictions."""
        last, optional = self.steps[-1], list[Step]()
        for step in varied(last, barred, self._progress) if last.added < self._most else ():
            if optional or _loss(step) > _loss(last) + _BLUNTER or not self._first_of([step]):
                optional.append(step)
            if step.added >= self._most:
                break
        return optional

    def _first_of(self, options: Iterable[Step]) -> bool:
        last = self.wholes[-1]
        for step in options:
            stage = last.stage.then(step.stage.model, self._progress, step.stage.known)
            whole = replace(last, stage=stage, start=self.wholes[0], candidate=step.candidate)
            if stage.converged and last.allows(whole):
                self.steps.append(step)
                self.wholes.append(whole)
                return True
        return False

    def _is_estimable(self) -> bool:
        stage = self.wholes[-1].stage
        try:
            fitted = fit_utility_model(stage.structure.spec, stage.data, self._progress.quiet())
        except InputError:
            return False
        return fitted.fit.converged and bool(np.isclose(fitted.fit.log_likelihood, stage.log_likelihood, 0, 0.05))


def _loss(step: Step) -> float:
    return scores(step.stage.data, step.stage.probabilities).cross_entropy
