"""Names the people, or the situations, in a table that has a row for each."""

from collections.abc import Sequence

import numpy as np

from core.data.keys import distinct
from core.data.table import TableReader
from core.estimation.blocks import Block
from core.formula import Array, spelled
from core.results import Column
from core.study.study import Study


def identified(study: Study, blocks: Sequence[Block]) -> tuple[list[Column], list[list[str]]]:
    """The id columns for the blocks' units, and their values as the file has them."""
    rows = np.concatenate([np.atleast_2d(block.data.rows).max(axis=0)[block.starts[:-1]] for block in blocks])
    return named_by(study, rows)


def named_by(study: Study, rows: Array) -> tuple[list[Column], list[list[str]]]:
    """The same, given one of the table's rows for each."""
    names, reader = study.setup.data.person or study.setup.data.situation, TableReader(study.survey, study.setup)
    if not names:
        return [Column("row", "Row", "text")], [list(map(str, rows + 1))]
    ids = [distinct(reader.column(name)[rows]) for name in names]
    columns = [Column(name, study.setup.label(name), "text") for name in names]
    return columns, [[spelled(found[position]) for position in positions] for positions, found in ids]
