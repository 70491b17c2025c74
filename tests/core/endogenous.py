"""Surveys with social influence, or an endogenous cost, made without the engine."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import softmax

from tests.core import kit

CONTROL = '[control]\nattribute = "cost"\ninstruments = "tax"\nresamples = 40\n'
PERSON = 'person = "id"'


def averaging(frame, weight=None):
    """A function that gives each row the mean of (alternatives, rows) chances over the other people in its zone."""
    rows, person = np.arange(len(frame)), pd.factorize(frame["id"])[0]
    share = np.asarray(frame[weight] if weight else 1) / np.bincount(person)[person]  # a person has one weight
    zone, own = (csr_array((np.ones(len(rows)), (rows, each))) for each in (pd.factorize(frame.zone)[0], person))

    def total(values):
        weighted = values.T * share[:, None]
        return (zone @ (zone.T @ weighted) - own @ (own.T @ weighted)).T

    rest = total(np.ones((1, len(rows))))
    return lambda chances: total(chances) / np.where(rest > 1e-9, rest, np.inf)


def logit(frame, scores, modes=kit.MODES):
    return softmax(np.where(kit.offered(frame, modes), scores, -np.inf), axis=0)


def equilibrium(frame, scores, strength, modes=kit.MODES, weight=None):
    """What each row expects of the others."""
    expected, others = np.zeros_like(scores), averaging(frame, weight)
    for _ in range(20_000):
        earlier, expected = expected, others(logit(frame, scores + strength * expected, modes))
        if np.abs(expected - earlier).max() < 1e-11:
            return expected
    raise AssertionError("no equilibrium")


def zoned(zones=60, size=20, tasks=1, strength=1.5, seed=0, modes=kit.MODES, shock=0.0, within=0.2):
    """Costs differ mostly between zones, so a plain logit takes the multiplier for part of their effect."""
    frame, random = kit.attributes(zones * size, tasks, seed, modes)
    frame["zone"] = frame["id"] // size
    for mode in modes:
        frame[f"cost_{mode}"] = within * frame[f"cost_{mode}"] + random.uniform(0, 4, zones)[frame["zone"]]
    scores = kit.utilities(frame, modes)
    scores += strength * equilibrium(frame, scores, strength, modes)
    scores += shock * random.normal(size=(len(modes), zones))[:, frame["zone"]]
    return kit.with_choices(frame, scores + random.gumbel(size=scores.shape), modes)


def sample_of(frame, people):
    """That many people of each zone, or a number for each. They are in no order, so the first are as good as any."""
    place = frame["id"] - frame.groupby("zone")["id"].transform("min")
    return frame[place < np.broadcast_to(people, frame.zone.nunique())[frame.zone]]


def multiplier(frame, strength=1.5, modes=kit.MODES):
    """The first alternative's, in a whole population."""
    scores, gain = kit.utilities(frame, modes), 1e-3 * (np.arange(len(modes)) == 0)[:, None]
    held, moved = (strength * equilibrium(frame, each, strength, modes) for each in (scores, scores + gain))
    today, direct, total = (logit(frame, scores + each, modes)[0].mean() for each in (held, held + gain, moved + gain))
    return (total - today) / (direct - today)


def priced(people=1500, tasks=1, seed=0, modes=kit.MODES, pull=0.8, instrument=1.0):
    """Each cost has a part that also raises utility, by `pull`, and is not in the data."""
    frame, random = kit.attributes(people, tasks, seed, modes)
    unseen = random.normal(size=(len(modes), people)).repeat(tasks, axis=1)
    for mode, quality in zip(modes, unseen, strict=True):
        frame[f"tax_{mode}"] = random.uniform(0, 3, len(frame))
        frame[f"cost_{mode}"] = 4 + instrument * frame[f"tax_{mode}"] - 0.3 * frame[f"time_{mode}"] + quality
    scores = kit.utilities(frame, modes) + pull * unseen
    return kit.with_choices(frame, scores + random.gumbel(size=scores.shape), modes)


def with_tax(text, modes=kit.MODES):
    for mode in modes:
        text = text.replace(f'cost = "cost_{mode}"', f'cost = "cost_{mode}", tax = "tax_{mode}"')
    return text


def influence_text(data="", tables="", surveyed=1, **more):
    said = f"surveyed = {surveyed!r}\n" if surveyed else ""
    return kit.model_text(data, tables=f'[influence]\ngroup = "zone"\n{said}{tables}', **more)


def control_text(data="", tables="", modes=kit.MODES, **more):
    return with_tax(kit.model_text(data, tables=CONTROL + tables, modes=modes, **more), modes)


def priced_long(wide, modes=kit.MODES):
    long = kit.as_long(wide, modes)
    taxes = wide.set_index(["id", "task"])[[f"tax_{mode}" for mode in modes]].set_axis(modes, axis=1).stack()
    return long.assign(tax=taxes.loc[pd.MultiIndex.from_frame(long[["id", "task", "mode"]])].to_numpy())
