from PySide6.QtCore import Qt

from core.data.files import load_survey
from core.results import Progress
from core.spec import Model
from core.spec.file import read_spec
from core.spec.terms import wording
from core.study.fitting import estimate
from core.study.study import Study
from gui.tabs.specification.grid_view import box_of
from tests.gui import kit


class User(kit.User):
    def open(self, study):
        self.document.open(study)
        self.settle()
        self.show_terms()

    def show_terms(self):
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

    def lasso(self):
        page = self.tab.show_page("Method")
        self.click(page.buttons["lasso"])
        return page.panels["lasso"]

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
