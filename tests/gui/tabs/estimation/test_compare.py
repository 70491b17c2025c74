from core.project import open_project, save_project
from core.study import holdout
from tests.core import kit
from tests.gui.kit import click, press, trigger, turn_to


def open_comparison(window):
    tab = window.show_tab("estimation")
    turn_to(tab.bar, "Compare models")
    return tab.compare


def test_train_compare_save_and_reopen(window, document, example, settle, tmp_path):
    window.models.duplicate.trigger()
    document.edit_model("network", document.model.with_options(family="asu_dnn"))
    click(window.header.estimate)
    settle()
    tab = window.tabs["estimation"]
    assert "wait gives away the choice" in tab.problems.problems[0].cause
    press(tab.problems, "It was known beforehand")
    settle()
    trained = tab.view.finding.finding
    assert "ASU-DNN" in trained.title
    view = open_comparison(window)
    view.form.fields["held_out"].setValue(25)
    click(view.run)
    settle()
    table = view.finding.finding.tables["comparison"]
    assert {row[1] for row in table.rows} == {"Multinomial logit", trained.title}

    save_project(document.study, tmp_path / "p.whichway")
    document.open(open_project(tmp_path / "p.whichway"))
    settle()
    view = open_comparison(window)
    assert view.finding.isVisible() and view.finding.finding.tables["comparison"].texts() == table.texts()
    assert list(map(document.study.is_current, document.study.models)) == [False, True] and not document.is_modified


def test_another_family_is_added_from_the_comparison(window, document, example, settle):
    menu = open_comparison(window).rival.families
    for title in ("Probit", "Alternative-specific network (ASU-DNN)", "Probit"):
        trigger(menu, title)
        settle()
    families = {name: model.options.family for name, model in document.study.models.items()}
    assert families == {"travel-mode": "logit", "Probit": "probit", "ASU-DNN": "asu_dnn", "Probit 2": "probit"}
    assert document.selected == "travel-mode"
    document.select("Probit")
    assert document.model.utilities == example.models["travel-mode"].utilities

    tab = window.tabs["estimation"]
    tab.bar.setCurrentIndex(2)
    assert "no advice" in tab.improve.empty.title.text() and not tab.improve.estimate.isVisible()


def test_only_families_that_take_so_many_alternatives_are_offered(window, document):
    zones = ("c", *(f"z{number}" for number in range(24)))
    document.open(kit.study_of(kit.logit_survey(60, modes=zones), kit.model_text(modes=zones)))
    menu = open_comparison(window).rival.families
    menu.aboutToShow.emit()
    titles = ["Alternative-specific network (ASU-DNN)", "Learning logit (L-MNL)", "TasteNet", "Gaussian process"]
    assert [each.text() for each in menu.actions() if each.isEnabled()] == titles
    greyed = [each.text() for each in menu.actions() if not each.isEnabled()]
    assert {"Probit · at most 12 alternatives", "Boosted trees · at most 20 alternatives"} < set(greyed)


def test_split_by_row_is_offered_only_where_there_is_another_way_to_split(window, document, example):
    by_row = open_comparison(window).form.fields["by_row"]
    assert not by_row.isVisible()
    document.edit_setup("people", example.setup.with_data(person="individual"))
    assert by_row.isVisible()


def test_a_stale_comparison_is_not_shown_and_undo_brings_it_back(window, document, example, settle):
    view = open_comparison(window)
    click(view.run)
    settle()
    shown = view.finding.finding
    document.edit_model("seed", document.model.with_options(seed=2))
    assert view.finding.finding is None and "out of date" in view.empty.title.text()
    click(view.run)
    settle()
    document.undo()
    assert view.finding.finding is shown


def test_a_comparison_that_an_edit_overtakes_is_not_shown(window, document, example, settle, hold):
    holdout._refits.clear()
    view, release = open_comparison(window), hold(holdout, "fit_choices")
    click(view.run)
    click(view.busy.cancel)
    click(view.run)
    document.edit_model("seed", document.model.with_options(seed=2))
    release.set()
    settle()
    assert view.finding.finding is None and view.empty.isVisible()
    document.undo()
    assert view.finding.isVisible()


def test_a_comparison_does_not_land_in_another_study(window, document, example, settle):
    click(open_comparison(window).run)
    document.open(example)
    settle()
    assert not document.study.joint
