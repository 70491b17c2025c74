"""What a report needs from whatever can draw."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from core.results import Chart, Progress
from core.study.report import Look, Report

if TYPE_CHECKING:  # saving one chart needs no more of a report than this file
    from core.report.blocks import Block

Kind = Literal["svg", "png", "pdf"]

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # no XML file can hold these

TEXT_WIDTH = 6.5  # inches
PAPERS = {"A4": (8.27, 11.69), "Letter": (8.5, 11.0)}


@dataclass(frozen=True)
class Drawing:
    width: float  # inches
    height: float
    files: dict[Kind, bytes]


class Press(Protocol):
    def draw(self, chart: Chart, look: Look, kinds: Sequence[Kind], progress: Progress, alone: bool = False) -> Drawing:
        """One that stands `alone` has its title in it, and a bitmap fit for print."""

    def pdf(self, blocks: "Sequence[Block]", report: Report, progress: Progress) -> bytes: ...


def stem(title: str) -> str:
    """For a file's name on any system."""
    return " ".join(re.sub(r"[^\w,()-]", " ", title.replace("%", " percent")).split())[:60].strip() or "Result"


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)
