"""Small surveys with a known truth, made without the engine, and short ways to fit them."""

import numpy as np
import pandas as pd
import pytest

from core.data.survey import Survey
from core.results import InputError, Progress
from core.spec.file import parse_spec
from core.study.fitting import estimate
from core.study.opening import open_model_file
from core.study.study import Study

MODES = ("a", "b", "c")
TRUTH = {"asc_b": 0.5, "asc_c": -0.3, "b_time": -1.0, "b_cost": -0.6}


def attributes(people=300, tasks=2, seed=0, modes=MODES):
    random = np.random.default_rng(seed)
    rows = people * tasks
    frame = pd.DataFrame({"id": np.repeat(np.arange(people), tasks), "task": np.tile(np.arange(tasks), people)})
    frame["income"] = random.uniform(1, 5, people).repeat(tasks)
    frame["female"] = random.integers(0, 2, people).repeat(tasks)
    for mode in modes:
        frame[f"time_{mode}"] = random.uniform(0.2, 4, rows)
        frame[f"cost_{mode}"] = random.uniform(0.2, 4, rows)
        frame[f"av_{mode}"] = (random.random(rows) < 0.75).astype(int) if mode == "c" else 1
    return frame, random


def utilities(frame, modes=MODES, **values):
    values = TRUTH | values
    return np.array(
        [
            values.get(f"asc_{m}", 0) + values["b_time"] * frame[f"time_{m}"] + values["b_cost"] * frame[f"cost_{m}"]
            for m in modes
        ]
    )


def offered(frame, modes=MODES):
    return np.array([frame[f"av_{mode}"] == 1 for mode in modes])


def logit(scores, available):
    odds = np.exp(scores) * available
    return odds / np.maximum(odds.sum(axis=0), 1e-300)


def logsum(scores, available):
    return np.log((np.exp(scores) * available).sum(axis=0))


def probabilities(frame, **values):
    """Of the plain logit, worked out by hand."""
    return logit(utilities(frame, **values), offered(frame))


def with_choices(frame, scores, modes=MODES):
    return frame.assign(choice=np.array(modes)[np.where(offered(frame, modes), scores, -np.inf).argmax(axis=0)])


def logit_survey(people=300, tasks=2, seed=0, modes=MODES):
    frame, random = attributes(people, tasks, seed, modes)
    return with_choices(frame, utilities(frame, modes) + random.gumbel(size=(len(modes), len(frame))), modes)


def as_long(wide, modes=MODES):
    """Unavailable alternatives have no row."""
    shared = [name for name in wide if not name.endswith(tuple(f"_{mode}" for mode in modes)) and name != "choice"]
    parts = [
        wide[shared].assign(mode=m, time=wide[f"time_{m}"], cost=wide[f"cost_{m}"], chosen=(wide.choice == m) * 1)[
            wide[f"av_{m}"] == 1
        ]
        for m in modes
    ]
    return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)


def model_text(
    data="", term="b_time * time + b_cost * cost", extra=None, tables="", modes=MODES, long=False, **declared
):
    """A model file. `extra` adds to an alternative's utility; keywords give parameters' settings, None removing one."""
    layout = 'situation = ["id", "task"]\nalternative = "mode"\nchoice = "chosen"' if long else 'choice = "choice"'
    lines = ["[data]", layout, data]
    for mode in modes:
        constant = f"asc_{mode} + " if mode != modes[0] else ""
        lines += [f"[alternatives.{mode}]", f"utility = '''{constant}{term} {(extra or {}).get(mode, '')}'''"]
        if not long:
            lines += [f'available = "av_{mode}"', f'attributes = {{ time = "time_{mode}", cost = "cost_{mode}" }}']
    parameters = dict.fromkeys([*(f"asc_{mode}" for mode in modes[1:]), "b_time", "b_cost"], "") | declared
    lines += [tables, "[parameters]", *(f"{name} = {{ {s} }}" for name, s in parameters.items() if s is not None)]
    return "\n".join(lines)


def survey_of(frame):
    text = [name for name in frame if not pd.api.types.is_numeric_dtype(frame[name])]
    return Survey(frame.astype(dict.fromkeys(text, "category")).reset_index(drop=True))


def study_of(frame, text):
    spec = parse_spec(text)
    return Study(survey_of(frame), spec.setup, {"m": spec.model})


def estimated(study, name="m"):
    return study.with_result(name, estimate(study, name, Progress()))


def fitted(frame, text):
    """The study, where `fit` gives only its model."""
    return estimated(study_of(frame, text))


def opened(path, data_file=None):
    return open_model_file(path, data_file).renamed(path.stem, "m")


def fit(frame, text):
    return estimate(study_of(frame, text), "m", Progress()).model


def refusal(frame, text):
    with pytest.raises(InputError) as caught:
        fit(frame, text)
    return [problem for problem in caught.value.problems if problem.severity == "error"]


def values(model):
    return dict(zip(model.reported.names, model.reported.values.tolist(), strict=True))


def errors(model, robust=True):
    return dict(zip(model.reported.names, model.reported.errors(robust).tolist(), strict=True))


def assert_same_fit(one, other, tolerance=1e-7):
    assert one.fit.converged and other.fit.converged
    assert one.fit.log_likelihood == pytest.approx(other.fit.log_likelihood, rel=1e-9)
    assert values(one) == pytest.approx(values(other), rel=tolerance)
    for robust in (True, False):
        assert errors(one, robust) == pytest.approx(errors(other, robust), rel=10 * tolerance, nan_ok=True)


def assert_recovers(model, truth):
    """Within 3.5 standard errors, and those small enough to mean something."""
    assert model.fit.converged, model.fit.problems
    found, spread = values(model), errors(model)
    for name, value in truth.items():
        assert abs(found[name] - value) < 3.5 * spread[name], (name, found[name], spread[name])
        assert spread[name] < max(0.25, abs(value) / 4), (name, spread[name])
