"""A table as it was read, before anything is known about choices."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping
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

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    def is_text(self, name: str) -> bool:
        return self._is_text[name]

    @cached_property
    def _is_text(self) -> dict[str, bool]:
        return {name: isinstance(kind, pd.CategoricalDtype) for name, kind in self.frame.dtypes.items()}

    def values(self, name: str) -> Array | Labels:
        column = self.frame[name]
        if self.is_text(name):
            return Labels(column.cat.codes.to_numpy(), tuple(column.cat.categories.tolist()))
        return column.to_numpy(dtype=float)

    def spelled_as(self, names: Collection[str]) -> "Survey":
        """A column that differs from one of these names only in letter case takes that name, unless two do."""
        wanted = {name.casefold(): name for name in sorted(set(names).difference(self.columns))}
        alike = Counter(name.casefold() for name in self.columns)
        new = {
            name: wanted[key]
            for name in self.columns
            if (key := name.casefold()) in wanted and alike[key] == 1 and name not in names
        }
        if not new:
            return self
        return Survey(
            self.frame.rename(columns=new),
            self.name,
            {new.get(name, name): text for name, text in self.column_labels.items()},
            {new.get(name, name): texts for name, texts in self.value_labels.items()},
        )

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
