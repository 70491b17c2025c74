import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from core.project import open_project, save_project
from core.spec import Model, Nest
from core.study import holdout
from gui.tabs.estimation import fits


@pytest.fixture
def click(qtbot, settle):
    def click(widget, wait=True):
        assert widget.isVisible() and widget.isEnabled()
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(8, widget.height() // 2))
        if wait:
            settle()

    return click


@pytest.fixture
def family(window, example, settle):
    tab = window.show_tab("specification")
    settle()
    return tab.show_page("Family")


@pytest.fixture
def hold(monkeypatch):
    """Makes a module's fits wait, just before they end, until the event is set."""
    event = threading.Event()

    def hold(module, name="estimate"):
        fit = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *arguments: (fit(*arguments), event.wait(30))[0])
        return event

    yield hold
    event.set()


def open_comparison(qtbot, window):
    tab = window.show_tab("estimation")
    qtbot.mouseClick(tab.bar, Qt.MouseButton.LeftButton, pos=tab.bar.tabRect(1).center())
    return tab.compare


def pages(window):
    bar = window.tabs["specification"].bar
    return [bar.tabText(at) for at in range(bar.count()) if bar.isTabVisible(at)]


def test_train_compare_save_and_reopen(qtbot, window, document, family, click, settle, tmp_path):
    window.models.duplicate.trigger()
    click(family.families.buttons["asu_dnn"])
    click(window.header.estimate)
    tab = window.tabs["estimation"]
    assert "wait gives away the choice" in tab.problems.problems[0].cause
    click(next(each for each in tab.problems.findChildren(QPushButton) if each.text() == "It was known beforehand"))
    trained = tab.view.finding.finding
    assert "ASU-DNN" in trained.title
    view = open_comparison(qtbot, window)
    view.form.fields["held_out"].setValue(25)
    click(view.run)
    table = view.finding.finding.tables["comparison"]
    assert {row[1] for row in table.rows} == {"Multinomial logit", trained.title}

    save_project(document.study, tmp_path / "p.whichway")
    document.open(open_project(tmp_path / "p.whichway"))
    settle()
    view = open_comparison(qtbot, window)
    assert view.finding.isVisible() and view.finding.finding.tables["comparison"].texts() == table.texts()
    assert all(map(document.study.is_current, document.study.results)) and not document.is_modified


def test_another_family_is_added_from_the_comparison(qtbot, window, document, example, settle):
    menu = open_comparison(qtbot, window).rival.families
    for title in ("Probit", "Alternative-specific network (ASU-DNN)", "Probit"):
        menu.aboutToShow.emit()
        next(each for each in menu.actions() if each.text() == title).trigger()
        settle()
    families = {name: model.options.family for name, model in document.study.models.items()}
    assert families == {"travel-mode": "logit", "Probit": "probit", "ASU-DNN": "asu_dnn", "Probit 2": "probit"}
    assert document.selected == "travel-mode"
    document.select("Probit")
    assert document.model.utilities == example.models["travel-mode"].utilities

    tab = window.tabs["estimation"]
    tab.bar.setCurrentIndex(2)
    assert "no advice" in tab.improve.empty.title.text() and not tab.improve.estimate.isVisible()


def test_split_by_row_is_offered_only_where_there_is_another_way_to_split(qtbot, window, document, example):
    by_row = open_comparison(qtbot, window).form.fields["by_row"]
    assert not by_row.isVisible()
    document.edit_setup("people", example.setup.with_data(person="individual"))
    assert by_row.isVisible()


def test_a_stale_comparison_is_not_shown_and_undo_brings_it_back(qtbot, window, document, example, click):
    view = open_comparison(qtbot, window)
    click(view.run)
    shown = view.finding.finding
    document.edit_model("seed", document.model.with_options(seed=2))
    assert view.finding.finding is None and "out of date" in view.empty.title.text()
    click(view.run)
    document.undo()
    assert view.finding.finding is shown


def test_a_comparison_that_an_edit_overtakes_is_not_shown(qtbot, window, document, example, click, settle, hold):
    holdout._refits.clear()
    view, release = open_comparison(qtbot, window), hold(holdout, "fit_choices")
    click(view.run, wait=False)
    click(view.busy.cancel, wait=False)
    click(view.run, wait=False)
    document.edit_model("seed", document.model.with_options(seed=2))
    release.set()
    settle()
    assert view.finding.finding is None and view.empty.isVisible()
    document.undo()
    assert view.finding.isVisible()


def test_training_shows_its_loss_and_can_be_cancelled(qtbot, window, document, family, click, settle, hold):
    click(family.families.buttons["f_dnn"])
    document.edit_model("trust", document.model.with_learning(trusted=["wait"]))
    release = hold(fits)
    click(window.header.estimate, wait=False)
    tab = window.tabs["estimation"]
    qtbot.waitUntil(tab.curve.isVisible, timeout=90_000)
    assert tab.curve.chart.y.label == "Held-out cross-entropy"
    click(tab.busy.cancel, wait=False)
    release.set()
    settle()
    assert not document.study.results


def test_a_logit_survives_a_tour_of_the_learned_families(window, document, family, click):
    members = list(document.study.choices().alternatives[1:3])
    document.edit_model(
        "nest", document.model.with_parameter("lam").but(nests={"n": Nest(members=members, lambda_="lam")})
    )
    before, all_pages = document.model, pages(window)
    click(family.families.buttons["boosted_trees"])
    assert pages(window) == ["Family", "Inputs"]
    click(family.families.buttons["l_mnl"])
    assert pages(window) == ["Family", "Inputs", "Terms", "Formulas"] and family.training.strip.isVisible()
    assert not family.families.buttons["cnn"].isVisible()
    click(family.families.advanced.switch)
    click(family.families.buttons["cnn"])
    for _ in range(2):
        click(family.families.buttons["logit"])
    assert [name for name, each in family.families.buttons.items() if each.isChecked()] == ["logit"]
    assert (document.model, pages(window)) == (before, all_pages)


def test_a_logits_pages_have_room_when_the_tab_first_showed_a_learned_model(window, document, example, settle):
    document.edit_model("learned", document.model.with_options(family="boosted_trees"))
    bar = window.show_tab("specification").bar
    settle()
    document.undo()
    settle()
    assert pages(window)[-1] == "Method" and bar.rect().contains(bar.tabRect(bar.count() - 1).center())


def test_the_inputs_are_listed_and_a_hybrids_leave_out_what_its_utilities_read(window, family, click, settle):
    def inputs(name):
        click(window.tabs["specification"].show_page("Family").families.buttons[name])
        page = window.tabs["specification"].show_page("Inputs")
        settle()
        return [row[0] for row in page.view.table.rows]

    assert inputs("tree") == ["In-vehicle time", "Terminal waiting time", "Cost", "Household income", "Party size"]
    assert inputs("l_mnl") == ["Household income"]


def test_a_learned_model_without_utilities_gets_some_on_becoming_a_logit(window, document, family, click):
    document.edit_model("replace", Model().with_options(family="asu_dnn"))
    click(family.families.buttons["logit"])
    click(window.header.estimate)
    assert document.study.results[document.selected].model.fit.converged


def test_settings_are_checked_and_can_be_reset(qtbot, window, document, family, click):
    def enter(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)

    card = family.training
    click(family.families.buttons["asu_dnn"])
    assert not card.fields["width"].isVisible()
    click(card.more.switch)
    card.preset.activated.emit(1)
    assert card.fields["width"].placeholderText() == "100"
    enter(card.fields["width"], "12")
    enter(card.seed, "7")
    for wrong in ("1", "2.5", "many"):
        enter(card.fields["width"], wrong)
        assert window.tabs["specification"].doctor.list.problems[0].severity == "error"
    assert (document.model.settings.width, document.model.options.seed) == (12, 7)
    click(card.reset)
    assert document.model.settings.width == 100
