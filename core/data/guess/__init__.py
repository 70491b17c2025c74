"""Works out how a table holds its choices, and asks about what the data can't settle."""

from core.data.guess.question import Answer, Field, Question
from core.data.guess.questions import open_questions, unanswered
from core.data.guess.setup import guess_setup, with_new_columns

__all__ = ["Answer", "Field", "Question", "guess_setup", "open_questions", "unanswered", "with_new_columns"]
