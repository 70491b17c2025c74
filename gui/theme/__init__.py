"""The look of the window: Fusion under one stylesheet, light or dark."""

import sys
from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources
from gui.theme.colours import DARK, LIGHT, Colours

if TYPE_CHECKING:
    from qtawesome import IconicFont

__all__ = ["DARK", "LIGHT", "MODES", "Colours", "apply", "colour", "colours", "events", "icon", "mono_font"]

ICONS = resources.FOLDER / "icons"
MODES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}

_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window,),
    "surface": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.Light),
    "stripe": (_Role.AlternateBase,),
    "border": (_Role.Mid, _Role.Midlight),
    "outline": (_Role.Dark,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Link, _Role.LinkVisited),
    "accent_fill": (_Role.Accent,),
    "accent_soft": (_Role.Highlight,),
}


class _Theme(QObject):
    changed = Signal()  # for whatever keeps colours of its own
    colours = LIGHT
    mode = ""


events = _Theme()
_live: dict[str, QColor] = {}


def colours() -> Colours:
    return events.colours


def colour(role: str) -> QColor:
    """A field of `Colours`. It is shared and changes with the theme, so copy it before altering it."""
    if role not in _live:
        _live[role] = QColor(getattr(colours(), role))
    return _live[role]


@cache
def icon(name: str, role: str = "muted") -> QIcon:
    """A Material Design icon such as "mdi6.play", which follows the theme."""
    return _icon_font().icon(name, color=colour(role), color_disabled=colour("disabled"))


@cache
def _icon_font() -> "IconicFont":
    """Left to itself, qtawesome loads twelve fonts, and on Windows installs them. The bundle holds only this one."""
    import qtawesome  # it must find PySide6 already imported

    folder = Path(qtawesome.get_fonts_info()[0])
    font, names = (next(folder.glob(f"materialdesignicons6*.{ending}")).name for ending in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, names, str(folder)))


def mono_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QApplication.font().pointSizeF())
    return font


def apply(mode: str = "system") -> None:
    """Switch the whole application to one of `MODES`."""
    hints = QApplication.styleHints()
    if not events.mode:
        QApplication.setStyle("Fusion")
        QApplication.setFont(_font())
        hints.colorSchemeChanged.connect(_restyle)
    events.mode = mode
    hints.setColorScheme(MODES[mode])  # for the title bar and native dialogs
    _restyle()


def _font() -> QFont:
    font = QApplication.font()
    if sys.platform == "linux" and font.family() == "Sans Serif":  # no desktop has chosen one
        font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", font.family()])
    font.setPointSizeF(max(font.pointSizeF(), 10))
    return font


def _restyle() -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    scheme = application.styleHints().colorScheme() if events.mode == "system" else MODES[events.mode]
    chosen = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
    if chosen is events.colours and application.styleSheet():
        return
    events.colours = chosen
    for role, each in _live.items():
        each.setRgba(QColor(getattr(chosen, role)).rgba())
    application.setPalette(_palette())
    size = application.font().pointSizeF()
    sizes = {"small": 0.9, "lead": 1.08, "heading": 1.15, "title": 1.5, "display": 2.3}
    sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
    points = {name: f"{size * factor:.1f}pt" for name, factor in sizes.items()}
    application.setStyleSheet(sheet.substitute(asdict(chosen), icons=ICONS.as_posix(), **points))
    events.changed.emit()


def _palette() -> QPalette:
    palette = QPalette(colour("surface"), colour("window"))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, colour(name))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour("disabled"))
    return palette
