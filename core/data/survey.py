"""A table as it was read, before anything is known about choices."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from core.formula import Array, Labels


@dataclass(frozen=True, eq=False)
class Survey:
    # Rows are numbered from 0 and names are distinct. A column holds numbers (blank: NaN), or is a
    # pandas category of text.
    frame: pd.DataFrame
    name: str = ""  # the file's name
    column_labels: Mapping[str, str] = field(default_factory=dict)  # as SPSS and Stata files carry them
    value_labels: Mapping[str, Mapping[float, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    def is_text(self, name: str) -> bool:
        return isinstance(self.frame[name].dtype, pd.CategoricalDtype)

    def values(self, name: str) -> Array | Labels:
        column = self.frame[name]
        if self.is_text(name):
            return Labels(column.cat.codes.to_numpy(), tuple(column.cat.categories.tolist()))
        return column.to_numpy(dtype=float)

    @cached_property
    def digest(self) -> str:
        """A hash of the names and values, whatever the file's format was."""
        digest = hashlib.sha256()
        for name in self.columns:
            values = self.values(name)
            digest.update(repr((name, values.labels if isinstance(values, Labels) else None)).encode())
            numbers = values.codes.astype(float) if isinstance(values, Labels) else values
            digest.update(np.where(np.isnan(numbers), np.nan, numbers).data)  # one bit pattern for blanks
        return digest.hexdigest()
