"""From a survey file to a chart for a report, through the window and without a formula."""

from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui.views.chart import ChartView
from gui.views.table import TableView
from tests.gui.kit import press
from tests.gui.tabs.data.user import User as DataUser
from tests.gui.tabs.specification.user import User as SpecificationUser


def test_swissmetro_from_the_file_to_an_exported_chart(qtbot, window, document, settle, shared, tmp_path, picked):
    picked(source=shared / "data" / "swissmetro.dat", target=tmp_path / "chart")
    press(window.welcome, "Open a file")
    settle()

    user = DataUser(qtbot, window.tabs["data"], settle)
    for answer in ("Confirm these codes", "Leave out 9 rows", "Zero for this group"):
        user.click(answer)
    user.turn_to("Rows")
    user.click(user.tab.table.filters.add)
    user.fill("PURPOSE", "is", "1", "3")
    user.click(user.ok)
    user.click("Continue to Specification")

    user = SpecificationUser(qtbot, window.tabs["specification"], settle)
    user.show_terms()
    for term in ("headway", "seats"):
        user.cell(term)
        qtbot.keyClick(user.terms.view, Qt.Key_Delete)
    for term in ("time", "cost"):
        user.cell(term)
        user.enter(user.terms.panel.shape.scale, "100")
    user.click(window.header.estimate)

    finding = window.tabs["estimation"].view.finding
    qtbot.waitUntil(lambda: finding.is_complete)
    assert window.header.badge.text() == "Estimated"
    assert document.study.results["Model 1"].model.fit.log_likelihood == pytest.approx(-5331.252, abs=0.001)
    fit = next(part for part in finding.parts if isinstance(part, TableView) and part.table.title == "Fit")
    user.click(fit.copy_button)
    assert "5,331.252" in QApplication.clipboard().mimeData().html()

    chart = next(part for part in finding.parts if isinstance(part, ChartView))
    for save in chart.save_buttons.values():
        user.click(save)
    qtbot.waitUntil(lambda: not window.jobs.running)
    assert {"time", "cost"} <= {text.strip() for text in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()}
    assert (tmp_path / "chart.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
