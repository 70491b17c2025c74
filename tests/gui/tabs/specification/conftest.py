import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from core.data.files import load_survey
from core.results import Progress
from core.spec import Model
from core.spec.file import read_spec
from core.spec.terms import wording
from core.study.fitting import estimate
from core.study.opening import open_model_file
from core.study.study import Study
from gui.tabs.specification import SpecificationTab
from gui.tabs.specification.grid_view import box_of
from resources.examples import EXAMPLES


class User:
    """Works the tab as a person would: by clicks and keys."""

    def __init__(self, qtbot, document, tab, settle):
        self.qtbot, self.document, self.tab, self.settle = qtbot, document, tab, settle

    def open(self, study):
        self.document.open(study)
        self.settle()
        self.terms = self.tab.show_page("Terms")

    def open_reference(self, path, attributes=None, blank=False):
        """Its set-up, with its model, an empty one, or for given attributes the first model."""
        spec = read_spec(path)
        alternatives = {
            name: each.but(attributes=(attributes or {}).get(name, {}))
            for name, each in spec.setup.alternatives.items()
        }
        models = {} if attributes else {"Model": Model() if blank else spec.model}
        self.open(Study(load_survey(spec.setup.data), spec.setup.but(alternatives=alternatives), models))

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        point = widget.rect().center()
        point.setX(8)
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def press(self, parent, text):
        self.settle()
        self.click(next(b for b in parent.findChildren(QAbstractButton) if b.text() == text and b.isVisible()))

    def choose(self, box, text):
        assert box.isVisible() and box.isEnabled()
        box.setCurrentIndex(box.findText(text))
        assert box.currentText() == text
        box.activated.emit(box.currentIndex())
        self.settle()

    def enter(self, field, text):
        assert field.isVisible() and field.isEnabled()
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Backspace)
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def trigger(self, menu, text):
        menu.aboutToShow.emit()
        action = next(each for each in menu.actions() if each.text() == text)
        if action.menu():
            return action.menu()
        action.trigger()
        return self.settle()

    def dialog(self):
        return next(each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible())

    def pick(self, opener, name, accept=True):
        self.click(opener)
        dialog = self.dialog()
        self.qtbot.keyClicks(dialog.search, name)
        self.settle()
        if accept:
            self.click(dialog.confirm)
        return dialog

    def select(self, tree, *texts):
        for at, text in enumerate(texts):
            item = tree.findItems(text, Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchRecursive)[0]
            tree.scrollToItem(item)
            modifier = Qt.KeyboardModifier.ControlModifier if at else Qt.KeyboardModifier.NoModifier
            self.qtbot.mouseClick(
                tree.viewport(), Qt.MouseButton.LeftButton, modifier, tree.visualItemRect(item).center()
            )

    def rows(self):
        model = self.terms.view.model()
        return [model.index(at, 0).data() for at in range(model.rowCount())]

    def cell(self, term, *alternatives):
        """Clicks the term's name, or its box under each of these alternatives."""
        view, grid = self.terms.view, self.tab.bench.grid
        titles = [wording.column_title(grid, key) for key in grid.columns]
        for column in [titles.index(name) + 1 for name in alternatives] or [0]:
            index = view.model().index(self.rows().index(term), column)
            view.scrollTo(index)
            self.qtbot.mouseClick(
                view.viewport(), Qt.MouseButton.LeftButton, pos=box_of(view.visualRect(index)).center()
            )
        self.settle()

    def diagnosis(self):
        self.qtbot.waitUntil(lambda: not self.tab.doctor.timer.isActive())
        self.settle()
        return self.tab.doctor.list.problems

    def log_likelihood(self):
        fit = estimate(self.document.study, self.document.selected, Progress()).model.fit
        assert fit.converged
        return fit.log_likelihood


@pytest.fixture
def user(qtbot, document, jobs, settle):
    tab = SpecificationTab(document, jobs)
    qtbot.addWidget(tab)
    tab.resize(1366, 660)
    tab.show()
    yield User(qtbot, document, tab, settle)
    tab.doctor.timer.stop()


@pytest.fixture
def traveller(user):
    """With the travel mode example open."""
    user.open(open_model_file(next(each.path for each in EXAMPLES if each.path.stem == "travel-mode")))
    return user
