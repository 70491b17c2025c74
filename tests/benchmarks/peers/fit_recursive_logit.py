"""fit_recursive_logit.py town|borlange FOLDER DISCOUNT: the published method in plain scipy, sharing no code with ours.

It follows Fosgerau, Frejinger and Karlström (2013): one sparse factorisation, a solve for each destination and
parameter, and BFGS. With a discount, values are found by iteration, as in Oyama and Hato (2017).
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, sparse
from scipy.sparse.linalg import splu

START = -1.5  # of every parameter: the values must exist there


def town(folder):
    links, nodes, paths = (pd.read_csv(folder / f"town-{name}.csv") for name in ("links", "nodes", "paths"))
    places = pd.Series(nodes.x.values + 1j * nodes.y.values, nodes.node)
    links["heading"] = places[links.to_node].values - places[links.from_node].values
    turns = links.merge(links, left_on="to_node", right_on="from_node", suffixes=("_before", ""))
    turns = turns.assign(from_link=turns.link_before, angle=np.angle(turns.heading_before / turns.heading))
    return links, turns, paths, [turns.road == "main"]


def borlange(folder):
    links, turns, paths = (pd.read_csv(folder / f"{name}.csv") for name in ("links", "turns", "paths"))
    return links, turns.merge(links, left_on="to_link", right_on="link"), paths, []


class Problem:
    def __init__(self, links, turns, paths, more, discount):
        left, back = (turns.angle > -3.1) & (turns.angle < -0.5236), turns.angle.abs() > 3.1
        self.x = np.column_stack([turns.time, np.ones(len(turns)), *more, left, back]).astype(float)
        number, self.discount = pd.Index(links.link).get_indexer, discount
        self.before, self.after, self.link = number(turns.from_link), number(turns.link), number(paths.link)
        self.first = (paths.trip != paths.trip.shift()).values
        ends = pd.Series(links.to_node.values[self.link]).groupby(paths.trip.values).transform("last")
        nodes, self.goal = np.unique(ends, return_inverse=True)
        self.stops = 1.0 * (links.to_node.values[:, None] == nodes)
        steps = pd.MultiIndex.from_arrays([np.roll(self.link, 1), self.link])[~self.first]
        self.made = self.x[pd.MultiIndex.from_arrays([self.before, self.after]).get_indexer(steps)].sum(axis=0)

    def matrix(self, entries):
        return sparse.csc_array((entries, (self.before, self.after)), (len(self.stops),) * 2)

    def plain(self, odds):
        """The sum of the first links' values, and its gradient."""
        factors = splu(sparse.eye_array(len(self.stops), format="csc") - self.matrix(odds))
        z, firsts = factors.solve(self.stops), (self.link[self.first], self.goal[self.first])
        slopes = (factors.solve(self.matrix(odds * each) @ z)[firsts] / z[firsts] for each in self.x.T)
        return np.log(z[firsts]).sum(), np.array([each.sum() for each in slopes])

    def discounted(self, odds):
        """The same, with later links' values weighted by 1 - discount."""
        steps, z, earlier = self.matrix(odds).tocsr(), self.stops, 0
        while not np.allclose(z, earlier, rtol=1e-11, atol=0):
            z, earlier = self.stops + steps @ z**self.discount, z
        share, gradient = np.where(self.first, 1, 1 - self.discount), 0
        for goal, own in enumerate(z.T):
            chances, here = odds * own[self.after] ** self.discount / own[self.before], self.goal == goal
            factors = splu(sparse.eye_array(len(own), format="csc") - self.matrix(self.discount * chances))
            expected = np.column_stack([np.bincount(self.before, chances * each, len(own)) for each in self.x.T])
            gradient += share[here] @ factors.solve(expected)[self.link[here]]
        return share @ np.log(z[self.link, self.goal]), gradient

    def loss(self, parameters):
        """Minus the log-likelihood of a trip, and its gradient."""
        with np.errstate(all="ignore"):
            value, slopes = (self.plain if self.discount == 1 else self.discounted)(np.exp(self.x @ parameters))
        if not np.isfinite(value):
            return 1e6, np.zeros(len(parameters))
        return (value - self.made @ parameters) / self.first.sum(), (slopes - self.made) / self.first.sum()


def main(name, folder, discount):
    problem = Problem(*{"town": town, "borlange": borlange}[name](Path(folder)), float(discount))
    began, trips = time.perf_counter(), problem.first.sum()
    found = optimize.minimize(problem.loss, np.full(problem.x.shape[1], START), jac=True, method="BFGS")
    hessian = np.array([problem.loss(found.x + step)[1] - found.jac for step in 1e-5 * np.eye(len(found.x))]) / 1e-5
    errors = np.sqrt(np.diag(np.linalg.inv(trips * hessian)))
    fit = {"log_likelihood": -trips * found.fun, "estimates": found.x.tolist(), "errors": errors.tolist()}
    print(json.dumps({"seconds": time.perf_counter() - began, **fit}))


if __name__ == "__main__":
    main(*sys.argv[1:])
