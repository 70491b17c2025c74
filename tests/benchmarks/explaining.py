"""SHAP beside shap's KernelExplainer, on the same rows and background.

Whichway's time is the whole analysis, with its charts and tables. KernelExplainer gets the faster of two prediction
functions: the model's own, and plain numpy on a matrix of the inputs. It is timed on fewer rows, being linear in them.
Beside sampled values it samples too, and gets the most coalitions with which its error is still larger than ours.
"""

import sys
import time
from dataclasses import replace
from functools import cache
from itertools import starmap

import numpy as np
import shap
from measuring import REFERENCES, ROOT, print_table, significant

sys.path.insert(0, str(ROOT))

from core.analyses import common
from core.analyses.explain.focus import inputs_of
from core.analyses.explain.shap.exhaustive import MOST_EXHAUSTIVE
from core.analyses.explain.shap.game import Game
from core.analyses.explain.shap.overview import SHAP, Options
from core.analyses.explain.shap.sampled import SampledOrders
from core.analyses.explain.shap.values import attribute
from core.models.learned.encoder import Features
from core.models.learned.networks.layers import Sum
from core.results import Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file

NETWORK = REFERENCES.parent / "studies" / "swissmetro-asu-dnn.toml"
BACKGROUND = 100
# The model file, family, preset, rows explained, how many KernelExplainer does, and whether it is in plain numpy too.
CASES = {
    "MNL": (REFERENCES / "swissmetro-mnl.toml", "logit", None, 500, 100, True),
    "ASU-DNN as published": (NETWORK, "asu_dnn", "paper", 500, 40, True),
    "ASU-DNN, default": (NETWORK, "asu_dnn", None, 500, 20, True),
    "Nested logit": (REFERENCES / "swissmetro-nested.toml", "logit", None, 500, 50),
    "Cross-nested logit": (REFERENCES / "swissmetro-cross-nested.toml", "logit", None, 500, 50),
    "Latent classes": (REFERENCES / "swissmetro-latent-class.toml", "logit", None, 500, 50),
    "Mixed logit": (REFERENCES / "swissmetro-normal.toml", "logit", None, 500, 10),
    "Lognormal mixed logit": (REFERENCES / "swissmetro-lognormal.toml", "logit", None, 500, 10),
    "Swiss routes, one random coefficient": (ROOT / "tests/benchmarks/routes-one-random.toml", "logit", None, 500, 10),
    "Swiss routes, three": (ROOT / "tests/benchmarks/routes-three-random.toml", "logit", None, 500, 10),
    "Probit": (REFERENCES / "swissmetro-mnl.toml", "probit", None, 20, 10),
    "F-DNN as published": (NETWORK, "f_dnn", "paper", 40, 10),
    "F-DNN, default": (NETWORK, "f_dnn", None, 100, 10),
    "Boosted trees": (NETWORK, "boosted_trees", None, 100, 10),
    "Attention network": (NETWORK, "attention", None, 20, 10),
}
SAMPLED = {
    "Probit": (REFERENCES / "swissmetro-mnl.toml", "probit"),
    "ResLogit": (REFERENCES / "swissmetro-mnl.toml", "reslogit"),
    "F-DNN, default": (NETWORK, "f_dnn"),
    "Boosted trees": (NETWORK, "boosted_trees"),
    "Attention network": (NETWORK, "attention"),
    "Convolutional network": (NETWORK, "cnn"),
    "London MNL": (NETWORK.with_name("lpmc-base.toml"), "logit"),
}
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter


def timed(work, *arguments):
    start = clock()
    return work(*arguments), clock() - start


def softmax(utilities):
    """From (alternatives, rows) to the (rows, alternatives) that shap wants."""
    shares = np.exp(utilities - utilities.max(axis=0))
    return (shares / shares.sum(axis=0)).T


def plain_logit(model, keys):
    b = dict(zip(model.estimates.names, model.estimates.values, strict=True))

    def predict(matrix):
        x = dict(zip(keys, matrix.T, strict=True))
        time, cost = b["b_time"] / 100, b["b_cost"] / 100
        fare = cost * (x["GA"] == 0)
        train = b["asc_train"] + time * x["TRAIN_TT"] + fare * x["TRAIN_CO"]
        car = b["asc_car"] + time * x["CAR_TT"] + cost * x["CAR_CO"]
        return softmax(np.array([train, time * x["SM_TT"] + fare * x["SM_CO"], car]))

    return predict


def plain(total):
    """A sum of layers in numpy, working in place."""
    found = None
    for layer, below in total.terms:
        if isinstance(below, Sum):
            below = plain(below)
            np.maximum(below, 0, out=below)
        weight, bias = plain_layer(layer)
        product = below @ weight
        if bias is not None:
            product += bias
        found = product if found is None else np.add(found, product, out=found)
    return found


@cache
def plain_layer(layer):
    return layer.signed().numpy(), None if layer.bias is None else layer.bias.numpy()


def plain_network(model):
    network, codings = model.predictor.network, model.facts.codings

    def utilities(attributes, people):
        return plain(network.layers(Features(attributes, people, None, None, None))[1])[..., 0].mean(axis=1)

    def predict(matrix):
        attributes = np.concatenate([codings[k].features(matrix[:, k:6:2].T) for k in (0, 1)], axis=-1)[:, None]
        people = np.hstack([codings[k].features(matrix[:, k + 4]) for k in (2, 3)])
        size = 512 // model.fit.training.members  # so that it works in the processor's cache
        pieces = (slice(at, at + size) for at in range(0, len(matrix), size))
        return softmax(np.hstack([utilities(attributes[:, :, each], people[each]) for each in pieces]))

    return predict


@cache
def fitted(path, family, preset):
    study = open_model_file(path).renamed(path.stem, "m")
    study = study.with_model("m", study.models["m"].with_options(family=family).with_learning(preset=preset))
    return study.with_result("m", estimate(study, "m", Progress()))


def ours(study, rows, their_rows, precision):
    """The rows that KernelExplainer is to do, which have every input; our values for them; and our ms a row."""

    def run():
        result = study.results["m"]
        fresh = study.with_result("m", replace(result, model=replace(result.model)))  # one with nothing cached
        SHAP.run(fresh, "m", Options(rows=1, background=1, precision=precision), Progress())
        return timed(SHAP.run, fresh, "m", Options(rows=rows, background=BACKGROUND, precision=precision), Progress())

    finding, seconds = min((run() for _ in range(3 if rows == 500 else 1)), key=lambda each: each[1])
    inputs = inputs_of(study, "m")
    sample = common.sampled(study.choices(), rows, inputs.seed)
    full = np.flatnonzero(inputs.used(sample).all(axis=0))[:their_rows]
    values = np.reshape([row[3] for row in finding.tables["values"].rows], (rows, -1, len(inputs)))
    return sample.take(full), values[full], 1000 * seconds / rows


def peer(study, some, has_plain=False):
    """From a number of coalitions to KernelExplainer's values, and its ms a row."""
    model, inputs = study.choice_model("m"), inputs_of(study, "m")
    background, own = inputs.background(BACKGROUND).values.T, inputs.values(some).T
    candidates = [lambda x: model.probabilities(inputs.build(some, x.T.copy(), np.zeros(len(x), dtype=int))).T]
    if has_plain:
        candidates.append(plain_network(model) if model.fit.training else plain_logit(model, [i.key for i in inputs]))
        assert np.allclose(*(each(background) for each in candidates))
    many = np.tile(background, (100, 1))
    predict = min(candidates, key=lambda each: min(timed(each, many)[1] for _ in range(2)))
    explainer = shap.KernelExplainer(predict, background)
    explainer.shap_values(own[:1], l1_reg=0, silent=True)

    def explain(coalitions="auto"):
        np.random.seed(0)
        values, seconds = timed(lambda: explainer.shap_values(own, nsamples=coalitions, l1_reg=0, silent=True))
        return values.swapaxes(1, 2), 1000 * seconds / len(own)

    return explain


def exact(title, path, family, preset, rows, their_rows, has_plain=False):
    study = fitted(path, family, preset)
    some, values, each = ours(study, rows, their_rows, "exact")
    theirs, their_each = peer(study, some, has_plain)()
    gap = np.abs(values - theirs).max()
    return [title, str(rows), *map(significant, (each, their_each, their_each / each)), f"{gap:.0e}"]


def sampled(title, path, family):
    """The truth is KernelExplainer's with every coalition, or of too many inputs ours with 50 times the orders."""
    study = fitted(path, family, None)
    some, values, each = ours(study, 200, 20, "sampled")
    inputs, explain = inputs_of(study, "m"), peer(study, some)
    if len(inputs) <= MOST_EXHAUSTIVE:
        truth = explain()[0]
    else:
        route = SampledOrders(Game(study.choice_model("m"), inputs, False, Progress()), 100)
        truth = attribute(route, some, inputs.background(BACKGROUND)).values

    def error(found):
        return np.sqrt(np.mean((found - truth) ** 2))

    coalitions, (theirs, their_each) = 3 * len(inputs), explain(3 * len(inputs))
    while error((more := explain(round(1.2 * coalitions)))[0]) > error(values):
        coalitions, (theirs, their_each) = round(1.2 * coalitions), more
    times = map(significant, (each, their_each, their_each / each))
    return [title, *times, f"{error(values):.4f}", f"{error(theirs):.4f}"]


def wanted(cases):
    words = [word for word in sys.argv[1:] if word != "--cpu"] or [""]
    return [(title, *case) for title, case in cases.items() if any(word in title for word in words)]


if __name__ == "__main__":
    times = ["Whichway, ms a row", "KernelExplainer", "Times faster"]
    print_table("Exact SHAP", ["Model", "Rows", *times, "Largest difference"], starmap(exact, wanted(CASES)))
    print_table("Sampled SHAP", ["Model", *times, "Our error", "Its error"], starmap(sampled, wanted(SAMPLED)))
