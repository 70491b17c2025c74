from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QLineEdit

from core.data.guess import guess_setup
from core.study.study import Study
from gui.views.inputs import Menu
from tests.gui import kit


class User(kit.User):
    @property
    def setup(self):
        return self.document.study.setup

    def open(self, study):
        self.document.open(study if isinstance(study, Study) else Study(study, guess_setup(study)))
        self.settle()

    def cell(self, heading, place):
        grid = self.tab.alternatives.grid
        return next(grid.index(at, place) for at in range(grid.rowCount()) if grid.index(at, 0).data() == heading)

    def remove(self, what, heading, place):
        self.turn_to("Alternatives")
        self.tab.alternatives.view.setCurrentIndex(self.cell(heading, place))
        self.click(f"Remove {what}")

    def set_cell(self, heading, place, text):
        view, index = self.tab.alternatives.view, self.cell(heading, place)
        self.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=view.visualRect(index).center())
        if not view.indexWidget(index):
            self.qtbot.keyClick(view, Qt.Key_F2)
        self.settle()
        editor = view.indexWidget(index)
        assert isinstance(editor, Menu | QLineEdit)
        (self.choose if isinstance(editor, Menu) else self.enter)(editor, text)

    @property
    def ok(self):
        return self.dialog().buttons.button(QDialogButtonBox.Ok)

    def fill(self, column, form=None, *values):
        """The last line of the open dialog."""
        line = self.dialog().builder.lines[-1]
        self.choose(line.source, column)
        if form:
            self.choose(line.form, form)
            line.values.showPopup()
            for box in line.values.popup.findChildren(QCheckBox):
                if box.text().split()[0] in values:
                    box.click()
            line.values.popup.close()
