import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from core.data.survey import Survey
from core.spec import Alternative, Data, Model, Parameter, Setup
from core.study.study import Study


def test_each_click_is_one_labelled_step_and_shows_in_the_equations(traveller, document):
    user, before = traveller, document.model
    user.cell("Cost", "bus")
    assert document.undo_label == "untick Cost for bus"
    assert "asc_bus + b_time × time + b_wait × wait\n" in user.terms.equations.view.toPlainText()
    user.qtbot.keyClick(user.terms.view, Qt.Key_Space)
    assert (document.undo_label, document.model) == ("tick Cost for bus", before)
    user.cell("Terminal waiting time", "car")  # a car has none
    user.qtbot.keyClick(user.terms.view, Qt.Key_Delete)
    assert "b_wait" not in document.model.parameters
    for _ in range(3):
        document.undo()
    assert document.model is before


def open_destinations(user, places):
    utilities = dict.fromkeys(places, "b_time * time") | {places[0]: "0"}
    model = Model(utilities=utilities, parameters={"b_time": Parameter()})
    setup = Setup(
        data=Data(choice="choice"), alternatives={name: Alternative(code=at) for at, name in enumerate(places)}
    )
    user.open(Study(Survey(pd.DataFrame({"choice": np.arange(30.0), "time": np.arange(30.0)})), setup, {"m": model}))
    return user.terms.view, user.terms.view.header


def test_long_names_take_two_lines_and_leave_room_for_a_row(user):
    view, header = open_destinations(user, [f"Large plug-in hybrid SUV ({seats} seats)" for seats in range(12)])
    assert header.slanted and " ".join(header.lines_of(8)) == "Large plug-in hybrid SUV (7 seats)"
    view.setFixedHeight(145)
    assert view.viewport().height() >= view.rowHeight(0)


def test_thirty_destinations_are_in_view_with_their_whole_names(user, document):
    places = [f"Centre {number} North" for number in range(30)]
    view, header = open_destinations(user, places)
    assert header.count() == 31 and view.horizontalScrollBar().maximum() == 0
    assert header.height() > header.slanted * 0.8 and header.slanted > header.fontMetrics().horizontalAdvance(
        places[-1]
    )
    user.cell("time", places[-1])
    assert [name for name, text in document.model.utilities.items() if text == "0"] == [places[0], places[-1]]
    assert places[-1] in view.currentIndex().data(Qt.ToolTipRole)


def test_names_slant_only_while_they_do_not_fit(traveller):
    header = traveller.terms.view.header
    flat = header.height()
    assert not header.slanted
    traveller.terms.view.setFixedWidth(270)
    assert header.slanted and header.height() > flat
    traveller.terms.view.setFixedWidth(800)
    assert not header.slanted and header.height() == flat


def test_a_row_outlives_its_last_tick_so_that_it_can_be_moved(traveller, document):
    traveller.cell("Party size", "air")
    assert "psize" not in document.model.utilities["air"]
    traveller.cell("Party size", "car")
    assert document.model.utilities["car"].endswith("b_psize_car * psize")


def test_knots_and_categories_come_from_the_data(traveller, document):
    user, shape = traveller, traveller.terms.panel.shape
    user.cell("In-vehicle time")
    user.choose(shape.transform, "Piecewise linear")
    thirds = np.quantile(document.study.survey.frame["invt"], [1 / 3, 2 / 3])
    np.testing.assert_allclose([float(knot) for knot in shape.knots.text().split()], thirds, atol=5)
    user.enter(shape.knots, "600, 200")
    assert {"b_time_to_200", "b_time_200_to_600", "b_time_over_600"} <= document.model.parameters.keys()
    user.cell("Party size")
    user.choose(shape.transform, "Categories")
    assert shape.base.currentText() == "1"
    user.choose(shape.base, "2")
    assert "(psize == 1)" in document.model.utilities["air"]
    assert "(psize == 2)" not in document.model.utilities["air"]


def test_a_bad_number_is_explained_and_changes_nothing(traveller, document):
    user, editor = traveller, traveller.terms.panel.parameter
    user.cell("Cost")
    user.enter(editor.limits["upper"], "0")
    user.enter(editor.name, "b_fare")
    user.enter(editor.limits["upper"], "lots")
    assert "“lots” is not a number." in [problem.cause for problem in user.tab.doctor.list.problems]
    assert (editor.limits["upper"].text(), document.model.parameters["b_fare"]) == ("0", Parameter(upper=0.0))


def test_zones_share_one_column_and_odd_names_stay_text(user, document):
    random, zones, trips, odd = np.random.default_rng(0), 500, 20, "<b>a&b</b>"
    columns = {"trip": np.repeat(range(trips), zones), "zone": np.tile(range(zones), trips)}
    columns |= {"went": (columns["zone"] == columns["trip"]) * 1.0, odd: random.random(zones * trips)}
    data = Data(choice="went", situation="trip", alternative="zone")
    setup = Setup(data=data, alternatives={"*": Alternative(attributes={odd: odd})})
    user.open(Study(Survey(pd.DataFrame(columns)), setup))
    assert user.terms.view.model().headerData(1, Qt.Orientation.Horizontal) == "All 500 alternatives"
    assert user.rows() == [odd]
    assert f"`{odd}`" in user.terms.equations.view.toPlainText()
    user.trigger(user.trigger(user.terms.utilities, "Give its own utility to"), "7")
    assert list(document.model.utilities) == ["*", "7"]
    assert len(user.tab.show_page("Nests").tree.places) == zones + 1


def test_a_threshold_is_moved_in_its_row(traveller, document):
    user, model = traveller, document.model.with_parameter("b_time_beyond_300", selected=True)
    bent = {key: f"{text} + b_time_beyond_300 * max(time - 300, 0)" for key, text in model.utilities.items()}
    document.edit_model("advise", model.but(utilities=bent))
    user.cell("In-vehicle time beyond 300")
    (entry,) = user.terms.panel.shape.thresholds.entries
    user.enter(entry, "")
    assert entry.text() == "300" and "can't be blank" in user.tab.doctor.list.problems[0].cause
    user.enter(entry, "450")
    assert document.model.utilities["bus"].endswith(" + b_time_beyond_450 * max(time - 450, 0)")
    assert document.model.selected == ["b_time_beyond_450"] and user.rows()[-1] == "In-vehicle time beyond 450"


def test_a_spread_is_fixed_beside_its_coefficient(traveller, document):
    user, editor = traveller, traveller.terms.panel.parameter
    document.edit_model("mix", mixed := document.model.with_parameter("b_cost", distribution="normal"))
    user.cell("Cost")
    user.choose(editor.which, "b_cost_sd")
    user.enter(editor.limits["fixed"], "0.01")
    assert document.model.parameters["b_cost_sd"] == Parameter(fixed=0.01) and not editor.name.isVisible()
    user.enter(editor.limits["fixed"], "")
    assert document.model == mixed
