"""ASU-DNN's last layer, on branches that were worked out only for their distinct inputs."""

from core.estimation.compiled import kernel
from core.formula import Array


@kernel
def join_branches(
    own: Array,
    own_places: Array,
    shared: Array,
    shared_places: Array,
    weights: Array,
    levels: Array,
    scores: Array,
    first: int,
) -> None:
    """Fills `scores` for the members from `first` on. Each branch is (owners, members, distinct rows, units)."""
    for j in range(len(own)):
        for member in range(own.shape[1]):
            one, other, weight = own[j, member], shared[j % len(shared), member], weights[j % len(weights), member]
            for situation in range(len(shared_places)):
                a, b, total = own_places[j, situation], shared_places[situation], 0.0
                for unit in range(one.shape[1]):
                    joined = one[a, unit] + other[b, unit]
                    total += weight[unit] * (0.0 if joined < 0 else joined)
                scores[j, first + member, situation] = total + levels[j, member, a]
