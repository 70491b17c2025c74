"""A made-up town: jittered streets, main roads and a river, with trips drawn from a known model.

Write the shipped example again with `python -m tests.simulators.town resources/examples`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import splu

from core.formula import Array

TRUTH = {"b_time": -1.6, "b_link": -0.4, "b_main": 0.25, "b_left": -0.7, "b_uturn": -3.5}
_BLOCK = 260  # metres
_SPEEDS = 350, 650  # metres a minute, on side streets and on main roads


def simulate_town(
    across: int = 16, up: int = 10, trips: int = 1500, destinations: int = 60, seed: int = 7
) -> dict[str, pd.DataFrame]:
    """The tables of nodes, links and paths."""
    generator = np.random.default_rng(seed)
    nodes, links = _streets(across, up, generator)
    ends = generator.choice(nodes.node.to_numpy(), destinations, replace=False)
    return {"nodes": nodes, "links": links, "paths": _paths(nodes, links, generator.choice(ends, trips), generator)}


def _streets(across: int, up: int, generator: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    north, east = np.divmod(np.arange(across * up), across)
    bend = np.sin(east / 2.5) * 0.5 + 1j * np.sin(north / 2.2) * 0.4
    places = east + 1j * north + 1j * bend.conj() + 0.7 * (east >= across // 2)
    places = np.round(_BLOCK * (places + generator.uniform(-0.17, 0.17, (len(east), 2)) @ (1, 1j)))
    eastward, northward = np.flatnonzero(east < across - 1), np.flatnonzero(north < up - 1)
    a, b = np.append(eastward, northward), np.append(eastward + 1, northward + across)
    main = np.append(north[eastward] % 5 == 2, east[northward] % 5 == 2)
    bridge = (east[a] < across // 2) & (east[b] >= across // 2)
    gaps = (b == a + across) & ((east[a] + north[a]) % 2 == 0) & (generator.random(len(a)) < 0.35)
    kept = main | np.where(bridge, north[a] % 5 == 4, ~gaps)
    a, b, main = np.append(a[kept], b[kept]), np.append(b[kept], a[kept]), np.tile(main[kept], 2)
    length = np.round(np.abs(places[a] - places[b]))
    time = length / np.take(_SPEEDS, main) * generator.uniform(0.85, 1.3, len(a))
    links = {"link": np.arange(len(a)) + 1, "from_node": a + 1, "to_node": b + 1, "time": time.round(2)}
    nodes = {"node": np.arange(len(places)) + 1, "x": places.real.astype(int), "y": places.imag.astype(int)}
    return pd.DataFrame(nodes), pd.DataFrame(links).assign(
        length=length.astype(int), road=np.where(main, "main", "side")
    )


def _paths(nodes: pd.DataFrame, links: pd.DataFrame, ends: Array, generator: np.random.Generator) -> pd.DataFrame:
    places, head = nodes.x.to_numpy() + 1j * nodes.y.to_numpy(), links.to_node.to_numpy()
    heading = places[head - 1] - places[links.from_node - 1]
    turns = links.merge(links, left_on="to_node", right_on="from_node", suffixes=("_before", ""))
    before, after = turns.link_before.to_numpy() - 1, turns.link.to_numpy() - 1
    leftward = np.angle(heading[after] / heading[before])
    terms = turns.time, 1, turns.road == "main", (leftward > 0.5236) & (leftward < 3.1), np.abs(leftward) > 3.1
    utility = sum(value * np.asarray(term) for value, term in zip(TRUTH.values(), terms, strict=True))
    odds = sparse.csr_array((np.exp(utility), (before, after)), (len(links),) * 2)
    system, steps = splu((sparse.eye_array(len(links)) - odds).tocsc()), []
    for end in np.unique(ends):
        onward = system.solve(1.0 * (head == end))
        for trip in np.flatnonzero(ends == end):
            link = generator.choice(np.flatnonzero((head != end) & (links.from_node != end)))
            while link >= 0:
                steps.append((trip + 1, link + 1))
                ways = slice(odds.indptr[link], odds.indptr[link + 1])
                chances = np.cumsum(odds.data[ways] * onward[odds.indices[ways]]) / onward[link]
                link = np.append(odds.indices[ways], -1)[np.searchsorted(chances, generator.random())]  # -1 stops
    return pd.DataFrame(steps, columns=["trip", "link"]).sort_values("trip", kind="stable")


if __name__ == "__main__":
    for name, table in simulate_town().items():
        table.to_csv(Path(sys.argv[1]) / f"town-{name}.csv", index=False, lineterminator="\n")
