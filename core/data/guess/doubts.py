"""Guesses that wait for the user's word. They live in the set-up, so answers can be undone and saved."""

from typing import Literal

from core.spec import Setup

Doubt = Literal["layout", "choice", "codes", "available", "person", "cluster", "weight", "missing"]


def doubted(setup: Setup, doubt: Doubt) -> list[str]:
    """The columns about which there is this doubt."""
    entries = (entry.partition(":") for entry in setup.data.unconfirmed)
    return [column for kind, _, column in entries if kind == doubt]


def with_doubt(setup: Setup, doubt: Doubt, *columns: str) -> Setup:
    entries = [*setup.data.unconfirmed, *(f"{doubt}:{column}" for column in columns)]
    return setup.with_data(unconfirmed=tuple(dict.fromkeys(entries)))


def settled(setup: Setup, doubt: Doubt, *columns: str) -> Setup:
    """Without this doubt about these columns, or about any if none is named."""
    gone = {f"{doubt}:{column}" for column in columns or doubted(setup, doubt)}
    return setup.with_data(unconfirmed=tuple(each for each in setup.data.unconfirmed if each not in gone))
