"""Choices simulated from a known logit, to be laid out in many ways."""

import numpy as np
import pandas as pd
import pytest

from core.data.guess import guess_setup, open_questions
from core.data.survey import Survey


class Trips:
    """100 people make 6 choices among 3 modes. The last is not always available."""

    def __init__(self):
        self.rng = rng = np.random.default_rng(3)
        self.person, self.task = np.repeat(np.arange(1, 101), 6), np.tile(np.arange(1, 7), 100)
        self.income = rng.integers(20, 90, 100)[self.person - 1]
        self.time, self.cost = rng.integers(10, 70, (3, 600)), rng.uniform(1, 9, (3, 600)).round(2)
        self.offered = np.ones((3, 600), dtype=bool)
        self.offered[2] = rng.random(600) < 0.7
        utility = -0.05 * self.time - 0.3 * self.cost + rng.gumbel(size=(3, 600))
        self.chosen = np.where(self.offered, utility, -np.inf).argmax(axis=0)

    def wide(self, time="time_{}", cost="cost_{}", keys=("bus", "rail", "car"), **columns):
        """Without `available`, nothing says that the last mode is sometimes not offered."""
        return pd.DataFrame(
            {
                **{time.format(key): self.time[j] for j, key in enumerate(keys)},
                **{cost.format(key): self.cost[j] for j, key in enumerate(keys)},
                "income": self.income,
                **columns,
            }
        )

    def named(self, names=("bus", "rail", "car")):
        return np.array(names)[self.chosen]

    def long(self, keep_all=False):
        situation, mode = np.nonzero(self.offered.T | keep_all)
        return pd.DataFrame(
            {
                "id": self.person[situation],
                "task": self.task[situation],
                "case": situation + 1,
                "alt": np.array(["bus", "rail", "car"])[mode],
                "choice": (self.chosen[situation] == mode).astype(int),
                "time": self.time[mode, situation],
                "cost": self.cost[mode, situation],
                "income": self.income[situation],
                **({"avail": self.offered[mode, situation].astype(int)} if keep_all else {}),
            }
        )

    @staticmethod
    def survey(frame, **labels):
        kinds = {name: float if frame[name].dtype.kind in "biuf" else "category" for name in frame}
        return Survey(frame.reset_index(drop=True).astype(kinds), "trips.csv", **labels)

    def settle(self, frame, **labels):
        """The survey, its set-up with every suggested answer taken, and the questions that were asked."""
        survey = self.survey(frame, **labels)
        setup, asked = guess_setup(survey), []
        while questions := open_questions(survey, setup):
            asked.append(questions[0].text)
            setup = questions[0].answered(setup)
            assert len(asked) < 10, asked
        return survey, setup, asked


@pytest.fixture
def trips():
    return Trips()
