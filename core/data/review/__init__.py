"""Traps in the columns that a model reads: codes for no answer, misspelt text, pass prices, totals."""

from core.data.review.codes import code_problems
from core.data.review.flags import flag_problems
from core.data.review.sums import sum_problems
from core.data.review.texts import text_problems
from core.data.review.usage import Term, Usage

__all__ = ["Term", "Usage", "code_problems", "flag_problems", "sum_problems", "text_problems"]
