from PySide6.QtCore import Qt

from tests.gui.kit import focus


def test_the_editor_completes_underlines_and_declares(traveller, document):
    user, page = traveller, traveller.tab.show_page("Formulas")
    editor, before = page.editor, document.model
    editor.moveCursor(editor.textCursor().MoveOperation.End)
    user.qtbot.keyClicks(editor, " + b_rich * boxcox(hin")
    user.qtbot.keyClick(editor.completer.popup(), Qt.Key_Return)
    user.qtbot.keyClicks(editor, ", bend) ")
    user.qtbot.keyClick(editor, Qt.Key_Return)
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
    focus(traveller.qtbot, page.editor)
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


def test_a_draft_does_not_outlast_its_utility(traveller, document):
    traveller.tab.show_page("Formulas").editor.setPlainText("asc_air + (")
    traveller.tab.show_page("Terms")
    traveller.trigger(traveller.trigger(traveller.terms.utilities, "Give all the utility of"), "car")
    traveller.tab.show_page("Formulas")
    assert not document.unfinished
