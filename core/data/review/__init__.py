"""Traps in the columns that a model reads: codes for no answer, pass prices, totals."""

from collections.abc import Iterator, Sequence

from core.data.choices import ChoiceData
from core.data.review.codes import code_problems
from core.data.review.flags import flag_problems
from core.data.review.sums import sum_problems
from core.data.review.usage import Term, Usage
from core.data.table import TableReader
from core.results import Problem

__all__ = ["Term", "review"]


def review(data: ChoiceData, reader: TableReader, terms: Sequence[Term], with_codes: bool) -> Iterator[Problem]:
    usage = Usage(data, reader.setup, terms)
    yield from code_problems(usage) if with_codes else ()
    yield from flag_problems(usage)
    yield from sum_problems(usage, reader)
