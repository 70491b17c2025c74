from PySide6.QtWidgets import QMenu

from gui import theme
from gui.frame.menus import saved_theme


def test_no_two_actions_share_a_shortcut(window):
    actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    keys = [keys.toString() for action in actions for keys in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 10


def test_the_chosen_theme_is_applied_and_remembered(window):
    actions = {action.text(): action for menu in window.findChildren(QMenu) for action in menu.actions()}
    actions["Dar&k"].trigger()
    assert (theme.colours(), saved_theme()) == (theme.DARK, "dark")
