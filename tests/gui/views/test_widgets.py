from PySide6.QtWidgets import QWidget

from gui.views.widgets import EmptyState, Glyph
from tests.gui.kit import shown


def test_the_picture_of_an_empty_page_gives_way_to_its_words(qtbot):
    for height, is_whole in ((400, True), (120, False)):
        empty = EmptyState("mdi6.history", "Nothing yet", "Press Estimate.")
        empty.setParent(shown(qtbot, holder := QWidget(), 600, 400))
        empty.setGeometry(0, 0, holder.width(), height)
        empty.show()
        glyph = empty.findChild(Glyph)
        assert (glyph.height() == 56) == is_whole and glyph.geometry().bottom() < empty.title.y()
