"""Phrases that messages share."""

import difflib
from collections.abc import Collection, Iterable, Mapping, Sequence


def count(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[object], most: int = 8, total: int | None = None) -> str:
    """'a, b and c', or 'a, b and 40 more'. `total` is for items that were already cut short."""
    names = [str(item) for item in items[:most]]
    rest = (len(items) if total is None else total) - len(names)
    if rest > 0:
        names.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that is most like it, or nothing if none is near."""
    folded = {candidate.casefold(): candidate for candidate in known}
    return next((folded[each] for each in difflib.get_close_matches(name.casefold(), folded, n=1)), "")


def suggestion(name: str, known: Iterable[str]) -> str:
    return f"Did you mean {meant}?" if (meant := nearest(name, known)) else ""


def choose_from(name: str, known: Collection[str], most: int = 8) -> str:
    """The remedy for a name that is not known: the nearest, or else the list."""
    return suggestion(name, known) or f"Choose from {listing(list(known), most)}."


def tally(numbers: Mapping[str, int]) -> str:
    """'12 rows that fail the filter; 3 situations where …'."""
    return "; ".join(f"{number:,} {what}" for what, number in numbers.items())
