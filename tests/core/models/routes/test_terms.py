import numpy as np
import pandas as pd
import pytest

from core.formula import Evaluator
from core.models.routes import terms
from core.study.routes import route_data
from tests.core import networks as kit


def roads_of(folder, **tables):
    return route_data(kit.study_of(folder, **tables))[0]


def marked(roads):
    return {each.stem: Evaluator(roads.at_turns).numbers(each.factor) for each in terms.offered(roads) if each.of_turns}


@pytest.mark.parametrize(
    "written", [np.degrees, lambda angle: np.degrees(angle) % 360, lambda angle: angle % (2 * np.pi)]
)
def test_turns_are_told_apart_however_their_angles_are_written(tmp_path, written):
    town = kit.small_town()
    roads = roads_of(tmp_path, **town)
    ends = {"from_link": roads.links.names[roads.before], "to_link": roads.links.names[roads.after]}
    turns = pd.DataFrame(ends).assign(angle=written(roads.of_turns["angle"]))
    wanted, found = marked(roads), marked(roads_of(tmp_path, turns=turns, **town))
    assert list(found) == ["left", "right", "uturn"]
    assert all(wanted[stem].any() and (found[stem] == wanted[stem]).all() for stem in found)


def test_a_tick_leaves_the_rest_of_a_typed_formula_alone(tmp_path):
    study = kit.study_of(tmp_path, "time * b_t - b_log * log(time)", parameters={"b_log": "start = 1"})
    model, roads = study.models[kit.NAME], route_data(study)[0]
    time, constant, _ = terms.offered(roads)
    assert (terms.parameter_of(model, time), terms.parameter_of(model, constant)) == ("b_t", "")
    changed = terms.with_term(terms.without_term(model, time), constant, roads)
    assert changed.parameters.keys() == {"b_log", "b_link"} and changed.parameters["b_log"].start == 1
    assert changed.utilities["*"].replace("(b_log * log(time))", "b_log * log(time)") == "-b_log * log(time) + b_link"


def test_a_first_model_has_no_term_that_the_network_lacks(tmp_path):
    one_way = kit.LINKS[kit.LINKS.link != "da"]
    data = route_data(kit.study_of(tmp_path, links=one_way, paths=kit.paths(["in oa"])))
    assert terms.first_model(*data).utilities == {"*": "b_time * time + b_link"}


def test_a_first_model_rules_out_a_turn_that_nobody_makes(tmp_path):
    for routes, fixed in ((["in oa ad", "in ob bd"], -20), (["in oa ad da"], None)):
        model = terms.first_model(*route_data(kit.study_of(tmp_path, paths=kit.paths(routes))))
        assert model.parameters["b_uturn"].fixed == fixed
