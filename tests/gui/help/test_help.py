import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QTabBar

from core.study.opening import open_model_file
from gui import theme
from gui.help import pages
from gui.help.topics import TOPICS
from resources.examples import FOLDER


@pytest.fixture
def viewer(window):
    window.help.show_tutorial()
    yield window.help.viewer
    window.help.viewer.close()


def top_line(browser):
    return browser.cursorForPosition(QPoint(40, 8)).block().text()


def follow(qtbot, browser, words):
    cursor = browser.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    browser.setTextCursor(cursor)
    qtbot.mouseClick(browser.viewport(), Qt.LeftButton, pos=browser.cursorRect().center())


def test_f1_on_the_welcome_page_opens_the_tutorial_beside_the_window(qtbot, window):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keyClick(window, Qt.Key_F1)
    viewer = window.help.viewer
    assert viewer.isVisible() and not viewer.isModal() and not viewer.testAttribute(Qt.WA_QuitOnClose)
    assert viewer.browser.toPlainText().startswith("Tutorial") and not viewer.back.isEnabled()
    qtbot.waitUntil(viewer.isActiveWindow)
    qtbot.keyClick(viewer.browser, Qt.Key_Escape)
    assert not viewer.isVisible()


def test_every_tab_and_page_of_both_kinds_of_study_has_its_topic(window, document, settle, viewer):
    shown = {}
    for example in ("travel-mode", "town"):
        document.open(open_model_file(FOLDER / f"{example}.toml"))
        for entry in window.entries:
            bar = window.show_tab(entry.name).findChild(QTabBar)
            settle()
            for at in range(bar.count() if bar else 1):
                title = ""
                if bar:
                    bar.blockSignals(True)  # the page itself is not needed
                    bar.setCurrentIndex(at)
                    title = f": {bar.tabText(at)}"
                window.help.show_topic()
                shown[entry.key + title] = viewer.browser.address
    assert {key for key in TOPICS if ":" in key} <= set(shown) and set(shown.values()) == set(TOPICS.values())
    assert shown["specification: Nests"] == "specification.md#nests" and shown["data: Overview"] == "data.md"
    assert shown["routes.network"] == "routes.md#the-tables"


def test_a_link_goes_to_its_heading_and_back_returns_to_the_place(qtbot, viewer, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", pytest.fail)
    browser = viewer.browser
    viewer.open("doctor.md")
    follow(qtbot, browser, "limits of their own")
    assert browser.address == "files.md#limits" and viewer.list.currentItem().text(0) == "Limits"
    viewer.back.click()
    assert browser.address == "doctor.md" and browser.verticalScrollBar().value() > 0
    assert viewer.list.currentItem().text(0) == "The model doctor" and viewer.forward.isEnabled()
    viewer.open("methods.md#weights")
    assert top_line(browser) == "Weights"


def test_the_contents_lead_through_a_page_by_keyboard(qtbot, viewer):
    qtbot.keyClick(viewer.list, Qt.Key_Down)
    qtbot.keyClick(viewer.list, Qt.Key_Down)
    assert top_line(viewer.browser) == pages.read("tutorial.md").sections[2].heading


def test_search_finds_a_phrase_or_its_words_and_marks_them(qtbot, viewer):
    qtbot.keyClicks(viewer.search, "rao AND  scott\r")
    assert viewer.browser.address == "comparison.md#likelihood-ratio-tests"
    (mark,) = viewer.browser.extraSelections()
    assert mark.cursor.selectedText() == "Rao and Scott"
    assert viewer.browser.viewport().rect().contains(viewer.browser.cursorRect(mark.cursor))
    terms, found = pages.search("scott rao")
    assert terms == ["scott", "rao"] and [each.file for each in found] == ["comparison.md"]
    assert pages.search("nests")[1][0].heading == "Nests"
    viewer.search.setText("<b>(*zzz[")
    assert viewer.list.topLevelItem(0).text(0).startswith("Nothing found") and not viewer.browser.extraSelections()
    viewer.search.clear()
    assert viewer.list.currentItem().text(0) == "Likelihood-ratio tests"


def test_no_page_is_cut_off_in_the_narrowest_window(viewer):
    viewer.resize(viewer.minimumSize())
    too_wide = []
    for file in pages.FILES:
        viewer.open(file)
        page = viewer.browser.document()
        if page.size().width() - page.documentMargin() > viewer.browser.viewport().width():
            too_wide.append(file)
    assert not too_wide


def test_the_page_follows_the_theme_and_keeps_its_place(viewer):
    viewer.open("results.md#the-explanation-tab")
    theme.apply("dark")
    link = viewer.browser.document().find("The theory check")
    assert link.charFormat().foreground().color().name() == theme.DARK.accent
    assert top_line(viewer.browser) == "The Explanation tab"
