"""A report as a run of blocks with numbered captions, which every format prints in its own way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from core.analyses.reporting.privacy import file_name
from core.report.items import LEFT_OUT, is_of_all, staleness
from core.results import Chart, Table
from core.results.words import listing
from core.study.report import Item
from core.study.study import Study

Role = Literal["title", "heading", "subheading", "body", "warning", "small"]


@dataclass(frozen=True)
class Text:
    text: str
    role: Role = "body"


@dataclass(frozen=True)
class Exhibit:
    """A table or a chart, under its caption."""

    number: int
    caption: str
    part: Table | Chart
    heading: str  # of the finding that it is in

    @property
    def kind(self) -> str:
        return "Table" if isinstance(self.part, Table) else "Figure"

    @property
    def label(self) -> str:
        return f"{self.kind} {self.number}"


Block = Text | Exhibit


def title_of(study: Study) -> str:
    source = PurePath(file_name(study.survey.name)).stem
    return study.report.title or "Choice model report" + f": {source}" * bool(source)


def heading_of(study: Study, item: Item) -> str:
    """In a study of several models it names its own, unless the user has worded it."""
    named = not (item.title or is_of_all(item)) and item.finding and 0 < len(item.models) < len(study.models)
    names = listing(item.models)
    says_so = item.heading == names or item.heading.endswith(f"({names})")
    return f"{item.heading} ({names})" if named and not says_so else item.heading


def blocks_by_item(study: Study) -> list[list[Block]]:
    """The title's, and then each item's."""
    found: list[list[Block]] = [[Text(title_of(study), "title")]]
    numbers, section = Counter[type](), ""
    for item in study.report.items:
        if not item.analysis:
            section = item.title or section
        heading = item.heading if item.models == (section,) else heading_of(study, item)
        own: list[Block] = [Text(heading, "subheading" if item.analysis and section else "heading")] * bool(heading)
        body = list(_of_finding(item, heading, numbers))
        if item.finding and item.finding.summary.startswith(LEFT_OUT) and not item.note:  # one line, under no heading
            own, body = [], [Text(f"Left out: {heading}.{item.finding.summary.removeprefix(LEFT_OUT)}", "small")]
        if reason := staleness(study, item):
            own.append(Text(f"Out of date. {reason}", "warning"))
        found.append([*own, *_paragraphs(item.note), *body])
    return found


def _of_finding(item: Item, heading: str, numbers: Counter[type]) -> Iterator[Block]:
    if finding := item.finding:
        yield from _paragraphs(finding.summary)
        yield from (Text(problem.message, "warning") for problem in finding.problems)
        for key, part in item.parts.items():
            if key not in item.omitted:
                numbers[type(part)] += 1
                yield Exhibit(numbers[type(part)], item.captions.get(key) or part.title, part, heading)
        yield from _paragraphs(finding.method, "small")


def _paragraphs(text: str, role: Role = "body") -> Iterator[Text]:
    return (Text(line, role) for line in text.splitlines() if line.strip())
