"""The slopes of utility in money and in other amounts, for a sample of people that stands for all their tastes."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

import numpy as np

from core.analyses import common
from core.analyses.forecast.money import Money, gripping
from core.analyses.forecast.network_slopes import NetworkSlopes
from core.data.choices import ChoiceData
from core.formula import Array, names, numeric
from core.models.contract import FittedModel
from core.models.preferences import Known, Preferences, has_preferences
from core.models.utility.structure.structure import Segment
from core.study.scenarios.amounts import Amount, felt, is_kinked
from core.study.scenarios.world import World

Member = tuple[int, int]  # an amount's number, and an alternative's position
_PAYS = "pays"  # columns of masks, which then follow the data into its parts
_MOST_ALTERNATIVES = 20
_ENDS = {"normal": (-8.0, 8.0), "uniform": (-1.0, 1.0), "triangular": (-1.0, 1.0), "rayleigh": (0.0, 8.0)}


def without_money(model: FittedModel) -> str:
    if not model.spec.model.family.smooth:
        return (
            "Trees predict in steps, and nothing keeps a higher cost from helping an alternative, so they give no "
            "trade-off between money and anything else. Use a logit for this."
        )
    return common.unconverged(model)


@dataclass(frozen=True, eq=False)
class Cells:
    """Each is (classes, cells, lanes). A cell is a person's alternative, with one draw of their tastes."""

    amount: Array
    money: Array  # below 0 for whoever minds cost
    weight: Array  # 0 where either is not felt


class Slopes:
    def __init__(self, world: World, money: Money, amounts: list[Amount]) -> None:
        """The costs are numbered after the `amounts`."""
        self.amounts, self.money = [*amounts, *money.costs], money
        masks = [felt(world, each.name, each.positions) for each in self.amounts]
        world, self.handles = gripping(world, self.amounts)
        self.preferences = Preferences(world.model, world.data) if has_preferences(world.model) else None
        sources = () if self.preferences else zip(self.amounts, self.handles, masks, strict=True)
        self._networks = [NetworkSlopes(world, amount.name, handles, mask) for amount, handles, mask in sources]
        masks = [each.measurable for each in self._networks] or masks
        first = {j: number for number in reversed(range(len(amounts), len(masks))) for j in self.handles[number]}
        self.price = {j: first[j] for j in sorted(first)}  # the number of each priced alternative's main cost
        pays = np.array([masks[first[j]][j] if j in first else masks[0][j] & False for j in range(len(masks[0]))])
        self.world = world.with_columns({_mask(_PAYS): pays, **{_mask(n): each for n, each in enumerate(masks)}})
        shown = sorted(first, key=lambda j: -pays[j].sum())[:_MOST_ALTERNATIVES]
        self._priced = sorted(shown)
        self.pays = pays[self._priced].any(axis=0)

    def feels(self, data: ChoiceData, member: Member) -> Array:
        return numeric(data.columns[_mask(member[0])])[member[1]]

    def is_linear(self, number: int) -> bool:
        assert self.preferences
        handles, segments = self.handles[number], self.preferences.structure.segments
        columns = set(handles.values())
        slopes = (group.formula for each in segments for group in self.preferences.slope_formulas(each, handles))
        utilities = (group.formula for each in segments for group in each.utilities)
        kinked = any(is_kinked(formula, column) for formula in utilities for column in columns)
        return not kinked and all(columns.isdisjoint(names(slope)) for slope in slopes)

    @cached_property
    def _is_money_linear(self) -> bool:
        return bool(self.preferences) and all(map(self.is_linear, set(self.price.values())))

    def nears_zero(self) -> bool:
        """Whether random tastes can take the slope in money to zero. Then a ratio to it has no mean."""
        preferences = self.preferences
        if not preferences or not preferences.structure.draws:
            return False
        shapes, data = preferences.structure.draws, common.sampled(self.world.data, 500, 0)
        for segment in preferences.structure.segments:
            handles = {j: self.handles[number][j] for j, number in self.price.items()}
            read = shapes.keys() & set().union(
                *(names(g.formula) for g in preferences.slope_formulas(segment, handles))
            )
            if any(shapes[name] == "log_uniform" for name in read):  # a normal that is cut off at zero
                return True
            corners = np.array(list(islice(product(*(_ENDS[shapes[name]] for name in sorted(read))), 256)))
            known = preferences.known(
                data, preferences.estimates.values, dict(zip(sorted(read), corners.T, strict=True))
            )
            if read and (self.usual(data, known, segment) >= 0).any():
                return True
        return False

    def usual(self, data: ChoiceData, known: Known, segment: Segment | None) -> Array:
        """(situations, lanes): the slope in the first cost that each person pays; NaN if they have none."""
        slopes = self.of(data, known, segment, [(self.price[j], j) for j in self._priced])
        usable = np.isfinite(slopes) & numeric(data.columns[_mask(_PAYS)])[self._priced, :, None]
        if self._is_money_linear:  # then it holds even for a cost that they don't face
            usable = usable * 2 + (np.isfinite(slopes) & (slopes != 0))
        best = usable[..., :1].argmax(axis=0)[None]
        return np.where(usable[..., :1].any(axis=0), np.take_along_axis(slopes, best, 0)[0], np.nan)

    def of(self, data: ChoiceData, known: Known, segment: Segment | None, members: list[Member]) -> Array:
        """(members, situations, lanes), for members of different alternatives."""
        if self.preferences and segment:
            return self.preferences.slopes(data, known, segment, {j: self.handles[n][j] for n, j in members})
        return np.array([self._networks[number].of(data, j) for number, j in members])[..., None]

    def people(self, rows: Array, size: int) -> tuple[ChoiceData, Known]:
        """At most so many of these situations. Where tastes are random, exactly so many, each with its own draws."""
        data, draws = self.world.data.take(rows), self.preferences.draws(size) if self.preferences else {}
        if not draws and len(data) <= size:
            return data, {}
        running = np.cumsum(data.weight)
        picks = np.searchsorted(running, (np.arange(size) + 0.5) / size * running[-1])
        return replace(data.take(picks), weight=np.ones(size)), {name: each[:, None] for name, each in draws.items()}

    def cells(self, people: tuple[ChoiceData, Known], members: list[Member], values: Array | None = None) -> Cells:
        """At the estimates, or with a lane for each column of `values`."""
        (data, known), preferences, found = people, self.preferences, []
        shares, segments = np.ones((1, len(data), 1)), list[Segment | None]([None])
        if preferences:
            known = preferences.known(data, preferences.estimates.values if values is None else values, known)
            shares, segments = preferences.class_shares(data, known), [*preferences.structure.segments]
        pays = numeric(data.columns[_mask(_PAYS)])
        for share, segment in zip(shares, segments, strict=True):
            usual, parts = None, []
            for member in members:
                j = member[1]
                money = self.of(data, known, segment, [(self.price[j], j)])[0] if j in self.price else np.zeros((1, 1))
                if not (pays[j] | ~self.feels(data, member)).all():
                    usual = self.usual(data, known, segment) if usual is None else usual
                    money = np.where(pays[j][:, None], money, usual)
                amount = self.of(data, known, segment, [member])[0]
                counted = self.feels(data, member)[:, None] & np.isfinite(amount + money)[:, :1]
                weight = share * data.weight[:, None] * counted
                parts.append(np.broadcast_arrays(np.where(counted, amount, 0), np.where(counted, money, -1), weight))
            found.append(parts)
        lanes = 1 if values is None else values.shape[1]
        joined = [
            [np.vstack([np.broadcast_to(p[k], (len(data), lanes)) for p in own]) for own in found] for k in range(3)
        ]
        return Cells(*map(np.array, joined))


def _mask(key: str | int) -> str:
    return f"(mask {key})"
