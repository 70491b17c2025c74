"""Random networks with loops, dead ends, parallel links and banned turns, against dense value iteration."""

import numpy as np
import pandas as pd
import pytest

from core.models.routes.prediction import load
from core.results import Progress
from core.study.routes import route_data
from tests.core import networks as kit

NODES, LINKS = 7, 16
FIXED = {"b_time": "fixed = -1.2", "b_link": "fixed = -1.3"}


def chances(utility, stops, discount):
    """Of each turn and of stopping, from the utility of each (link, next link)."""
    stop = value = np.where(stops, 0, -np.inf)
    for _ in range(300):
        value = np.logaddexp(np.logaddexp.reduce(utility + discount * value, axis=1), stop)
    here = np.where(value > -np.inf, value, np.inf)
    return np.exp(utility + discount * value - here[:, None]), np.exp(stop - here)


@pytest.mark.parametrize("discount", [1, 0.9])
@pytest.mark.parametrize("seed", range(6))
def test_likelihood_and_flows_with_closed_links(tmp_path, seed, discount):
    random = np.random.default_rng(seed)
    (tail, head), time = random.integers(NODES, size=(2, LINKS)), random.uniform(0.3, 3, LINKS).round(2)
    permitted = (head[:, None] == tail) & (random.random((LINKS, LINKS)) < 0.8)
    routes, counts = [[first] for first in random.integers(LINKS - 2, size=30)], random.integers(1, 5, 30)
    for route in routes * 5:
        route += random.permutation(np.flatnonzero(permitted[route[-1]]))[: random.integers(2)].tolist()
    paths = kit.paths([" ".join(map(str, route)) for route in routes])
    tables = {
        "links": pd.DataFrame({"link": range(LINKS), "from_node": tail, "to_node": head, "time": time}),
        "turns": pd.DataFrame(np.argwhere(permitted), columns=["from_link", "to_link"]),
        "paths": paths.assign(n=counts[paths.trip - 1]),
    }
    more = f'columns = {{ count = "n" }}\n[model]\ndiscount = {discount}'
    study = kit.estimated(kit.study_of(tmp_path, kit.UTILITY, more, FIXED, **tables))

    utility, closed = np.where(permitted, -1.2 * time - 1.3, -np.inf), np.arange(LINKS) >= LINKS - 2
    today = [chances(utility, head == node, discount) for node in range(NODES)]
    later = [chances(np.where(closed, -np.inf, utility), head == node, discount) for node in range(NODES)]
    log_likelihood, flows, stranded = 0, np.zeros(LINKS), []
    for route, count in zip(routes, counts, strict=True):
        turns, stops = today[head[route[-1]]]
        log_likelihood += count * np.log([*turns[route[:-1], route[1:]], stops[route[-1]]]).sum()
        turns, stops = later[head[route[-1]]]
        stranded.append(turns[route[0]].sum() + stops[route[0]] == 0)
        flows += count * np.linalg.inv(np.eye(LINKS) - turns)[route[0]] * (not stranded[-1])

    model = study.results[kit.NAME].model
    loading = load(model, *route_data(study), Progress(), np.flatnonzero(closed))
    assert model.fit.log_likelihood == pytest.approx(log_likelihood, abs=1e-9)
    assert loading.flows == pytest.approx(flows, abs=1e-9) and loading.stranded.tolist() == stranded
