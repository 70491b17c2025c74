"""A survey as Parquet, and back with the same digest."""

from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.data.files.typed import open_parquet
from core.data.survey import Survey
from core.results import Progress
from core.spec.base import Frozen

_GROUP_CELLS = 4_000_000  # written between checks for Cancel


class TableFacts(Frozen):
    """What Parquet does not keep."""

    name: str
    digest: str
    categories: dict[str, list[str]]  # of each text column, in order
    column_labels: dict[str, str]
    value_labels: dict[str, list[tuple[float, str]]]


def table_facts(survey: Survey) -> TableFacts:
    texts = filter(survey.is_text, survey.columns)
    return TableFacts(
        name=survey.name,
        digest=survey.digest,
        categories={name: survey.frame[name].cat.categories.tolist() for name in texts},
        column_labels=dict(survey.column_labels),
        value_labels={name: list(labels.items()) for name, labels in survey.value_labels.items()},
    )


def write_table(survey: Survey, file: IO[bytes], progress: Progress) -> None:
    schema = pa.schema({name: pa.string() if survey.is_text(name) else pa.float64() for name in survey.columns})
    table = pa.table({name: pa.array(survey.frame[name], from_pandas=True) for name in survey.columns})
    step = 1 + _GROUP_CELLS // len(schema)
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for start in range(0, len(survey), step):
            progress.report("Writing the data", start / len(survey))
            writer.write_table(table.slice(start, step).cast(schema))


def read_table(name: str, content: bytes, facts: TableFacts, progress: Progress) -> Survey:
    """Raises ValueError if it is not the table that was saved."""
    file = open_parquet(name, pa.BufferReader(content))
    columns = {}
    for at, column in enumerate(file.schema_arrow.names):
        progress.report("Reading the data", at / file.metadata.num_columns)
        cells = file.reader.read_column(at)
        if column in facts.categories:
            labels = pd.Index(facts.categories[column], dtype="str")
            codes = pc.index_in(cells, pa.array(facts.categories[column], pa.string())).fill_null(-1)
            columns[column] = pd.Categorical.from_codes(codes.to_numpy(), labels)
        else:
            columns[column] = cells.cast(pa.float64()).to_numpy()
    value_labels = {column: dict(labels) for column, labels in facts.value_labels.items()}
    survey = Survey(pd.DataFrame(columns, copy=False), facts.name, facts.column_labels, value_labels)
    if survey.digest != facts.digest:
        raise ValueError("its data is not what was saved")
    return survey
