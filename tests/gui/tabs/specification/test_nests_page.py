from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent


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


def test_a_second_nest_is_asked_for_while_the_first_is_selected(traveller, document):
    page = traveller.tab.show_page("Nests")
    for pair in (("air", "car"), ("train", "bus")):
        traveller.click(page.new)
        dialog = traveller.dialog()
        for name in pair:
            traveller.click(dialog.boxes[name])
        traveller.click(dialog.confirm)
    assert [list(nest.members) for nest in document.model.nests.values()] == [["air", "car"], ["train", "bus"]]
