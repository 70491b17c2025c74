from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.data.files import read_survey
from core.results import Progress
from core.study.fitting import estimate
from core.study.opening import open_model_file
from resources import FOLDER


def test_swissmetro_reaches_the_reference_without_a_formula(user, shared):
    tab = user.tab
    user.open(read_survey(shared / "data" / "swissmetro.dat"))
    assert (tab.state.text(), tab.onward.isEnabled(), user.document.study.models) == ("1 question", False, {})
    user.click("Confirm these codes")
    user.click("Leave out 9 rows")
    user.turn_to("Rows")
    user.click(tab.table.filters.add)
    user.fill("PURPOSE", "is", "1", "3")
    user.click(user.ok)
    for cost in ("TRAIN_CO", "SM_CO"):
        user.click(tab.table.derived.add)
        user.fill(cost)
        user.click("Add a step")
        user.fill("GA", "is", "0")
        user.click(f"Use it in place of {cost}")
        user.click(user.ok)
    assert tab.table.filters.texts == ["CHOICE is not 0", "PURPOSE is 1 or 3"]
    assert "SM_CO = SM_CO times (GA is 0)" in tab.table.derived.texts
    for name in ("seats", "headway"):
        user.remove("attribute", name, 0)
    assert (tab.state.text(), tab.summary.text()) == ("Ready", "6,768 choices among 3 alternatives, by 752 people.")
    study = user.document.study
    data, fitted = study.choices(), estimate(study, "Model 1", Progress()).model
    chosen = fitted.probabilities(data)[data.chosen, np.arange(len(data))]
    assert np.log(chosen).sum() == pytest.approx(-5331.252, abs=1e-3)
    with user.qtbot.waitSignal(tab.go_to, check_params_cb=lambda name: name == "specification"):
        user.click("Continue")


def test_codes_can_be_exchanged_and_the_answer_undone(user, shared):
    user.open(read_survey(shared / "data" / "swissmetro.dat"))
    user.choose(user.tab.overview.questions.cards[0].fields[0], "2")
    user.click("Confirm these codes")
    assert [each.code for each in user.setup.alternatives.values()] == [2, 1, 3]
    user.document.undo()
    user.settle()
    assert user.tab.overview.questions.cards[0].question.text.startswith("Which code")


def test_a_model_file_opens_ready_and_keeps_its_model(user, shared):
    study = open_model_file(shared / "reference" / "swissmetro-mnl.toml")
    user.open(study)
    for page in ("Alternatives", "Columns", "Rows"):
        user.turn_to(page)
    assert user.tab.state.text() == "Ready"
    assert user.document.study is study


def test_the_first_model_follows_the_set_up_until_it_is_touched(user, commute):
    user.open(commute)
    assert "b_time * time" in user.document.model.utilities["car"]
    assert not user.document.undo_label
    user.turn_to("Alternatives")
    user.set_cell("Alternative", 2, "auto")
    user.set_cell("time", 2, "none")
    assert "time" not in user.document.model.utilities["auto"]
    user.document.undo()
    user.settle()
    assert "time" in user.document.model.utilities["auto"]
    assert user.document.redo_label
    touched = user.document.model.with_parameter("b_time", upper=0.0)
    user.document.edit_model("bound", touched)
    user.set_cell("time", 2, "none")
    assert user.document.model.parameters == touched.parameters
    assert user.document.model.utilities["bus"] == touched.utilities["bus"]
    assert "time" not in user.document.model.utilities["auto"]


def test_choosing_a_weight_asks_its_kind_and_a_doubtful_person_is_queried(user, commute):
    user.open(commute)
    structure = user.tab.overview.structure
    assert structure.people.text() == "100 people, 3 choices each"
    user.choose(structure.weight, "<b>a&b</b>")
    title = user.tab.overview.questions.cards[0].title
    assert (title.text(), title.textFormat()) == ("What kind of weight is <b>a&b</b>?", Qt.PlainText)
    user.click("A count")
    assert user.tab.summary.text().startswith("600 choices")
    user.choose(structure.person.menus[0], "owner")
    assert "2 people, 150 choices each" in user.tab.overview.questions.cards[0].question.evidence
    user.click("No")
    assert (user.setup.data.person, user.tab.state.text()) == ((), "Ready")


def test_a_problem_is_repaired_in_a_click_and_the_repair_can_be_taken_back(user, commute):
    frame = commute.frame.copy()
    frame.loc[:2, "choice"] = None
    user.open(replace(commute, frame=frame))
    assert (user.tab.state.text(), user.document.study.models) == ("1 problem", {})
    user.click("Leave out 3 situations")
    assert user.tab.state.text() == "Ready"
    user.turn_to("Rows")
    assert user.tab.table.in_use.text().startswith("297 of 300 rows")
    user.click("Remove Where no choice is recorded")
    assert (user.setup.data.skip, user.tab.state.text()) == ((), "1 problem")


def test_correcting_the_layout_shows_its_fields_and_can_be_reversed(user, shared):
    user.open(read_survey(shared / "data" / "travelmode.csv"))
    structure, before = user.tab.overview.structure, user.setup
    user.choose(structure.shape, "Wide")
    assert not structure.alternative.isVisible()
    user.choose(structure.shape, "Long")
    assert (structure.alternative.currentText(), user.setup.essence()) == ("mode", before.essence())


def test_a_doubt_about_the_layout_tints_its_menu_until_it_is_confirmed_there(user):
    survey = read_survey(FOLDER / "examples" / "travel-mode.csv")
    some_decline = survey.frame.choice.where(survey.frame.individual % 5 < 2, 0)
    user.open(replace(survey, frame=survey.frame.assign(choice=some_decline)))
    menu, guessed = user.tab.overview.structure.shape, user.setup
    assert (menu.property("tone"), guessed.data.unconfirmed) == ("advice", ("layout:choice",))
    user.choose(menu, "Long")
    assert (menu.property("tone"), user.setup) == ("", guessed.with_data(unconfirmed=()))


def test_long_data_without_an_alternative_column_is_taken_in_order(user, shared):
    survey = read_survey(shared / "data" / "electricity.csv")
    fits = []
    for each in (survey, replace(survey, frame=survey.frame.drop(columns="alt"))):
        user.open(each)
        fits.append(estimate(user.document.study, "Model 1", Progress()).model.fit.log_likelihood)
    assert list(user.setup.alternatives) == ["option 1", "option 2", "option 3", "option 4"]
    assert user.tab.overview.structure.alternative.currentText() == "none: the rows are in order"
    assert fits[1] == pytest.approx(fits[0])


def test_an_open_question_is_in_view_on_coming_back(user, shared):
    user.open(read_survey(shared / "data" / "swissmetro.dat"))
    user.turn_to("Columns")
    user.tab.hide()
    user.tab.show()
    assert user.tab.overview.isVisible()


def test_a_time_without_a_unit_leads_to_its_field(user, commute):
    user.open(commute)
    user.click("Give times and costs their units")
    assert user.tab.columns.isVisible() and user.tab.columns.selected[0].subject == "time"
    user.enter(user.tab.columns.form.unit, "min")
    assert user.setup.note("time").unit == "min"
