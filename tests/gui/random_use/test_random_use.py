"""A few thousand random actions. pytest-qt fails a test on an exception in a slot.

Set WHICHWAY_SEEDS=2,3 to try other actions, and WHICHWAY_STUDIES=FOLDER to start from any of its model files.
"""

import os
import random
import shutil
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from core.results import InputError, Progress
from core.spec.families import FAMILIES
from core.spec.terms import Grid, Vocabulary
from core.spec.terms.family import as_rival
from core.study.fitting import estimate
from core.study.opening import open_model_file
from resources import FOLDER
from tests.core import networks
from tests.gui.random_use.checks import borrowed_layout_items
from tests.gui.random_use.user import User

SEEDS = os.environ.get("WHICHWAY_SEEDS", "1").split(",")
STUDIES = os.environ.get("WHICHWAY_STUDIES")
VISITS = (  # the study, the tab or page that the user keeps going back to, and how many actions
    ("travel-mode", "data", 350),
    ("neighbours", "data", 200),
    ("travel-mode", "specification", 400),
    ("travel-mode", "specification/Method", 200),
    ("neighbours", "specification/Influence", 200),
    ("travel-mode", "estimation", 150),
    ("travel-mode", "estimation/Compare models", 120),
    ("travel-mode", "estimation/Improve this model", 120),
    ("travel-mode", "explanation", 300),
    ("travel-mode", "forecast", 200),
    ("travel-mode", "forecast/Scenarios", 350),
    ("travel-mode", "report", 200),
    ("routes", "data", 100),
    ("routes", "specification", 100),
    ("routes", "explanation", 150),
    ("routes", "report", 100),
)


def small_study(kind, folder):
    """With two estimated models."""
    if kind == "routes":
        path = networks.model_file(folder, "b_time * time + b_link", **networks.small_town())
    else:
        path, (data,) = FOLDER / "examples" / f"{kind}.toml", (FOLDER / "examples").glob(f"{kind}*.csv")
        pd.read_csv(data).head(400 if kind == "travel-mode" else 150).to_csv(folder / data.name, index=False)
        path = shutil.copy(path, folder / path.name)
    study = open_model_file(path)
    study = study.with_model("Second", next(iter(study.models.values())))
    for name in study.models:
        study = study.with_result(name, estimate(study, name, Progress()))
    return study


def any_study(chance):
    """The start of its survey, with a second model of any family."""
    path = chance.choice([each for each in sorted(Path(STUDIES).glob("*.toml")) if "[network]" not in each.read_text()])
    study, family = open_model_file(path), chance.choice(list(FAMILIES))
    print(path.name, family)
    frame, ids = study.survey.frame, list(study.setup.data.situation)
    is_kept = (frame.groupby(ids).ngroup() if ids else frame.index) < 300
    study = replace(study, survey=replace(study.survey, frame=frame[is_kept]))
    words = Vocabulary(study.setup, study.choices().alternatives, study.survey.columns)
    study = study.with_model("Second", as_rival(Grid.read(study.models[path.stem], words), family))
    for name in study.models:
        with suppress(InputError):
            study = study.with_result(name, estimate(study, name, Progress()))
    return study


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    for name, family in FAMILIES.items():
        monkeypatch.setitem(FAMILIES, name, replace(family, defaults=replace(family.defaults, members=1, epochs=2)))


@pytest.mark.parametrize(("kind", "home", "actions"), VISITS)
@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_breaks_or_passes_for_current(window, jobs, monkeypatch, tmp_path, seed, kind, home, actions):
    before = set(threading.enumerate())
    seed = f"{seed} {kind} {home}"
    study = any_study(random.Random(seed)) if STUDIES and kind != "routes" else small_study(kind, tmp_path)
    user = User(window, study, home, seed, tmp_path, monkeypatch)
    for _ in range(actions):
        user.act()
    assert len(user.tried) > 15
    assert STUDIES or home.startswith(("data", "specification")) or user.checks.made
    assert not borrowed_layout_items()
    user.quit()
    assert jobs.shut_down(120)
    for thread in set(threading.enumerate()) - before:
        if not thread.name.startswith("engine"):  # the one pool, which is kept
            thread.join(10)
            assert not thread.is_alive(), thread.name
