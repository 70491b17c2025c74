"""The questions at the side of the tab. The open one lists the methods that answer it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QLabel, QPushButton, QWidget

from core.analyses.analysis import QUESTIONS, Analysis, Topic
from core.models.contract import FittedModel
from gui.views.questions import Questions, entry
from gui.views.widgets import Glyph, column, label, row, tip


class Methods(Questions):
    def __init__(self) -> None:
        super().__init__()
        self.topics: dict[Topic, QPushButton] = {}
        self._lists: dict[Topic, QWidget] = {}
        self._questions, self._methods = QButtonGroup(self), QButtonGroup(self)  # arrow keys stay within one
        self._arrows: dict[Topic, Glyph] = {}
        self._latest: dict[Topic, str] = {}  # a question opens on the method that was last used for it

    def show_analyses(self, analyses: Sequence[Analysis]) -> None:
        self._analyses = [each for topic in QUESTIONS for each in analyses if each.topic == topic]
        if not self.buttons:
            for topic in dict.fromkeys(each.topic for each in self._analyses):
                self._add_topic(topic)
            self.body.addStretch()
        current = self.current
        self._latest[current.topic] = current.name
        self.topics[current.topic].setChecked(True)
        self.buttons[current.name].setChecked(True)
        for topic, methods in self._lists.items():
            methods.setVisible(topic == current.topic)
            self._arrows[topic].setVisible(topic != current.topic)

    def show_obstacles(self, model: FittedModel) -> None:
        """A method that can't apply is greyed, but it can still be chosen, to read why."""
        for analysis in self._analyses:
            reason, method = analysis.obstacle(model), self.buttons[analysis.name]
            method.setToolTip(tip(reason or analysis.question))
            for text in method.findChildren(QLabel):
                text.setEnabled(not reason)

    def _add_topic(self, topic: Topic) -> None:
        face, self._arrows[topic] = QWidget(), Glyph("mdi6.chevron-right")
        line = row(label(QUESTIONS[topic], "strong", wrap=True), self._arrows[topic], spacing=2)
        line.setStretch(0, 1)
        face.setLayout(line)
        question = self.topics[topic] = entry(QUESTIONS[topic], face)
        self._questions.addButton(question)
        question.setProperty("role", "topic")
        question.toggled.connect(lambda checked: self._toggled(self._latest[topic], checked))
        methods = self._lists[topic] = QWidget()
        layout = column(methods, spacing=0)
        layout.setContentsMargins(12, 0, 0, 6)
        for analysis in (each for each in self._analyses if each.topic == topic):
            self._latest.setdefault(topic, analysis.name)
            method = self.buttons[analysis.name] = entry(analysis.title, label(analysis.title, wrap=True), margin=7)
            method.toggled.connect(partial(self._toggled, analysis.name))
            self._methods.addButton(method)
            layout.addWidget(method)
        self.body.addWidget(question)
        self.body.addWidget(methods)
