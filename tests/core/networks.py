"""Small networks, and what a recursive logit gives on them, worked out without the engine."""

import functools
from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from core.study.opening import open_model_file
from resources import FOLDER
from tests.core import kit
from tests.simulators.town import simulate_town

TOWN = FOLDER / "examples" / "town.toml"
TOWN_UTILITY = """b_time * time + b_link + b_main * (road == "main")
+ b_left * (angle > -3.1 and angle < -0.5236) + b_uturn * (abs(angle) > 3.1)"""
NAME = "model"

# From o to d by three routes, with a way back from d and a spur to nowhere.
LINKS = pd.DataFrame(
    [
        ("in", "s", "o", 1.0),
        ("oa", "o", "a", 1.0),
        ("ob", "o", "b", 2.0),
        ("ab", "a", "b", 0.5),
        ("ad", "a", "d", 3.0),
        ("bd", "b", "d", 1.0),
        ("da", "d", "a", 2.0),
        ("ax", "a", "x", 0.2),
    ],
    columns=["link", "from_node", "to_node", "time"],
)
HEAD = dict(zip(LINKS.link, LINKS.to_node, strict=True))
ROUTES = ["in oa ad", "in ob bd", "in ob bd", "in oa ab bd", "in oa ab bd", "in oa ab bd da ad", "oa ab", "ob bd da"]
UTILITY = "b_time * time + b_link"


def paths(routes=ROUTES):
    steps = [(trip, link) for trip, route in enumerate(routes, 1) for link in route.split()]
    return pd.DataFrame(steps, columns=["trip", "link"])


@functools.cache
def small_town():
    return simulate_town(8, 5, 400, 36, seed=3)


def model_file(folder, utility=UTILITY, more="", parameters=None, **tables):
    tables = {"links": LINKS, "paths": paths()} | tables
    for role, table in tables.items():
        table.to_csv(folder / f"{role}.csv", index=False)
    names = dict.fromkeys(
        (word for word in utility.replace("(", " ").replace(")", " ").split() if word[:2] == "b_"), ""
    )
    lines = ["[network]", *(f'{role} = "{role}.csv"' for role in tables), f"utility = '''{utility}'''", more]
    lines += ["[parameters]", *(f"{name} = {{ {text} }}" for name, text in (names | (parameters or {})).items())]
    (folder / f"{NAME}.toml").write_text("\n".join(lines))
    return folder / f"{NAME}.toml"


def study_of(folder, *arguments, **tables):
    return open_model_file(model_file(folder, *arguments, **tables))


def estimated(study):
    return kit.estimated(study, next(iter(study.models)))


def fitted(folder, *arguments, **tables):
    return estimated(study_of(folder, *arguments, **tables)).results[NAME].model


def _following(links):
    return {a.link: links.link[links.from_node == a.to_node].tolist() for a in links.itertuples()}


def enumerated(links, utility, first, node, longest=40):
    """Every route that goes on from a link to a node, with its probability. `utility` is by link."""
    following, head = _following(links), dict(zip(links.link, links.to_node, strict=True))
    found, growing = {}, {(first,): 0.0}
    for _ in range(longest):
        found |= {route: total for route, total in growing.items() if head[route[-1]] == node}
        best = max(growing.values(), default=0)
        growing = {
            (*route, link): total + utility[link]
            for route, total in growing.items()
            for link in following[route[-1]]
            if total > best - 32
        }
    whole = logsumexp(list(found.values())) if found else 0
    return {route: np.exp(total - whole) for route, total in found.items()}


def enumerated_flows(links, utility, journeys):
    flows = defaultdict(float)
    for first, node in journeys:
        for route, probability in enumerated(links, utility, first, node, 26).items():
            for link in route:
                flows[link] += probability
    return flows


def discounted_chances(links, utility, node, discount):
    """By plain value iteration: {link: {next link, or None for stopping: probability}}."""
    following, head = _following(links), dict(zip(links.link, links.to_node, strict=True))
    value = dict.fromkeys(following, -np.inf)
    for _ in range(150):
        options = {
            link: {each: utility[each] + discount * value[each] for each in after}
            | ({None: 0} if head[link] == node else {})
            for link, after in following.items()
        }
        value = {link: np.logaddexp.reduce([-np.inf, *each.values()]) for link, each in options.items()}
    return {k: {a: np.exp(q - value[k]) for a, q in each.items()} for k, each in options.items() if value[k] > -np.inf}


def link_utility(b_time, b_link, links=LINKS):
    return dict(zip(links.link, b_time * links.time + b_link, strict=True))
