"""From an estimated model to scenarios, by the window's own controls."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QDialog, QLabel, QPushButton

from core.analyses.forecast import FORECAST
from core.project import open_project, save_project
from core.spec import Model
from core.spec.forecast import Change
from gui.tabs.data.dialogs import FormulaDialog
from gui.tabs.data.recipes import Piece
from gui.views.inputs import NumberBox
from gui.views.naming import NameDialog
from gui.views.widgets import Page
from tests.gui.kit import choose, enter, focus, visible

TODAY = {"air": 58 / 210, "train": 63 / 210, "bus": 30 / 210, "car": 59 / 210}


@pytest.fixture
def tab(window, estimated, settle):
    window.show_tab("forecast")
    settle()
    return window.tabs["forecast"]


def shares(tab):
    return {name: share for name, _, _, share in tab.builder.live.bars.rows}


def changes(document, title="Cheaper trains"):
    return document.study.setup.forecast.scenarios[title].changes


def test_the_page_is_ready_if_it_was_left_while_it_loaded(window, estimated, settle):
    tab = window.show_tab("forecast")
    window.show_tab("estimation")
    settle()
    window.show_tab("forecast")
    settle()
    assert tab.builder.cards and shares(tab)["train"] > TODAY["train"]


def test_the_page_loads_again_after_cancel(window, estimated, jobs, settle):
    tab = window.show_tab("forecast")
    jobs.cancel_all()
    tab.builder.refresh()
    settle()
    assert tab.builder.cards and tab.builder.start.isEnabled()


def test_a_slider_may_be_let_go_after_a_model_without_a_result_is_selected(tab, document, settle):
    slider = tab.builder.cards[0].amount.slider
    slider.setSliderDown(True)
    slider.setValue(50)
    document.edit("add a model", document.study.with_model("Other", document.model), "Other")
    tab.builder.cards[0].edited.emit(changes(document)[0].but(value=1.5))
    settle()
    assert changes(document)[0].value == 1.5 and not tab.builder.live.isVisible()


def test_no_card_is_left_from_another_scenario_or_study(tab, document):
    first = document.study
    document.edit_model("bound", document.model.with_parameter("b_time", upper=0.0))
    document.edit_setup(
        "clear", first.setup.but(forecast=first.setup.forecast.with_changes(lambda c: c.but(value=2.0)))
    )
    assert tab.builder.cards[0].amount.value == 2
    stale = document.study
    document.open(stale.with_setup(first.setup))
    tab.window().show_tab("forecast")
    assert not tab.builder.cards


def test_a_fit_that_ends_leaves_the_amount_that_is_being_typed(estimated, tab, document, qtbot, settle):
    box = tab.builder.cards[0].amount.box
    box.selectAll()
    qtbot.keyClicks(box, "3")
    estimated.fits.start()
    settle()
    qtbot.keyClicks(box, "5\r")
    assert changes(document)[0].value == 1.35


def test_a_fit_that_ends_leaves_the_option_that_is_being_typed(window, estimated, tab, qtbot, settle):
    tab.questions.choose("demand")
    settle()
    focus(qtbot, box := tab.view.options.findChild(NumberBox))
    box.selectAll()
    qtbot.keyClicks(box, "3")
    estimated.fits.start()
    settle()
    qtbot.keyClicks(window.focusWidget(), "5\r")
    assert box.value() == 35


def test_the_last_shares_do_not_pass_for_the_new_ones(tab, settle):
    tab.builder.new.click()
    assert "updating" in tab.builder.live.title.text()
    settle()
    assert tab.builder.live.title.text() == "Shares" and shares(tab) == pytest.approx(TODAY, abs=1e-6)


def test_it_fits_the_smallest_window_before_and_after_estimation(window, example, settle):
    tab = window.show_tab("forecast")
    before = tab.minimumSizeHint().width()
    window.estimate()
    settle()
    window.resize(960, 540)
    window.show_tab("forecast")
    settle()
    assert max(before, tab.minimumSizeHint().width()) <= 960


def test_a_slider_moves_the_shares_and_is_one_step_to_undo(tab, document, settle):
    card, cheaper = tab.builder.cards[0], shares(tab)
    assert cheaper["train"] > TODAY["train"]
    assert "from $51.34 to $41.07" in card.means.text()
    card.amount.slider.setSliderDown(True)
    for position in (-10, 30, 0):
        card.amount.slider.setValue(position)
    settle()
    assert shares(tab) == pytest.approx(TODAY, abs=1e-6)
    assert changes(document)[0].value == 0.8
    card.amount.slider.setValue(50)
    card.amount.slider.setSliderDown(False)
    settle()
    assert changes(document)[0].value == 1.5 and shares(tab)["train"] < TODAY["train"]
    document.undo()
    settle()
    assert shares(tab) == cheaper and card.amount.box.value() == -20


def test_a_scenario_is_built_from_menus_and_saved(tab, document, settle, tmp_path):
    builder = tab.builder
    builder.delete.click()
    tab.questions.choose("shares")
    settle()
    assert builder.empty.isVisible()
    builder.start.click()
    tab.questions.choose("scenarios")
    builder.introduce_action.trigger()
    builder.change_action.trigger()
    settle()
    new, card = builder.cards[1:]
    choose(new.like, "train")
    choose(card.attribute, "In-vehicle time")
    choose(card.action, "Add to")
    card.amount.box.setValue(-30)
    card.alternatives.click()
    card.alternatives.boxes["air"].setChecked(False)
    card.alternatives.boxes["new train"].setChecked(True)
    card.alternatives.findChild(QDialog).accept()
    enter(new.name, "<b>fast</b> & far")
    card.filter.click()
    dialog = card.findChild(FormulaDialog)
    dialog.builder.show_pieces([Piece("hinc", "<", (30.0,))])
    dialog.builder.changed.emit()
    dialog.accept()
    builder.rename.click()
    builder.findChild(NameDialog).field.setText("Rail")
    builder.findChild(NameDialog).accept()
    choose(builder.totals.kind, "a population of…")
    settle()
    assert changes(document, "Rail") == (
        Change(action="scale", attribute="cost", alternatives="air", value=0.8),
        Change(action="introduce", alternatives="<b>fast</b> & far", like="train"),
        Change(action="add", attribute="time", alternatives="<b>fast</b> & far", value=-30, where="hinc < 30"),
    )
    live = shares(tab)
    tab.questions.choose("shares")
    settle()
    rows = [row for row in tab.view.finding.finding.tables["totals"].records() if row["scenario"] == "Rail"]
    assert {row["alternative"]: row["total"] / 100_000 for row in rows} == pytest.approx(live)
    save_project(document.study, tmp_path / "p.whichway")
    assert open_project(tmp_path / "p.whichway").setup == document.study.setup


def test_a_finding_follows_the_scenarios(tab, settle):
    tab.questions.choose("shares")
    settle()
    before = tab.view.finding.finding
    tab.questions.choose("scenarios")
    tab.builder.duplicate.click()
    tab.builder.withdraw_action.trigger()
    tab.questions.choose("shares")
    settle()
    assert "car goes from 28.1% to 0.0%" in tab.view.finding.finding.summary and "to 0.0%" not in before.summary
    assert tab.view.options.form.fields["scenario"].count() == 3


def test_every_page_shows_a_finding(tab, document, settle):
    document.edit_model("fix", document.model.with_parameter("b_cost", fixed=-0.01))
    tab.estimate_requested.emit()
    settle()
    tab.go_to.emit("forecast")
    for analysis in FORECAST[1:]:
        before = tab.view.finding.finding
        tab.questions.choose(analysis.name)
        settle()
        assert tab.view.finding.finding.tables and tab.view.finding.finding is not before, analysis.name


def test_calibration_gives_a_new_model_that_needs_no_estimating(tab, document, settle):
    tab.questions.choose("calibrate")
    settle()
    assert not tab.keep.isVisible()
    targets, field = {"air": 0.14, "train": 0.13, "bus": 0.09, "car": 0.64}, tab.view.options.form.fields["targets"]
    field.click()
    for name, share in targets.items():
        field.boxes[name].setValue(100 * share)
    field.findChild(QDialog).accept()
    settle()
    tab.keep.click()
    settle()
    assert document.selected == "travel-mode calibrated" and not tab.keep.isVisible()
    tab.questions.choose("scenarios")
    settle()
    assert {name: today for name, _, today, _ in tab.builder.live.bars.rows} == pytest.approx(targets, abs=1e-8)


def test_shares_that_are_being_entered_outlast_a_fit_that_ends(window, tab, settle):
    tab.questions.choose("calibrate")
    settle()
    (field := tab.view.options.form.fields["targets"]).click()
    field.boxes["air"].setValue(14)
    window.tabs["estimation"].fits.start()
    settle()
    visible(window, QDialog)[0].accept()
    assert tab.view.options.form.settings["targets"]["air"] == 0.14


def test_another_file_is_forecast_and_exported(tab, document, settle, tmp_path, picked):
    later, target = tmp_path / "2035.csv", tmp_path / "p.csv"
    frame = document.study.survey.frame.head(40).drop(columns="choice")
    frame.assign(size=frame.individual).to_csv(later, index=False)
    picked(source=later, target=target)
    tab.builder.file_action.trigger()
    settle()
    choose(tab.builder.file.weight, "size")
    tab.builder.file.population.setValue(550)
    tab.builder.export.click()
    settle()
    table = pd.read_csv(target)
    assert table.weight.tolist() == pytest.approx([10 * each for each in range(1, 11)])
    assert (table.weight @ table[list(TODAY)] / 550).to_dict() == pytest.approx(shares(tab))
    tab.builder.file.remove.click()
    assert not document.study.setup.tables


def test_a_new_alternative_is_told_apart_from_the_one_it_copies(tab, document, settle):
    tab.builder.introduce_action.trigger()
    settle()
    new = tab.builder.cards[-1]
    choose(new.like, "bus")
    new.differ.click()
    tab.builder.cards[-1].amount.box.setValue(-50)
    settle()
    assert changes(document)[-1] == Change(action="scale", attribute="cost", alternatives="new bus", value=0.5)
    assert shares(tab)["new bus"] > shares(tab)["bus"]
    enter(new.name, "car")
    assert (new.name.text(), new.means.text()) == ("new bus", "There is already an alternative called car.")


def test_nothing_of_a_full_scenario_is_cut_off_in_the_smallest_window(window, tab, document, settle, tmp_path, picked):
    window.resize(960, 540)
    builder = tab.builder
    document.study.survey.frame.to_csv(tmp_path / "2035.csv", index=False)
    picked(source=tmp_path / "2035.csv")
    builder.file_action.trigger()
    settle()
    builder.introduce_action.trigger()
    choose(builder.totals.kind, "a population")
    for card, named in zip(builder.cards, ({"alternatives": ("air", "train", "bus")}, {}), strict=True):
        card.edited.emit(card.change.but(where="hinc > 20 and psize < 3", **named))
    settle()
    assert all(page.widget().width() <= page.viewport().width() for page in visible(builder, Page))
    worded = [*visible(builder, QPushButton), builder.cards[0].attribute]
    assert [each.accessibleName() or each.text() for each in worded if each.width() < each.sizeHint().width()] == []


def test_a_scenario_that_waits_for_a_fit_does_not_look_empty(window, estimated, document, settle):
    document.edit("change the model", document.study.with_model(document.selected, Model()))
    builder = window.show_tab("forecast").builder
    settle()
    assert builder.waiting.isVisible() and not builder.cards
    document.undo()
    settle()
    assert builder.cards and not builder.waiting.isVisible()


def test_the_total_of_target_shares_stays_in_sight(tab, settle):
    tab.questions.choose("calibrate")
    settle()
    (field := tab.view.options.form.fields["targets"]).click()
    field.boxes["air"].setValue(14)
    field.boxes["bus"].setValue(9.5)
    (dialog,) = visible(field, QDialog)
    assert "Total: 23.5%" in [each.text() for each in visible(dialog, QLabel) if each.parent() is dialog]
