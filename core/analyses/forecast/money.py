"""Which of a model's amounts are money, and how sums of it are worded."""

import math
import re
from dataclasses import dataclass

from core.analyses.groups import picked
from core.results import InputError
from core.results.numbers import quantity, with_unit
from core.results.words import listing
from core.spec import Setup
from core.study.scenarios.amounts import Amount, amounts
from core.study.scenarios.world import World
from core.study.study import Study

MARK = "Mark it in the Data tab, or under [columns] in the model file."
_PER_HOUR = {
    3600: r"s|secs?|seconds?|sekunden|secondes|segundos|秒",
    60: r"mins?|minutes?|minuten|minutos|minuti|分|分钟|分間",
    1: r"h|hrs?|hours?|std|stunden|heures?|horas?|uur|時間|小时",
    1 / 24: r"days?",
}
_HUNDREDTHS = {
    r"(euro ?|€ ?)(cents?|ct)": "euros",
    r"(us|u\.s\.|dollar) ?cents?|¢": "dollars",
    r"cents?|ct": "dollars or euros",
    r"p|pence|pennies": "pounds",
    r"rappen|centimes": "francs",
}


def units_per_hour(unit: str) -> float | None:
    """Of a unit of time, such as "minutes" or "10 min"."""
    for many, words in _PER_HOUR.items():
        if found := re.fullmatch(rf"([1-9]\d*)?\s*(?:{words})\.?", unit.strip().casefold()):
            return many / float(found[1] or 1)
    return None


def one_of(unit: str) -> str:
    """What follows "per": week for weeks, but still 10 miles. A plural that is not a plain s stays."""
    return re.sub(r"^([a-z]{3,})(?<![isu])(?<![hisx]e)s$", r"\1", unit)


def in_money(value: float, unit: str, padded: bool = False) -> str:
    """£3.20, 70.74 CHF, or 626 cents (6.26 dollars or euros). If `padded`, it has the decimals of `between`."""
    whole = next((name for words, name in _HUNDREDTHS.items() if re.fullmatch(words, unit.casefold())), "")
    figure = _like(value, value, unit) if padded else quantity(value, unit)
    return figure + f" ({value / 100:,.2f} {whole})" * bool(whole and abs(value) >= 1)


def between(value: float, low: float, high: float, unit: str, name: str) -> str:
    """A value's interval in brackets, where there is one."""
    if not high > low:
        return ""
    return f" ({name} {_like(value, low, _sign(unit))} to {_like(value, high, _sign(unit))})"


def _like(lead: float, value: float, unit: str) -> str:
    """With the decimals that `lead` needs: pence, or else four digits."""
    size = abs(lead) if 0 < abs(lead) < math.inf else 1
    has_pence = unit in ("£", "$", "€") and 0.1 <= size < 1000
    decimals = 2 if has_pence else max(0, 3 - math.floor(math.log10(size)))
    return "−" * bool(value < 0) + with_unit(f"{abs(value):,.{decimals}f}", unit)


def short(value: float, unit: str) -> str:
    return quantity(value, _sign(unit))


def _sign(unit: str) -> str:
    """Where a unit in words would be repeated, it is left out; a currency's sign stays."""
    return unit if quantity(1, unit)[0] != "1" else ""


@dataclass(frozen=True, eq=False)
class Money:
    costs: list[Amount]
    is_chosen: bool  # whether the user has named the one cost that measures money

    @classmethod
    def of(cls, world: World, setup: Setup, chosen: str = "") -> "Money":
        found = amounts(world, setup)
        if chosen:
            picked(chosen, {each.name: each for each in found}, "amount in the model")
        costs = [each for each in found if (each.name == chosen if chosen else each.kind == "cost")]
        if not costs:
            cause = "The model reads nothing that is marked as a cost, so it has no measure of money."
            raise InputError.of(cause, f"If it reads one, choose it under “Money is”. Or {MARK[0].lower()}{MARK[1:]}")
        if len(units := list(dict.fromkeys(each.unit for each in costs if each.unit))) > 1:
            raise InputError.of(f"The costs have different units: {listing(units)}.", "Choose one under “Money is”.")
        return cls(costs, bool(chosen))

    @property
    def label(self) -> str:
        return listing(list(dict.fromkeys(each.label for each in self.costs)), 4)

    @property
    def unit(self) -> str:
        return next((each.unit for each in self.costs if each.unit), f"units of {self.costs[0].label}")

    @property
    def guess(self) -> str:
        """A sentence, if names alone say which they are."""
        guessed = list(dict.fromkeys(each.name for each in self.costs if each.is_guess and not self.is_chosen))
        return f"Money is taken to be {listing(guessed)}, by name alone." * bool(guessed)


def cost_menu(study: Study, name: str) -> dict[str, str]:
    found = amounts(World.of(study, name), study.setup)
    costs = sorted(found, key=lambda each: each.kind != "cost")
    return {"": "Automatic", **{each.name: each.label for each in costs if each.kind != "time"}}


def gripping(world: World, found: list[Amount]) -> tuple[World, list[dict[int, str]]]:
    """A world in which a column moves each amount one for one, and that column for each of its alternatives."""
    levers = [world.levers(each.name, each.positions) for each in found]
    for lever in (lever for own in levers for lever in own):
        world = world.gripping(lever)
    return world, [{j: lever.handle for lever, among in own.items() for j in among} for own in levers]
