"""The size and style in which single charts are copied and saved. It is remembered between runs."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton

from core.study.report import Look
from gui.render.export import SIZES
from gui.views.widgets import icon_button

_SIZE, _GREY = "charts/size", "charts/grey"


def saved_look() -> Look:
    size = next((each for each in SIZES if each == QSettings().value(_SIZE)), Look().size)
    return Look(size, bool(QSettings().value(_GREY, False, bool)))


def look_button() -> QToolButton:
    button = icon_button("mdi6.image-size-select-large", "Size and style of copied and saved charts")
    menu = QMenu(button)
    menu.aboutToShow.connect(partial(_fill, menu))
    button.setMenu(menu)
    return button


def _fill(menu: QMenu) -> None:
    menu.clear()
    look, sizes = saved_look(), QActionGroup(menu)
    for name, size in SIZES.items():
        action = sizes.addAction(menu.addAction(size.title, partial(QSettings().setValue, _SIZE, name)))
        action.setCheckable(True)
        action.setChecked(name == look.size)
    menu.addSeparator()
    grey = menu.addAction("Greyscale", partial(QSettings().setValue, _GREY, not look.grey))
    grey.setCheckable(True)
    grey.setChecked(look.grey)
