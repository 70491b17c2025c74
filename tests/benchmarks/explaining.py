"""SHAP beside shap's KernelExplainer, on the same rows and background.

Whichway's time is the whole analysis, with its charts and tables. KernelExplainer gets the faster of two prediction
functions: the model's own, and plain numpy on a matrix of the inputs. It is timed on fewer rows, being linear in them.
"""

import sys
import time
from dataclasses import replace
from functools import cache

import numpy as np
import shap
from measuring import REFERENCES, ROOT, print_table, significant

sys.path.insert(0, str(ROOT))

from core.analyses import common
from core.analyses.explain.focus import inputs_of
from core.analyses.explain.shap.overview import SHAP, Options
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
    "Probit": (REFERENCES / "swissmetro-mnl.toml", "probit", None, 20, 10),
    "F-DNN as published": (NETWORK, "f_dnn", "paper", 40, 10),
    "F-DNN, default": (NETWORK, "f_dnn", None, 100, 10),
    "Boosted trees": (NETWORK, "boosted_trees", None, 100, 10),
    "Attention network": (NETWORK, "attention", None, 20, 10),
    "London MNL, sampled": (NETWORK.with_name("lpmc-base.toml"), "logit", None, 200, 10),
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


def compare(title, path, family, preset, rows, their_rows, has_plain=False):
    study = open_model_file(path)
    name = next(iter(study.models))
    study = study.with_model(name, study.models[name].with_options(family=family).with_learning(preset=preset))
    result = estimate(study, name, Progress())

    def ours(count):
        fresh = study.with_result(name, replace(result, model=replace(result.model)))  # one with nothing cached
        SHAP.run(fresh, name, Options(rows=1, background=1), Progress())
        return timed(SHAP.run, fresh, name, Options(rows=count, background=BACKGROUND), Progress())

    finding, seconds = min((ours(rows) for _ in range(3 if rows == 500 else 1)), key=lambda each: each[1])
    model, inputs = result.model, inputs_of(study.with_result(name, result), name)
    sample = common.sampled(study.choices(), rows, inputs.seed)
    full = np.flatnonzero(inputs.used(sample).all(axis=0))[:their_rows]
    some, background = sample.take(full), inputs.background(BACKGROUND).values.T

    candidates = [lambda x: model.probabilities(inputs.build(some, x.T.copy(), np.zeros(len(x), dtype=int))).T]
    if has_plain:
        candidates.append(plain_network(model) if model.fit.training else plain_logit(model, [i.key for i in inputs]))
        assert np.allclose(*(each(background) for each in candidates))
    many = np.tile(background, (100, 1))
    predict = min(candidates, key=lambda each: min(timed(each, many)[1] for _ in range(2)))
    explainer = shap.KernelExplainer(predict, background)
    explainer.shap_values(inputs.values(some).T[:1], l1_reg=0, silent=True)
    theirs, their_seconds = timed(lambda: explainer.shap_values(inputs.values(some).T, l1_reg=0, silent=True))

    values = np.reshape([row[3] for row in finding.tables["values"].rows], (rows, -1, len(inputs)))[full]
    each, their_each = 1000 * seconds / rows, 1000 * their_seconds / len(full)
    gap = np.abs(values - theirs.swapaxes(1, 2)).max()
    return [title, str(rows), *map(significant, (each, their_each, their_each / each)), f"{gap:.0e}"]


if __name__ == "__main__":
    wanted = [title for title in CASES if any(word in title for word in sys.argv[1:])] or CASES
    header = ["Model", "Rows", "Whichway, ms a row", "KernelExplainer", "Times faster", "Largest difference"]
    print_table(f"SHAP, with a background of {BACKGROUND}", header, (compare(each, *CASES[each]) for each in wanted))
