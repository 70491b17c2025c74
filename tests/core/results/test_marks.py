"""Where a chart's marks go, whoever draws them."""

import numpy as np

from core.results import Axis, Bars, Chart, floats
from core.results.extent import extent
from core.results.swarm import swarm


def test_floating_bars_need_not_start_at_zero():
    bars = Bars((0, 1), (1, -2), horizontal=True, starts=(4, 5))
    assert extent(Chart("", Axis(), Axis(), (bars,)), True) == (3, 5)


def test_a_swarm_parts_equal_dots_and_keeps_them_in_their_row():
    offsets = floats(swarm(np.zeros(101), np.zeros(101), 10))
    assert len(set(offsets)) == 101 and (min(offsets), max(offsets)) == (-10, 10)
