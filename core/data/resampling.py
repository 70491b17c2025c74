"""Resamples of choice data for the bootstrap."""

from dataclasses import replace

import numpy as np

from core.data.choices import ChoiceData
from core.data.keys import group_numbers


def resampled(data: ChoiceData, random: np.random.Generator) -> ChoiceData:
    """As many clusters as there are, drawn with replacement. One that is drawn twice weighs twice as much."""
    if data.cluster is None:
        chances = data.weight / data.weight.sum() if data.counts else np.full(len(data), 1 / len(data))
        times = random.multinomial(round(data.observations), chances)
        return replace(data, weight=times * (1.0 if data.counts else data.weight)).take(np.flatnonzero(times))
    clusters = int(data.cluster.max()) + 1
    times = np.bincount(random.integers(clusters, size=clusters), minlength=clusters)[data.cluster]
    if not data.counts:
        return replace(data, weight=times * data.weight).take(np.flatnonzero(times))
    # A count repeats a choice within its person, so here a person who is drawn twice must become two.
    situations = np.repeat(np.arange(len(data)), times)
    copy = np.arange(len(situations)) - np.repeat(np.cumsum(times) - times, times)
    person = None if data.person is None else group_numbers([data.person[situations], copy])
    return replace(data.take(situations), person=person, cluster=group_numbers([data.cluster[situations], copy]))
