"""The size and style in which single charts are copied and saved. It is remembered between runs."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu, QToolButton

from core.study.report import Look
from gui.render.export import SIZES
from gui.views.widgets import icon_button

_SIZE, _GREY = "charts/size", "charts/grey"


def saved_look() -> Look:
    size = next((each for each in SIZES if each == QSettings().value(_SIZE)), Look().size)
    return Look(size, bool(QSettings().value(_GREY, False, bool)))


def look_button() -> QToolButton:
    button = icon_button("mdi6.tune-variant", "Size and style of copied and saved charts")
    button.setMenu(menu := QMenu(button))
    sizes = {name: menu.addAction(size.title, partial(_keep, _SIZE, name)) for name, size in SIZES.items()}
    menu.addSeparator()
    grey = menu.addAction("Greyscale", lambda: _keep(_GREY, not saved_look().grey))

    def tick() -> None:
        look = saved_look()
        for action in (*sizes.values(), grey):
            action.setCheckable(True)
            action.setChecked(look.grey if action is grey else action is sizes[look.size])

    menu.aboutToShow.connect(tick)
    return button


def _keep(key: str, value: object) -> None:
    QSettings().setValue(key, value)
