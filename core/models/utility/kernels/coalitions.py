"""Exact Shapley values of a logit whose utilities are sums of parts that were each tabulated once."""

import functools
from typing import NamedTuple

import numpy as np

from core.estimation.compiled import exp, kernel
from core.formula import Array


class Lookup(NamedTuple):
    """A probe is one part with one subset of its inputs. A slot is one utility with one subset of its own inputs."""

    probes: Array  # (slots, parts): the probes that add up to each slot
    owners: Array  # (slots): its alternative
    slots: Array  # (coalitions, alternatives)
    shares: Array  # (coalitions, results): what each coalition's worth counts for in each result


@kernel
def shapley_sums(
    lookup: Lookup, table: Array, at_row: Array, at_background: Array, weights: Array, available: Array, logit: bool
) -> Array:
    """(rows, alternatives, results), of probabilities or else of utilities.

    A probe's value is in `table`, (alternatives, cells), at `at_row[row, probe] + at_background[probe, lane]`.
    """
    lanes, alternatives = len(weights), len(table)
    out = np.zeros((len(at_row), alternatives, lookup.shares.shape[1]))
    parts, sums = np.empty((alternatives, len(at_background), lanes)), np.zeros((len(lookup.owners), lanes))
    top, scale = np.empty(lanes), np.empty(lanes)
    for row in range(len(at_row)):
        for j in range(alternatives):
            for probe in range(len(at_background)):
                for i in range(lanes):
                    parts[j, probe, i] = table[j, np.uint64(at_row[row, probe] + at_background[probe, i])]
        top[:] = -np.inf
        for slot, j in enumerate(lookup.owners):
            sums[slot] = 0
            if available[row, j]:
                for probe in lookup.probes[slot]:
                    for i in range(lanes):
                        sums[slot, i] += parts[j, probe, i]
                for i in range(lanes):
                    top[i] = sums[slot, i] if sums[slot, i] > top[i] else top[i]
        for slot, j in enumerate(lookup.owners):
            if logit and available[row, j]:
                for i in range(lanes):
                    sums[slot, i] = exp(sums[slot, i] - top[i])
        scale[:] = weights
        for coalition in range(len(lookup.slots)):
            if logit:
                scale[:] = 0
                for j in range(alternatives):
                    slot = lookup.slots[coalition, j]
                    for i in range(lanes):
                        scale[i] += sums[slot, i]
                for i in range(lanes):
                    scale[i] = weights[i] / scale[i]
            for j in range(alternatives):
                slot, worth = lookup.slots[coalition, j], 0.0
                for i in range(lanes):
                    worth += sums[slot, i] * scale[i]
                for result in range(out.shape[2]):
                    out[row, j, result] += worth * lookup.shares[coalition, result]
    return out


@functools.cache
def load_coalitions() -> None:
    first, one = np.zeros((1, 1), dtype=np.int64), np.ones((1, 1))
    shapley_sums(Lookup(first, first[0], first, one), one, first, first, one[0], one > 0, True)
