"""What the Report tab holds: findings as they were when they were added, and the user's words around them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from core.results import Chart, Finding, Table

ChartSize = Literal["column", "page", "slide"]
Paper = Literal["A4", "Letter"]


@dataclass(frozen=True)
class Look:
    size: ChartSize = "page"
    grey: bool = False


@dataclass(frozen=True)
class Template:
    """The agency's own Word file. The project holds a copy."""

    name: str
    content: str  # in base 64


@dataclass(frozen=True)
class Item:
    """A finding; or, with no analysis, a note, which opens a section if it has a title."""

    analysis: str = ""
    options: str = "{}"  # JSON
    models: tuple[str, ...] = ()  # those that it is of
    finding: Finding | None = None
    stamp: dict[str, str] = field(default_factory=dict)  # hashes of what the finding rests on
    standard: bool = False  # Whichway chose it, so it never holds an individual's record
    title: str = ""  # in place of the finding's
    note: str = ""
    captions: dict[str, str] = field(default_factory=dict)  # in place of titles, by the keys of `parts`
    omitted: tuple[str, ...] = ()

    @property
    def source(self) -> tuple[object, ...]:
        """What makes two items the same one."""
        return (self.analysis, self.options, self.models) if self.analysis else (self.title,)

    @property
    def heading(self) -> str:
        return self.title or (self.finding.title if self.finding else "")

    @property
    def parts(self) -> dict[str, Table | Chart]:
        """By keys that outlast an update."""
        seen, parts = Counter[str](), {}
        for part in self.finding.parts if self.finding else ():
            key = f"table {part.name}" if isinstance(part, Table) else f"chart {part.title}"
            seen[key] += 1
            parts[f"{key} {seen[key]}"] = part
        return parts

    def in_words_of(self, other: "Item") -> "Item":
        """A part that the other has never had stays in or out as it is."""
        omitted = (*other.omitted, *(key for key in self.omitted if key not in (*other.parts, *other.omitted)))
        return replace(self, title=other.title, note=other.note, captions=other.captions, omitted=omitted)


@dataclass(frozen=True)
class Report:
    title: str = ""
    items: tuple[Item, ...] = ()
    look: Look = Look()
    paper: Paper = "A4"
    template: Template | None = None

    def place_of(self, item: Item) -> int | None:
        return next((at for at, each in enumerate(self.items) if each.source == item.source), None)

    def with_item(self, at: int, item: Item) -> "Report":
        return replace(self, items=(*self.items[:at], item, *self.items[at + 1 :]))

    def inserted(self, at: int, *items: Item) -> "Report":
        return replace(self, items=(*self.items[:at], *items, *self.items[at:]))

    def without(self, at: int) -> "Report":
        return replace(self, items=(*self.items[:at], *self.items[at + 1 :]))

    def moved(self, at: int, to: int) -> "Report":
        return self.without(at).inserted(to, self.items[at])

    def renamed(self, name: str, new_name: str) -> "Report":
        """Its items follow a model's new name. Their words still have the old one, so they are out of date."""

        def followed(item: Item) -> Item:
            if item.standard and not item.analysis and item.title == name:  # the model's section
                return replace(item, title=new_name)
            return replace(item, models=tuple(new_name if each == name else each for each in item.models))

        return replace(self, items=tuple(map(followed, self.items)))
