import pytest

from core.analyses.fit.nest_diagram import nest_diagram
from core.results import Boxes, Links
from core.spec.file import parse_spec
from tests.core import kit
from tests.core.analyses.kit import rows, run, varied
from tests.core.models.families import FAMILIES, MODES


def test_lambda_is_tested_against_one():
    study = kit.fitted(varied(), FAMILIES["nested"])
    model = study.results["m"].model
    t = (kit.values(model)["l"] - 1) / kit.errors(model)["l"]
    assert rows(run("nests", study), "nests", "nest")["n"]["t"] == pytest.approx(t)
    assert rows(run("estimates", study), "parameters", "parameter")["l"]["t"] == pytest.approx(t)
    assert "closer substitutes within n" in run("nests", study).summary


def test_the_diagram_has_every_node_and_edge():
    chart = nest_diagram(parse_spec(FAMILIES["network"]).model, MODES)
    places = [place for mark in chart.marks if isinstance(mark, Boxes) for place in zip(mark.x, mark.y, strict=True)]
    assert len(set(places)) == 8
    assert [len(mark.ends) for mark in chart.marks if isinstance(mark, Links)] == [8]
