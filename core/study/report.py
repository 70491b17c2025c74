"""What the Report tab holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    title: str = ""
