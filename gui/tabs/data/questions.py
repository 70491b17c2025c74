"""Open questions, each with its evidence and its answers."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from core.data.guess import Question, open_questions
from core.spec import Setup
from core.study.study import Study
from gui.tabs.data.editor import Editor
from gui.views.flow import Flow
from gui.views.inputs import Menu, tick
from gui.views.widgets import Card, Glyph, button, column, discard, label, show_if


class QuestionCard(Card):
    def __init__(self, editor: Editor, question: Question) -> None:
        super().__init__(question.text)
        self.question, self._editor = question, editor
        self.title.setWordWrap(True)
        self.header.setSpacing(8)
        self.header.insertWidget(
            0, Glyph("mdi6.help-circle-outline", "accent", 20), alignment=Qt.AlignmentFlag.AlignTop
        )
        self.header.setStretch(1, 1000)
        self.body.addWidget(label(question.evidence, "muted", wrap=True))
        self.fields: list[Menu | QCheckBox] = []
        self._picks = [each.suggested for each in question.fields]
        self._add_fields()
        answers = Flow()
        self.answers = [
            button(answer.label, partial(self._answer, at), role="" if at else "primary", tooltip=answer.tip)
            for at, answer in enumerate(question.answers)
        ]
        for each in self.answers:
            answers.addWidget(each)
        self.body.addLayout(answers)

    def _add_fields(self) -> None:
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(6)
        grid.setColumnStretch(2, 1)
        self._reasons = [label(each.evidence, "muted", wrap=True) for each in self.question.fields]
        for at, field in enumerate(self.question.fields):
            if field.options:
                menu = Menu(field.label, characters=min(max(4, *map(len, field.options)), 28) - 3)
                menu.offer(dict(enumerate(field.options)), field.suggested)
                menu.picked.connect(partial(self._pick, at))
                self.fields.append(menu)
                grid.addWidget(label(field.label, "strong"), at, 0)
            else:
                self.fields.append(tick(field.label, bool(field.suggested)))
            grid.addWidget(self.fields[-1], at, 1)
            grid.addWidget(self._reasons[at], at, 2)
        if self.fields:
            self.body.addLayout(grid)

    def _pick(self, at: int, option: int) -> None:
        """The menu that showed this option takes the other in exchange."""
        self._picks = [self._picks[at] if each == option else each for each in self._picks]
        self._picks[at] = option
        for field, menu, reason, pick in zip(
            self.question.fields, self.fields, self._reasons, self._picks, strict=True
        ):
            if isinstance(menu, Menu):
                menu.setCurrentIndex(pick)
                reason.setText(field.evidence if pick == field.suggested else "Your choice.")

    def _answer(self, at: int) -> None:
        question = self.question
        picks = tuple(each.currentIndex() if isinstance(each, Menu) else int(each.isChecked()) for each in self.fields)

        def answered(study: Study) -> Setup:
            """Nothing changes if the question is no longer open, as after a double click."""
            still_open = open_questions(study.survey, study.setup, study.models.values())
            return next((each.answered(study.setup, at, picks) for each in still_open if each == question), study.setup)

        self._editor.reguess(f"answer “{question.answers[at].label}”", answered)


class QuestionList(QWidget):
    """A card stays for as long as its question does, so that what was picked in it isn't lost."""

    _MOST = 6  # the rest follow as these are answered

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.cards: list[QuestionCard] = []
        self._column = column(self)
        self.hide()

    def show_questions(self, questions: tuple[Question, ...]) -> None:
        old, self.cards = self.cards, []
        had_focus = any(card.isAncestorOf(self.window().focusWidget() or self) for card in old)
        for at, question in enumerate(questions[: self._MOST]):
            kept = next((each for each in old if each.question == question), None)
            card = kept or QuestionCard(self._editor, question)
            self._column.insertWidget(at, card)
            self.cards.append(card)
        for card in old:
            if card not in self.cards:
                discard(card)
        show_if(self, bool(questions))
        if had_focus and self.cards:
            self.cards[0].answers[0].setFocus()
