import docx
import pytest
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit

from core.results import Problem
from gui.files import dialogs
from tests.gui.kit import enter, focus, trigger, turn_to, visible


@pytest.fixture
def tab(window, estimated, settle):
    """With the estimates and the equations in it."""
    estimated.view.finding.add.click()
    tab = window.show_tab("report")
    trigger(tab.add.menu(), "Equations")
    settle()
    return tab


@pytest.fixture(autouse=True)
def targets(picked, monkeypatch, tmp_path):
    picked(target=tmp_path / "out")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))


def headings(document):
    return [item.heading for item in document.study.report.items]


def test_from_a_fitted_model_through_a_fare_scenario_to_a_word_file(window, estimated, document, settle, tmp_path):
    forecast = window.show_tab("forecast")
    settle()
    forecast.questions.choose("shares")
    settle()
    shown = forecast.view.finding
    shown.add.click()
    assert shown.add.text() == "In the report" and document.is_modified
    tab = window.show_tab("report")
    tab.standard.click()
    settle()
    trigger(tab.export.menu(), "Word")
    settle()
    word = docx.Document(tmp_path / "out.docx")
    found = [each.text for each in word.paragraphs if each.style.name == "Heading 1"]
    assert found.count(shown.finding.title) == 1 and found[-1] == "Model card" and tab.saved.isVisible()
    assert shown.finding.summary.splitlines()[0] in [each.text for each in word.paragraphs]
    cells = {cell.text for table in word.tables for row in table.rows for cell in row.cells}
    first = next(iter(shown.finding.tables.values())).texts()[0]
    assert {text for text in first if text[:1].isdigit()} <= cells and any("%" in text for text in first)
    assert len(word.inline_shapes) == sum(len(each.finding.charts) for each in document.study.report.items)


def test_items_are_reordered_removed_and_brought_back(tab, document, qtbot):
    assert headings(document) == ["Multinomial logit", "Equations"]
    tab.outline.list.setCurrentRow(0)
    tab.outline.down.trigger()
    assert headings(document) == ["Equations", "Multinomial logit"] and tab.outline.list.currentRow() == 1
    tab.outline.list.model().moveRow(QModelIndex(), 1, QModelIndex(), 0)  # as a drag does
    qtbot.waitUntil(lambda: headings(document)[0] == "Multinomial logit")
    tab.outline.remove.trigger()
    assert headings(document) == ["Equations"]
    document.undo()
    assert [tab.outline.list.item(at).text() for at in range(2)] == ["Multinomial logit", "Equations"]


def test_the_users_words_reach_the_preview_and_the_file(tab, document, qtbot, settle, tmp_path):
    tab.outline.list.setCurrentRow(0)
    qtbot.waitUntil(lambda: tab.preview.is_complete)
    blocks = len(tab.preview.pages.places)
    enter(tab.settings.name, "Fares & <b>")
    enter(tab.editor.heading, "Base model")
    enter(tab.editor.captions["table parameters 1"], "What people weigh")
    assert "Adjusted rho" in str(tab.editor.item.parts["table fit 1"].texts())
    tab.editor.ticks["table fit 1"].click()
    qtbot.waitUntil(lambda: tab.preview.is_complete)
    assert len(tab.preview.pages.places) == blocks - 1
    trigger(tab.add.menu(), "Note")
    qtbot.waitUntil(tab.editor.note.hasFocus)
    qtbot.keyClicks(tab.editor.note, "Still being typed")
    trigger(tab.export.menu(), "Web")
    settle()
    page = (tmp_path / "out.html").read_text("utf-8")
    places = [page.index(text) for text in ("<h1>Fares &amp; &lt;b&gt;", "Table 1. What people weigh", "Still being")]
    assert places == sorted(places) and ">Base model</h2>" in page and "Adjusted rho" not in page


def test_a_stale_report_is_exported_only_once_it_is_up_to_date(window, tab, document, settle, tmp_path, monkeypatch):
    document.edit_setup("filter", document.study.setup.with_data(keep="individual <= 150"))
    assert tab.stale.isVisible() and "set-up" in tab.stale.text.text()
    assert not window.show_tab("estimation").view.finding.add.isEnabled()
    window.show_tab("report")
    for answer in (dialogs.CANCEL, "Bring up to date"):
        assert not list(tmp_path.iterdir())
        monkeypatch.setattr(dialogs, "ask", lambda *_, answer=answer: answer)
        trigger(tab.export.menu(), "Web")
        settle()
    assert "converged on 150 choices" in (tmp_path / "out.html").read_text("utf-8")
    assert document.study.is_current(document.selected) and not tab.stale.isVisible()


def test_every_format_is_written_by_a_worker_and_can_be_cancelled(tab, jobs, settle, tmp_path):
    trigger(tab.export.menu(), "PDF")
    assert jobs.running and not tab.export.isEnabled()
    tab.busy.cancel.click()
    settle()
    assert not list(tmp_path.iterdir())
    for kind in ("PDF", "Excel", "All charts"):
        trigger(tab.export.menu(), kind)
        settle()
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF") and (tmp_path / "out.xlsx").is_file()
    assert len(list(tmp_path.glob("Figure 0[12] *"))) == 6


def test_an_edit_made_while_the_standard_report_is_assembled_is_kept(tab, document, settle):
    tab.standard.click()
    tab.editor.heading.setText("Mine")
    tab.editor.heading.editingFinished.emit()
    settle()
    assert "Mine" in headings(document) and headings(document)[-1] == "Model card"


def test_two_models_side_by_side_are_added_and_updated_together(window, estimated, document, settle):
    first = document.selected
    window.models.duplicate.trigger()
    window.estimate()
    settle()
    explanation = window.show_tab("explanation")
    explanation.questions.choose("elasticities")
    explanation.beside.activated.emit(1)
    settle()
    explanation.view.finding.add.click()
    assert document.study.report.items[0].models == (document.selected, first)
    document.edit("rename", document.study.renamed(first, "Base"))
    tab = window.show_tab("report")
    tab.refresh_button.click()
    settle()
    assert "\nBase: " in document.study.report.items[0].finding.summary and not tab.stale.isVisible()


def test_the_comparison_that_an_update_makes_is_on_the_compare_page_too(window, estimated, document, settle):
    turn_to(estimated.bar, "Compare models")
    estimated.compare.run.click()
    settle()
    estimated.compare.finding.add.click()
    tab = window.show_tab("report")
    trigger(tab.add.menu(), "Model card")
    settle()
    document.edit_model("fix", document.model.with_parameter("b_wait", fixed=0.0))
    tab.refresh_button.click()
    settle()
    assert not tab.stale.isVisible()
    comparison, card = (item.finding for item in document.study.report.items)
    assert window.show_tab("estimation").compare.finding.finding is comparison
    assert ("On held-out data", comparison.summary) in [row for table in card.tables.values() for row in table.rows]


def test_it_does_not_ask_for_the_standard_report_while_making_it(window, estimated):
    tab = window.show_tab("report")
    tab.start.click()
    assert tab.busy.isVisible() and not tab.empty.isVisible()
    window.status.cancel_job()
    assert tab.empty.isVisible()


def test_a_model_card_does_not_go_on_quoting_an_earlier_comparison(window, estimated, document, settle):
    def compare_with_a_rival(wait):
        document.edit("rival", document.study.with_model("B", document.model.with_parameter("b_wait", fixed=wait)))
        window.show_tab("estimation").bar.setCurrentIndex(1)
        estimated.compare.run.click()
        settle()
        return window.show_tab("report")

    trigger(compare_with_a_rival(0.0).add.menu(), "Model card")
    settle()
    assert compare_with_a_rival(-0.09).stale.isVisible()


def test_the_settings_fit_a_narrow_window(qtbot, window, tab):
    for width, has_own_line in ((960, True), (1366, False)):
        window.resize(width, 530)
        qtbot.waitUntil(lambda own=has_own_line: (tab.settings.y() > tab.export.geometry().bottom()) == own)
        assert tab.settings.width() >= tab.settings.minimumSizeHint().width()


def test_typing_stays_with_its_item_when_the_standard_report_arrives(tab, document, qtbot, settle):
    tab.outline.list.setCurrentRow(0)
    tab.standard.click()
    focus(qtbot, tab.editor.note)
    qtbot.keyClicks(tab.editor.note, "Before")
    settle()
    qtbot.keyClicks(tab.editor.note, " and after")
    tab.editor.note.clearFocus()
    assert {item.analysis: item.note for item in document.study.report.items if item.note} == {
        "estimates": "Before and after"
    }


def test_what_is_being_typed_is_kept_when_a_note_is_added(tab, document, qtbot):
    focus(qtbot, tab.editor.heading)
    qtbot.keyClicks(tab.editor.heading, "My ")
    trigger(tab.add.menu(), "Note")
    assert headings(document) == ["My Multinomial logit", "", "Equations"]


def test_a_title_that_is_being_typed_outlasts_the_templates_arrival(tab, qtbot, settle, picked, tmp_path):
    docx.Document().save(tmp_path / "agency.docx")
    picked(source=tmp_path / "agency.docx")
    tab.settings.template.click()
    tab.settings.name.setFocus()
    qtbot.keyClicks(tab.settings.name, "Fares")
    settle()
    assert tab.settings.plain.isVisible() and tab.settings.name.text() == "Fares"


def test_a_report_that_arrives_does_not_finish_typing_in_another_tab(window, tab, document, qtbot, settle):
    tab.standard.click()
    field, finished = QLineEdit(window.show_tab("estimation")), []
    field.editingFinished.connect(lambda: finished.append(field.text()))
    field.show()
    field.setFocus()
    qtbot.keyClicks(field, "-0.")
    settle()
    assert headings(document)[-1] == "Model card" and field.hasFocus() and not finished


def test_a_problem_can_be_read_in_the_lowest_window(window, tab, settle):
    window.resize(960, 460)
    settle()
    tab.work.ended.emit([Problem(f"Finding {at} can't be brought up to date.", "Remove it.") for at in range(5)], None)
    settle()
    lines = visible(tab.problems, QLabel)
    assert lines and all(each.height() >= each.heightForWidth(each.width()) for each in lines)
