"""A question, a method that answers it, and one model or two."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from core.analyses import EXPLANATION
from core.analyses.analysis import Analysis
from core.study.study import Result
from gui.document import Document
from gui.jobs import Jobs
from gui.tabs.explanation.methods import Methods
from gui.tabs.results import ResultsTab
from gui.views.inputs import Menu
from gui.views.widgets import label, row, tip

_BESIDE = "Show the same explanation of another estimated model beside this one's, on the same scales."
_ALONE = "Estimate a second model to see the two side by side."


class ExplanationTab(ResultsTab):
    def __init__(self, document: Document, jobs: Jobs) -> None:
        methods = Methods()
        super().__init__(document, jobs, "mdi6.lightbulb-on-outline", methods)
        self.methods = methods
        self.heading, self.beside = label("", "heading", wrap=True), Menu("Side by side with")
        self.beside.setFixedWidth(200)
        self.beside.picked.connect(self._pair)
        header = row(self.heading, label("Side by side with", "muted"), self.beside)
        header.setStretch(0, 1)
        self.page.body.insertLayout(0, header)
        self.page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._partner = ""
        self.view.finding.row_chosen.connect(self.explain_row)

    def analyses(self, result: Result) -> Sequence[Analysis]:
        return EXPLANATION

    def invitation(self) -> tuple[str, str]:
        text = f"Estimate {self.document.selected}, then come back to ask what matters, to whom, and why."
        return "Nothing to explain yet", text

    def refresh(self) -> None:
        study, name = self.document.study, self.document.selected
        others = [each for each in study.results if each != name and study.is_current(each)]
        self.view.beside = self._partner if self._partner in others and study.is_current(name) else ""
        self.beside.offer({"": "No other model"} | {each: each for each in others}, self.view.beside)
        self.beside.setEnabled(bool(others))
        self.beside.setToolTip(tip(_BESIDE if others else _ALONE))
        super().refresh()
        if name in study.results:
            self.heading.setText(self.questions.current.question)
            self.methods.show_obstacles(study.choice_model(name))

    def explain_row(self, number: int, alternative: str) -> None:
        """A row of the table, from 1, for the alternative that was being looked at."""
        result = self.document.study.results[self.document.selected]
        target = next(each for each in EXPLANATION if each.topic == "person" and "row" in each.options.model_fields)
        settings = {**self.view.options.settings(target, result), "row": number}
        form = self.view.options.form
        settings["alternative"] = alternative or (form.value("alternative") if "alternative" in form.fields else "")
        self.view.options.choose(target, settings)
        self.questions.choose(target.name)

    def _pair(self, name: str) -> None:
        self._partner = name
        self.invalidate()
