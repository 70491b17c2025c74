"""Follows the tutorial through the window. Run as a script, it also takes the manual's screenshots again."""

import os
import sys
from pathlib import Path

import docx
import pytest
from PIL import Image, ImageQt
from PySide6.QtWidgets import QLabel, QLineEdit, QTabBar

from tests.gui.kit import SHOOTING, button, click, titles, trigger, turn_to, visible

DOCS = Path(__file__).parents[3] / "docs"


class Reader:
    """Finds things by the words on them, which the tutorial must have too."""

    def __init__(self, qtbot, window, settle):
        self.qtbot, self.window, self.settle = qtbot, window, settle
        self.tutorial = " ".join((DOCS / "tutorial.md").read_text("utf-8").split())

    def button(self, words):
        assert f"**{words}" in self.tutorial
        return button(self.window, words)

    def press(self, words):
        click(self.button(words))
        self.settle()

    def turn_to(self, title):
        assert f"**{title}**" in self.tutorial
        turn_to(next(bar for bar in visible(self.window, QTabBar) if title in titles(bar)), title)
        self.settle()

    def sees(self, words):
        assert words in self.tutorial
        self.qtbot.waitUntil(lambda: any(words in each.text() for each in visible(self.window, QLabel)))

    def shoot(self, name):
        assert f"(images/{name}.png)" in self.tutorial
        if SHOOTING in os.environ:
            self.window.status.say("")
            self.qtbot.wait(1000)  # for the doctor and the preview
            self.settle()
            picture = ImageQt.fromqpixmap(self.window.grab()).convert("RGB")
            few_colours = picture.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
            few_colours.save(DOCS / "images" / f"{name}.png", optimize=True)


def test_the_tutorial_leads_from_a_survey_to_a_report(qtbot, window, document, settle, tmp_path, picked):
    picked(target=tmp_path / "mine")
    window.resize(1340, 760)
    reader = Reader(qtbot, window, settle)
    reader.press("Commuter survey (simulated)")
    reader.sees("7,200 choices among 4 alternatives, by 1,200 people")

    reader.press("Continue to Specification")
    reader.press("Add term")
    qtbot.keyClicks(visible(window, QLineEdit)[-1], "gender\r")
    settle()
    reader.sees("Ready to estimate")
    reader.shoot("specification")

    reader.press("Estimate")
    reader.shoot("estimation")

    reader.turn_to("Compare models")
    trigger(reader.button("Add another family").menu(), "Alternative-specific network")
    settle()
    reader.press("Compare")
    reader.sees("ASU-DNN predicts best")

    reader.turn_to("Improve this model")
    reader.press("Improve this model")
    reader.sees("Walking time matters more after about 30 minutes")
    reader.press("Apply the best")
    assert document.selected == "commuters advised" and document.model.family_name == "Mixed logit"

    reader.turn_to("Explanation")
    reader.sees("Walking time matters most")
    reader.shoot("explanation")

    reader.turn_to("Forecast")
    reader.shoot("forecast")
    reader.press("Shares and totals")
    reader.press("Add to report")
    reader.press("Value of time")

    reader.turn_to("Report")
    reader.press("Standard report")
    reader.shoot("report")
    trigger(reader.button("Export…").menu(), "Word")
    settle()
    words = "\n".join(each.text for each in docx.Document(tmp_path / "mine.docx").paragraphs)
    assert "commuters advised" in words and "Model card" in words and "Cheaper buses: bus goes from" in words
    reader.press("Save project")
    assert (tmp_path / "mine.whichway").is_file() and not document.is_modified


if __name__ == "__main__":
    os.environ[SHOOTING] = "1"
    sys.exit(pytest.main([__file__]))
