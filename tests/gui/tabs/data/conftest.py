import numpy as np
import pandas as pd
import pytest

from core.data.survey import Survey
from gui.tabs.data import DataTab
from tests.gui.kit import shown
from tests.gui.tabs.data.user import User


@pytest.fixture
def user(qtbot, document, jobs, settle):
    tab = shown(qtbot, DataTab(document, jobs), 1366, 620)
    return User(qtbot, tab, settle)


@pytest.fixture
def commute():
    """300 choices by 100 people between a bus and a car, which is offered where `owner` is 1, not 2."""
    rng = np.random.default_rng(5)
    time, owner = rng.integers(10, 60, (2, 300)), rng.random(300) < 0.8
    by_car = owner & (0.08 * (time[0] - time[1]) + rng.logistic(size=300) > 0)
    frame = pd.DataFrame(
        {
            "id": np.repeat(np.arange(100), 3),
            "time_bus": time[0],
            "time_car": time[1],
            "owner": 2 - owner,
            "fare": rng.uniform(1, 4, 300),
            "<b>a&b</b>": np.tile([1, 2, 3], 100),
        },
        dtype=float,
    )
    return Survey(frame.assign(choice=pd.Categorical(np.where(by_car, "car", "bus"))), "commute.csv")


@pytest.fixture
def opened(user, commute):
    user.open(commute)
    return user
