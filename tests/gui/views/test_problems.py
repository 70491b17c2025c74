from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from core.results import Problem, Repair
from gui.views.problems import ProblemList
from tests.gui.kit import shown


def test_problems_come_errors_first_in_plain_text_with_their_repairs(qtbot):
    view, repair = shown(qtbot, ProblemList()), Repair("Drop a&b", "skip")
    view.show_problems([Problem("Advice", severity="advice"), Problem("<b>x</b> is blank.", repairs=(repair,))])
    labels = view.findChildren(QLabel)
    assert [(each.text(), each.textFormat()) for each in labels] == [
        ("<b>x</b> is blank.", Qt.PlainText),
        ("Advice", Qt.PlainText),
    ]
    assert view.findChild(QPushButton).shortcut().isEmpty()
    with qtbot.waitSignal(view.repair_chosen) as chosen:
        view.findChild(QPushButton).click()
    assert chosen.args == [repair]
    view.show_problems([])
    assert view.isHidden()
