from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent

from core.data.survey import Survey
from core.spec import Alternative, Data, Parameter, Setup
from core.study.study import Study

Key = Qt.Key


def test_each_click_is_one_labelled_step_and_shows_in_the_equations(traveller, document):
    user, before = traveller, document.model
    user.cell("Cost", "bus")
    assert document.undo_label == "untick Cost for bus"
    assert "asc_bus + b_time × time + b_wait × wait\n" in user.terms.equations.view.toPlainText()
    user.qtbot.keyClick(user.terms.view, Key.Key_Space)
    assert (document.undo_label, document.model) == ("tick Cost for bus", before)
    user.cell("Terminal waiting time", "car")  # a car has none
    user.qtbot.keyClick(user.terms.view, Key.Key_Delete)
    assert "b_wait" not in document.model.parameters
    for _ in range(3):
        document.undo()
    assert document.model is before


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


def test_the_doctor_finds_a_constant_on_every_alternative_and_repairs_it(traveller):
    user = traveller
    user.cell("Constant", "car")
    problem = user.diagnosis()[0]
    assert (problem.severity, user.tab.doctor.badge.text()) == ("error", "1 problem to solve")
    user.press(user.tab.doctor, problem.repairs[0].label)
    assert not [each for each in user.diagnosis() if each.severity == "error"]


def test_the_editor_completes_underlines_and_declares(traveller, document):
    user, page = traveller, traveller.tab.show_page("Formulas")
    editor, before = page.editor, document.model
    editor.moveCursor(editor.textCursor().MoveOperation.End)
    user.qtbot.keyClicks(editor, " + b_rich * boxcox(hin")
    user.qtbot.keyClick(editor.completer.popup(), Key.Key_Return)
    user.qtbot.keyClicks(editor, ", bend) ")
    user.qtbot.keyClick(editor, Key.Key_Return)
    marks = editor.extraSelections()
    wavy = [mark.cursor.selectedText() for mark in marks if mark.format.underlineStyle().name == "WaveUnderline"]
    assert (wavy, document.model) == (["b_rich", "bend"], before)
    for name in wavy:
        user.press(page, f"Declare {name} as a parameter")
    assert document.model.utilities["air"].endswith("+ b_rich * boxcox(hinc, bend)")
    assert document.model.parameters["bend"].start == 1
    user.tab.show_page("Terms")
    assert user.rows()[-1] == "Household income"
    document.undo()
    assert document.model is before


def test_half_typed_text_is_never_lost(traveller, document):
    user, page = traveller, traveller.tab.show_page("Formulas")
    page.editor.setPlainText("asc_air + (b_")
    page.alternatives.setCurrentRow(1)
    user.tab.show_page("Terms")
    user.cell("Cost", "air")
    assert any("typed for air" in problem.cause for problem in user.diagnosis())
    document.edit("rename", document.study.renamed(document.selected, "Other"), "Other")
    user.tab.show_page("Formulas").alternatives.setCurrentRow(0)
    assert page.editor.toPlainText() == "asc_air + (b_"
    user.click(page.discard)
    assert page.editor.toPlainText() == document.model.utilities["air"]


def test_discarding_a_valid_formula_does_not_apply_it(traveller, document):
    page, before = traveller.tab.show_page("Formulas"), document.model
    traveller.tab.activateWindow()
    page.editor.setFocus()
    traveller.qtbot.waitUntil(page.editor.hasFocus)
    page.editor.setPlainText("asc_air")
    traveller.click(page.discard)
    assert document.model is before


def test_a_parameter_keeps_its_settings_when_it_moves_between_formulas(traveller, document):
    document.edit_model("bound", document.model.with_parameter("b_party_air", lower=-2.0))
    page = traveller.tab.show_page("Formulas")
    for at, text in enumerate(["asc_air", "b_party_air * psize"]):
        page.alternatives.setCurrentRow(at)
        page.editor.setPlainText(text)
        traveller.click(page.apply)
        assert ("b_party_air" in document.model.parameters) == bool(at)
    assert document.model.parameters["b_party_air"].lower == -2


def test_dragging_moves_a_member_and_with_ctrl_crosses_it(traveller, document):
    user, page = traveller, traveller.tab.show_page("Nests")

    def drag(member, onto, modifier=Qt.KeyboardModifier.NoModifier):
        user.select(page.tree, member)
        point = QPointF(page.tree.visualItemRect(page.tree.findItems(onto, Qt.MatchFlag.MatchRecursive)[0]).center())
        page.tree.dropEvent(
            QDropEvent(point, Qt.DropAction.CopyAction, QMimeData(), Qt.MouseButton.LeftButton, modifier)
        )
        user.settle()
        return {name: list(nest.members) for name, nest in document.model.nests.items()}

    for member in ("bus", "air"):
        user.select(page.tree, member)
        user.click(page.new)
    assert drag("train", "nest 1") == {"nest 1": ["bus", "train"], "nest 2": ["air"]}
    assert drag("train", "air", Qt.KeyboardModifier.ControlModifier)["nest 2"] == ["air", "train"]
    assert document.model.family_name == "Cross-nested logit"
    assert drag("nest 2", "nest 1")["nest 1"] == ["bus", "train", "nest 2"]
    assert drag("nest 1", "nest 2")["nest 2"] == ["air", "train"]
    assert "can't go into" in user.tab.doctor.list.problems[0].cause


def test_the_family_list_leads_to_nests_and_a_new_nest_asks_for_its_members(traveller, document):
    user = traveller
    user.press(user.tab.show_page("Family"), "Nested logit…")
    user.press(user.tab, "New nest")
    dialog = user.dialog()
    for name in ("bus", "train"):
        assert not dialog.confirm.isEnabled() and not document.model.nests
        user.click(dialog.boxes[name])
    user.click(dialog.confirm)
    assert {name: list(nest.members) for name, nest in document.model.nests.items()} == {
        "train and bus": ["train", "bus"]
    }
    assert not [each for each in user.diagnosis() if each.severity == "error"]


def test_taste_variation_and_then_a_probit(traveller, document):
    user, page, before = traveller, traveller.tab.show_page("Taste variation"), document.model
    for name in ("b_time", "b_cost"):
        user.select(page.list, name)
        user.choose(page.distribution, "Lognormal, negative")
        user.click(page.correlated)
    user.pick(page.shifts.adder, "income")
    user.click(page.add_component)
    dialog = user.dialog()
    for at in (1, 2):
        user.click(list(dialog.boxes.values())[at])
    user.click(dialog.confirm)
    model = document.model
    assert model.options.correlated == ("b_time", "b_cost")
    assert model.parameters["b_cost"] == Parameter(distribution="negative_lognormal", shift="g_hinc_cost * hinc")
    assert model.parameters["ec_train_bus"] == Parameter(distribution="normal", fixed=0.0)
    user.click(user.tab.show_page("Family").families.buttons["probit"])
    assert document.model == before.with_options(family="probit")
    assert not user.tab.show_page("Taste variation").isVisible()


def test_a_scale_per_source_is_a_switch(traveller, document):
    setup, before = document.study.setup, document.model
    document.edit_setup("derive", setup.but(variables={"alone": "psize == 1"}))
    traveller.settle()
    page = traveller.tab.show_page("Family")
    traveller.pick(page.scaled, "alone")
    assert document.model.utilities["car"] == "where(alone == 0, scale_alone_0, 1) * (b_time * time + b_cost * cost)"
    traveller.click(page.scaled)
    assert document.model == before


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


def test_an_unready_study_is_sent_to_the_data_tab(traveller, document):
    traveller.open(replace(document.study, setup=Setup(), models={}))
    with traveller.qtbot.waitSignal(traveller.tab.go_to) as sent:
        traveller.press(traveller.tab.waiting, "Go to Data")
    assert sent.args == ["data"]


def test_several_coefficients_get_a_distribution_in_one_step(traveller, document):
    page = traveller.tab.show_page("Taste variation")
    traveller.select(page.list, "b_time", "b_cost")
    traveller.choose(page.distribution, "Normal")
    traveller.click(page.correlated)
    assert tuple(document.model.random) == document.model.options.correlated == ("b_time", "b_cost")
    document.undo()
    document.undo()
    assert not document.model.random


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


def test_a_second_nest_is_asked_for_while_the_first_is_selected(traveller, document):
    page = traveller.tab.show_page("Nests")
    for pair in (("air", "car"), ("train", "bus")):
        traveller.click(page.new)
        dialog = traveller.dialog()
        for name in pair:
            traveller.click(dialog.boxes[name])
        traveller.click(dialog.confirm)
    assert [list(nest.members) for nest in document.model.nests.values()] == [["air", "car"], ["train", "bus"]]


def test_a_draft_does_not_outlast_its_utility(traveller, document):
    traveller.tab.show_page("Formulas").editor.setPlainText("asc_air + (")
    traveller.tab.show_page("Terms")
    traveller.trigger(traveller.trigger(traveller.terms.utilities, "Give all the utility of"), "car")
    traveller.tab.show_page("Formulas")
    assert not document.unfinished


def test_willingness_to_pay_space_stays_off_while_every_other_coefficient_is_fixed(traveller, document):
    model = document.model
    others = {name: Parameter(fixed=-0.01) for name in model.parameters if name.startswith("b_") and name != "b_cost"}
    document.edit_model("fix", fixed := model.but(parameters=model.parameters | others))
    page = traveller.tab.show_page("Family")
    traveller.click(page.priced)
    assert document.model == fixed and not page.priced.isChecked()
