import numpy as np
import pandas as pd
import pytest

from core.data.guess.rows import Rows
from core.data.prepare import prepared
from core.data.profile import choice_shares, profile, rows_in_use
from core.data.survey import Survey
from core.spec import Alternative, Data, Model, Note, Setup

SURVEY = Survey(
    pd.DataFrame(
        {
            "choice": [1, 1, 2, 2, 1, 1],
            "has_car": [1, 0, 1, 1, 1, 1],
            "car_time": [10, -999, 20, 30, -1, 500],
            "weight": [1, 1, 3, 3, 2, 9],
        },
        dtype=float,
    )
)
SETUP = Setup(
    data=Data(choice="choice", keep="weight < 9", weight="weight"),
    alternatives={"bus": Alternative(code=1), "car": Alternative(code=2, available="has_car")},
    columns={"car_time": Note(missing=(-1,))},
)


@pytest.mark.parametrize("through", ["attribute", "utility"])
def test_unavailable_missing_and_filtered_cells_are_in_no_figure(through):
    car = SETUP.alternatives["car"].but(attributes={"time": "car_time"} if through == "attribute" else {})
    setup = SETUP.but(alternatives={**SETUP.alternatives, "car": car})
    rows = Rows(SURVEY, setup, [Model(utilities={"car": "b * car_time"})] * (through == "utility"))
    found = profile(rows, "car_time", rows_in_use(prepared(SURVEY, setup), len(SURVEY)))
    assert dict(found.figures) == {"Values": "3", "Lowest": "10", "Median": "20", "Mean": "20", "Highest": "30"}
    assert found.chart.x.categories == ("10", "20", "30")
    assert (
        found.note
        == "Not counted: 1 row left out; 1 row where the alternative is not available; 1 row blank or missing."
    )


@pytest.mark.parametrize("values", [np.arange(100.0), np.linspace(-1, 1, 77), np.arange(31).repeat(9) / 10])
def test_a_histogram_counts_every_value_once(values):
    rows = Rows(Survey(pd.DataFrame({"x": values})), Setup())
    (bars,) = profile(rows, "x", rows.kept).chart.marks
    assert sum(bars.values) == len(values)
    assert max(bars.values) - min(bars.values) <= 1


def test_shares_are_weighted_and_counts_are_not():
    shares = choice_shares(prepared(SURVEY, SETUP))
    assert [(each.chosen, each.available, each.share) for each in shares] == [(3, 5, 0.4), (2, 4, 0.6)]
