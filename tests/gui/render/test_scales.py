import pytest

from core.results import Axis
from gui.render.scales import Span, ticks


@pytest.mark.parametrize(
    ("axis", "span", "labels"),
    [
        (Axis(percent=True), Span(0, 0.42), ["0%", "10%", "20%", "30%", "40%"]),
        (Axis(), Span(-0.0021, 0.0011), ["-0.002", "-0.001", "0.000", "0.001"]),
        (Axis(), Span(-7000, -5300), ["-7,000", "-6,500", "-6,000", "-5,500"]),
    ],
)
def test_ticks_are_round(axis, span, labels):
    assert [text for _, text in ticks(axis, span, 5)] == labels
