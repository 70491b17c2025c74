from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.kit import focus


def stops(qtbot, start, number):
    focus(qtbot, start)
    for _ in range(number):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        yield QApplication.focusWidget()


def test_tab_reaches_menus_that_were_made_late_in_their_place(qtbot, window, example):
    structure = window.show_tab("data").overview.structure
    first = next(each for each in stops(qtbot, window.tab("data").bar, 20) if structure.isAncestorOf(each))
    names = [each.accessibleName() for each in stops(qtbot, first, 8)]
    wanted = ["Choice", "Situation", "Alternative", "Person", "Cluster", "Weight"]
    assert [name for name in names if name in wanted] == wanted


def test_enter_presses_the_button_that_has_the_focus(qtbot, window, example, settle):
    qtbot.keyClick(window.show_tab("data").onward, Qt.Key.Key_Return)
    settle()
    assert window.tab("specification").isVisible()


def test_control_and_page_down_turn_the_pages_of_the_tab_in_view(qtbot, window, example, settle):
    data, specification = window.tab("data"), window.show_tab("specification")
    settle()
    (focused,) = stops(qtbot, window.header.estimate, 1)
    qtbot.keyClick(focused, Qt.Key.Key_PageDown, Qt.KeyboardModifier.ControlModifier)
    assert (specification.bar.tabText(specification.bar.currentIndex()), data.bar.currentIndex()) == ("Formulas", 0)


def test_tab_goes_into_the_page_that_holds_the_focus(qtbot, window, example):
    tab = window.show_tab("data")
    assert list(stops(qtbot, tab, 2)) == [tab.bar, tab.join]
