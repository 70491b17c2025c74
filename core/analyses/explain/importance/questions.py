"""The yes-or-no questions that a surrogate tree may ask of a situation, and their answers in the user's words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.analyses.explain.probe import Probe
from core.analyses.groups import between, tidy
from core.data.choices import ChoiceData
from core.formula import Array
from core.results.words import listing

OFFERED = ("unavailable", "available")
_MOST_LEVELS = 30


@dataclass(frozen=True, eq=False)
class Feature:
    label: str
    values: Array  # NaN where there is none; a placeholder never reaches the tree
    absent: str = ""  # what NaN means
    unit: str = ""
    answers: tuple[str, ...] = ()  # for 0 and for 1, if it is not an amount
    offer: "Feature | None" = None  # its alternative's availability, if nothing else makes it absent

    def parted(self, cut: float, absent_left: bool) -> tuple["Answer", "Answer"]:
        if self.offer and cut == np.inf:  # the question is then not about this feature at all
            return Answer(self.offer, low=0.5), Answer(self.offer, high=0.5)
        return Answer(self, high=cut, or_absent=absent_left), Answer(self, low=cut, or_absent=not absent_left)

    def threshold(self, found: float) -> float:
        """A number that people can read, which parts the rows almost exactly as `found` does."""
        if self.answers or not np.isfinite(found):
            return found
        known = self.values[np.isfinite(self.values)]
        lower, upper = known[known.astype(np.float32) <= found], known[known.astype(np.float32) > found]
        if not len(lower) or not len(upper):
            return np.inf
        within = float(np.ptp(np.quantile(known, [0.05, 0.95]))) / 1000
        rounded = tidy(lower.max(), within)
        # Rounding must not carry a common value, such as a flat fare, across to the other side.
        moved = np.mean((known <= rounded) != (known <= lower.max()))
        return rounded if moved < 0.002 else tidy(lower.max(), abs(lower.max()) * 1e-7)


def features(probe: Probe, data: ChoiceData) -> Iterator[Feature]:
    offers = {
        j: Feature(name, data.available[j], answers=OFFERED)
        for j, name in enumerate(data.alternatives)
        if not data.available[j].all()
    }
    yield from (offers[j] for j in probe.shown if j in offers)
    for source in probe.inputs:
        used, values = source.situations(data), source.values(data)
        owners = listing([data.alternatives[j] for j in source.readers], 2)
        offered = data.available[list(source.readers)].any(axis=0)
        reasons = [f"no {owners}"] * (not offered.all()) + ["not applicable"] * bool((offered & ~used).any())
        reasons += ["blank"] * bool(np.isnan(values[used]).any())
        values = np.where(used, values, np.nan)
        offer = offers.get(source.readers[0]) if len(source.readers) == len(reasons) == 1 else None
        feature = Feature(source.label, values, " or ".join(reasons), source.unit, offer=offer)
        levels, sizes = np.unique(values[np.isfinite(values)], return_counts=True)
        if not source.categorical and len(levels) > 2:
            yield feature
            continue
        for level in levels[1:] if len(levels) == 2 else levels[np.argsort(-sizes)[:_MOST_LEVELS]]:
            other = source.text(levels[0]) if len(levels) == 2 else f"not {source.text(level)}"
            yield replace(
                feature, values=np.where(np.isnan(values), np.nan, values == level), answers=(other, source.text(level))
            )


@dataclass(frozen=True)
class Answer:
    """The values of a feature that lead down a branch: above `low`, up to `high`, and perhaps none at all."""

    feature: Feature
    low: float = -np.inf
    high: float = np.inf
    or_absent: bool = True

    def within(self, other: "Answer") -> "Answer":
        return Answer(
            self.feature, max(self.low, other.low), min(self.high, other.high), self.or_absent and other.or_absent
        )

    @property
    def text(self) -> str:
        feature = self.feature
        if self.low == np.inf:
            return feature.absent
        if not np.isfinite([self.low, self.high]).any():
            known = "there is one"
        elif feature.answers:
            known = feature.answers[bool(np.isfinite(self.low))]
        else:
            known = between(self.low, self.high, feature.unit)
        return known + f" (or {feature.absent})" * bool(self.or_absent and feature.absent)
