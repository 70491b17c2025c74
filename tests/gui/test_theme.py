import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from gui import theme


def luminance(name):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()[:3]]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks(colours):
    tones = ("accent", "error", "advice", "success")
    grounds = ("window", "surface", "stripe", *(f"{tone}_soft" for tone in tones))
    pairs = [(ink, ground) for ink in ("text", "muted") for ground in grounds]
    pairs += [(tone, f"{tone}_soft") for tone in tones] + [("on_accent", "accent_fill")]
    for pair in pairs:
        dark, light = sorted(luminance(getattr(colours, role)) for role in pair)
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


def test_an_icon_follows_the_theme():
    icon = theme.icon("mdi6.square", "text")
    for mode, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        theme.apply(mode)
        assert icon.pixmap(32, 32).toImage().pixelColor(16, 16).name() == colours.text


@pytest.mark.parametrize(("mode", "then"), [("system", theme.DARK), ("light", theme.LIGHT)], ids=["system", "light"])
def test_only_the_system_theme_follows_a_desktop_that_turns_dark(qapp, monkeypatch, mode, then):
    theme.apply(mode)
    hints = qapp.styleHints()
    monkeypatch.setattr(hints, "colorScheme", lambda: Qt.ColorScheme.Dark)  # with no desktop, it can't be set
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert qapp.palette().window().color().name() == then.window
