from PySide6.QtCore import Qt

from core.spec import Model
from tests.core import kit
from tests.core.models.sparse.surveys import haystack, haystack_text


def test_select_all_adds_no_trait_to_a_utility_that_all_alternatives_share(traveller):
    traveller.document.edit_model("share", Model(utilities={"*": "0"}))
    traveller.click(traveller.terms.add)
    traveller.click((dialog := traveller.dialog()).select_all)
    traveller.click(dialog.confirm)
    remark, hint = traveller.diagnosis()
    assert "Household income (it is the same for every alternative)" in remark.cause and "interaction" in hint.remedy
    assert "Cost" in traveller.rows() and "Household income" not in traveller.rows()


def test_candidates_that_could_not_be_estimated_are_passed_over(user):
    frame, _ = haystack(0, 300, 5)
    frame = frame.assign(same=2.0, holed=frame["x1"].where(frame.index > 3))
    user.open(kit.study_of(frame, haystack_text(frame[["x0", "choice"]])))
    user.click(user.lasso().add)
    dialog = user.dialog()
    user.click(dialog.select_all)
    user.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    causes = [problem.cause for problem in user.diagnosis()]
    assert causes == ["Not added: same (it never varies) and holed (it has blanks)."]
    assert len(user.tab.bench.grid.terms) == 6


def test_select_all_does_not_take_codes_for_amounts(user):
    frame, _ = haystack(0, 300, 5)
    frame = frame.assign(
        wkzone=frame.index % 90, hh_id=frame.index // 2, zone_area=frame["x1"] * 3, age=frame.index % 70
    )
    user.open(kit.study_of(frame, haystack_text(frame[["x0", "choice"]])))
    user.click(user.lasso().add)
    user.click(user.dialog().select_all)
    user.click(user.dialog().confirm)
    assert [term.variable.name for term in user.tab.bench.grid.terms[6:]] == ["zone_area", "age"]
    assert "wkzone (it looks like codes" in user.diagnosis()[0].cause


def test_a_name_without_a_note_has_the_whole_row(user):
    frame, _ = haystack(0, 300, 5)
    name = "Small battery electric hatchback - Running cost (p/mile)"
    user.open(kit.study_of(frame.rename(columns={"x1": name}), haystack_text(frame[["x0", "choice"]])))
    user.click(user.terms.add)
    user.qtbot.keyClicks((dialog := user.dialog()).search, "hatchback")
    assert dialog.list.currentItem().text(0) == name and dialog.list.currentItem().isFirstColumnSpanned()
    dialog.reject()
