"""A survey whose logit is written out again without the engine."""

from functools import cache

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from tests.core import kit

DATA = 'person = "id"\ntraits = ["income", "area", "female"]'


EXTRA = {"b": "+ b_income * income", "c": '+ b_town * (area == "town")'}


def survey(people=500, placeholder=0):
    frame, random = kit.attributes(people, 3)
    frame["area"] = random.choice(["city", "town", "farm"], people, p=[0.5, 0.3, 0.2]).repeat(3)
    frame["w"] = random.uniform(0.2, 3, people).repeat(3)
    scores = kit.utilities(frame) + np.array([0 * frame.income, 0.3 * frame.income, frame.area == "town"])
    frame = kit.with_choices(frame, scores + random.gumbel(size=scores.shape))
    frame.loc[frame.av_c == 0, ["time_c", "cost_c"]] = placeholder
    return frame


def text(data="", **more):
    return kit.model_text(f"{DATA}\n{data}", extra=EXTRA, b_income="", b_town="", **more)


@cache
def fitted(weighted=True, placeholder=0):
    frame = survey(placeholder=placeholder)
    study = kit.fitted(frame, text('weight = "w"' * weighted))
    return frame, study, kit.values(study.results["m"].model)


def logit(frame, b):
    """(situations, alternatives), without the engine."""
    scores = kit.utilities(frame, **b)
    scores[1] += b["b_income"] * frame.income
    scores[2] = np.where(frame.av_c == 1, scores[2] + b["b_town"] * (frame.area == "town"), -np.inf)
    return softmax(scores, axis=0).T


class Logit(ClassifierMixin, BaseEstimator):
    classes_ = np.array(kit.MODES)

    def __init__(self, b):
        self.b = b

    def fit(self, frame, chosen):
        return self

    def __sklearn_is_fitted__(self):
        return True

    def predict_proba(self, frame):
        return logit(frame, self.b)


def column(finding, table, key):
    return np.array([row[key] for row in finding.tables[table].records()])
