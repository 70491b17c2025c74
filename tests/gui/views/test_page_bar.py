import pytest

from gui.views.page_bar import Aside
from tests.gui.kit import shown


@pytest.mark.parametrize(
    ("text", "first"),
    [("city survey.csv  ·  34,189 rows", "city survey.csv"), ("Click a cell. Double-click a name.", "Click a cell.")],
)
def test_a_remark_that_does_not_fit_keeps_its_first_part(qtbot, text, first):
    assert shown(qtbot, Aside(text), 400, 20).shown() == text
    assert shown(qtbot, Aside(text), 150, 20).shown() == first
