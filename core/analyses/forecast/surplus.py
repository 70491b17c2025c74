"""The change in consumer surplus: that in the logsum, over each person's own marginal utility of money."""

import numpy as np

from core.analyses import common
from core.analyses.forecast.money import Money
from core.analyses.forecast.ratios import Valuer
from core.analyses.forecast.slopes import Slopes, without_money
from core.data.choices import ChoiceData
from core.data.guess.words import kind_of
from core.formula import Array
from core.models.contract import FittedModel
from core.models.preferences import Preferences, has_preferences
from core.results import InputError, Progress
from core.spec import Setup
from core.study.scenarios.amounts import is_personal, note_of
from core.study.scenarios.changes import readers
from core.study.scenarios.future import Future
from core.study.scenarios.world import World

_REFERENCE = 256  # situations


def without_surplus(model: FittedModel) -> str:
    if model.spec.model.family.smooth and not has_preferences(model):
        return (
            "In this network a unit of money has no one worth, so a change in its logsum can't be turned into money. "
            "Use a logit, a probit, L-MNL or TasteNet for this."
        )
    return without_money(model)


def require_one_worth(world: World, money: Money, progress: Progress) -> None:
    """Raises InputError unless each person has one marginal utility of money, clearly above zero."""
    slopes = Slopes(world, money, [])
    preferences, refused = slopes.preferences, "There is no change in consumer surplus, since"
    assert preferences
    if not all(map(slopes.is_linear, range(len(money.costs)))):
        cause = f"{refused} utility is not linear in {money.label}: the worth of money depends on what is paid."
        raise InputError.of(cause, "Use a model in which cost is linear. The value of time is not affected.")
    valuer, everyone = Valuer(slopes, progress), np.ones(len(world.data), dtype=bool)
    for members in ([(number, j) for j in list(own)[:3]] for number, own in enumerate(slopes.handles)):
        ratio = next(valuer.ratios(members, everyone), None)
        if ratio and ratio.refusal:
            cause = f"{refused} {slopes.amounts[members[0][0]].label} can't measure it: {ratio.refusal}."
            raise InputError.of(cause, "Check the cost's data and its term, or choose another cost.")
        if slopes.nears_zero() or (ratio and ratio.indifferent):
            cause = f"{refused} for some people the effect of {money.label} is zero or has the wrong sign."
            remedy = "Their surplus has no bound. Give cost a fixed or a negative lognormal coefficient."
            raise InputError.of(cause, remedy)
    data, draws = slopes.people(np.arange(len(world.data)), 1024)
    known = preferences.known(data, preferences.estimates.values, draws)
    for segment in preferences.structure.segments:
        usual = slopes.usual(data, known, segment)
        for number, handles in enumerate(slopes.handles):
            members = [(number, j) for j in handles]
            felt = np.array([slopes.feels(data, member) for member in members])
            if not np.isclose(slopes.of(data, known, segment, members), usual, rtol=1e-6, atol=0)[felt].all():
                cause = f"{refused} money is worth more in one cost or alternative than in another."
                otherwise = ", or choose one cost to measure money" * bool(money.costs[1:])
                raise InputError.of(cause, f"Give {money.label} one coefficient in every utility{otherwise}.")


class Surplus:
    def __init__(self, future: Future, setup: Setup, chosen: str, progress: Progress) -> None:
        if future.scenario.file and not future.steps:
            raise InputError.of("Its file holds other people than today's, so nobody's gain can be told.")
        for step in (each for each in future.steps if each.change.is_of_attribute):
            name, world = step.change.attribute, step.after
            reading = {j for lever in world.levers(name, step.positions) for j in readers(world, lever)}
            kind = note_of(world, setup, name, world.data.alternatives[step.positions[0]]).kind or kind_of(name)
            if reading and is_personal(world, setup, name, sorted(reading), kind):
                cause = f"It changes {setup.label(name)}, which describes people, and logsums can't value that."
                raise InputError.of(cause)
        self.future, self._progress = future, progress
        self._worlds = future.before, future.after
        # The costs are taken from today's alternatives, which a scenario may withdraw.
        self._slopes = Slopes(future.before, Money.of(future.before, setup, chosen), [])
        self._preferences = [Preferences(each.model, each.data) for each in self._worlds]
        self.counted = ~(future.before.data.stranded | future.after.data.stranded)
        # Scaling `fare / 100` changes the price, and not what a unit of the fare is worth.
        gains = {lever.gain for each in self._slopes.money.costs for lever in each.via} & set(future.after.data.columns)
        changed = future.after.with_columns({name: future.before.data.columns[name] for name in gains})
        self._require_same_people(Slopes(changed.with_available(future.before.data.available), self._slopes.money, []))

    def _require_same_people(self, changed: Slopes) -> None:
        found = []
        for slopes in (self._slopes, changed):
            assert slopes.preferences
            data, draws = slopes.people(np.arange(len(self.counted)), 4096)
            known = slopes.preferences.known(data, slopes.preferences.estimates.values, draws)
            worth = [slopes.usual(data, known, segment) for segment in slopes.preferences.structure.segments]
            found.append((np.array(worth), slopes.preferences.class_shares(data, known)))
        (before, classes), (after, new_classes) = found
        both = np.isfinite(before + after)
        if not (np.allclose(before[both], after[both], rtol=1e-6, atol=0) and np.allclose(classes, new_classes)):
            raise InputError.of("It changes people's tastes or what money is worth to them, so logsums can't value it.")

    def gains(self, values: Array, rows: Array, added: Array | float = 0) -> Array:
        """For each of these situations, averaged over tastes and classes; 0 for one that is not `counted`.

        Each may have something `added` to the change in its logsum.
        """
        added = np.broadcast_to(added, len(rows))[:, None]
        pricing, priced = self._slopes.preferences, self._slopes.world.data
        assert pricing
        draws, segments = pricing.draws(pricing.lanes), range(len(pricing.structure.segments))

        def worth(data: ChoiceData, segment: int) -> Array:
            return -self._slopes.usual(data, pricing.known(data, values, draws), pricing.structure.segments[segment])

        # Whoever faces no cost at all is given the usual worth of those who do.
        payers = common.sampled(priced.take(np.flatnonzero(self._slopes.pays)), _REFERENCE, 0)
        usual = [np.nanmean(worth(payers, segment), axis=0) for segment in segments]
        averaged = all(len(each) == 1 for each in usual)  # money is worth the same at every draw

        def work(block: slice) -> Array:
            parts = [each.data.take(rows[block]) for each in self._worlds]
            known = [own.known(part, values, draws) for own, part in zip(self._preferences, parts, strict=True)]
            found, shares = np.zeros(len(parts[0])), self._preferences[0].class_shares(parts[0], known[0])[..., 0]
            for segment in segments:
                before, after = (
                    own.logsums(part, given, own.structure.segments[segment], values, averaged)
                    for own, part, given in zip(self._preferences, parts, known, strict=True)
                )
                money = worth(priced.take(rows[block]), segment)
                money = np.where(np.isnan(money), usual[segment], money)
                found += shares[segment] * np.mean((after - before + added[block]) / money, axis=1)
            return found

        return np.where(self.counted[rows], pricing.in_blocks(len(rows), work, averaged, self._progress), 0)
