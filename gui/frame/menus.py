"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from gui import theme
from gui.frame.help import show_about, show_shortcuts
from gui.frame.tabs import TABS

if TYPE_CHECKING:
    from gui.window import Window

_THEME = "window/theme"
_THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "Dar&k"}


def saved_theme() -> str:
    mode = str(QSettings().value(_THEME))
    return mode if mode in _THEMES else "system"


def add_menus(window: "Window") -> list[QAction]:
    """Returns the actions that show the tabs. The window names them, for the kind of study that is open."""
    bar = window.menuBar()
    file = bar.addMenu("&File")
    window.files.fill_menu(file)
    file.addAction("&Quit", QKeySequence("Ctrl+Q"), window.close).setMenuRole(QAction.MenuRole.QuitRole)

    bar.addMenu("&Edit").addActions([window.history.undo, window.history.redo])

    model = bar.addMenu("&Model")
    model.addAction(window.estimate_action)
    stop = model.addAction("&Cancel the calculation", QKeySequence("Esc"), window.status.cancel_job)
    stop.setEnabled(False)
    window.status.busy.connect(stop.setEnabled)
    model.addSeparator()
    model.addActions(window.models.all)
    model.addSeparator()
    model.addActions(window.predictions.all)

    view = bar.addMenu("&View")
    tabs = [view.addAction("", QKeySequence(f"Ctrl+{n + 1}"), partial(_show_tab, window, n)) for n in range(len(TABS))]
    view.addSeparator()
    _add_themes(view.addMenu(theme.icon("mdi6.theme-light-dark"), "&Theme"))

    help_menu = bar.addMenu("&Help")
    help_menu.addAction(theme.icon("mdi6.book-open-variant"), "&Manual", QKeySequence("F1"), window.help.show_topic)
    help_menu.addAction("&Tutorial", window.help.show_tutorial)
    help_menu.addAction("&Keyboard shortcuts", partial(show_shortcuts, window))
    about = help_menu.addAction("&About Whichway", partial(show_about, window))
    about.setMenuRole(QAction.MenuRole.AboutRole)
    return tabs


def _show_tab(window: "Window", number: int) -> None:
    window.show_tab(window.entries[number].name)


def _add_themes(menu: QMenu) -> None:
    group = QActionGroup(menu)
    for mode, text in _THEMES.items():
        action = menu.addAction(text, partial(_choose_theme, mode))
        action.setCheckable(True)
        action.setChecked(mode == saved_theme())
        group.addAction(action)


def _choose_theme(mode: str) -> None:
    QSettings().setValue(_THEME, mode)
    theme.apply(mode)
