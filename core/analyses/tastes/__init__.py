"""How tastes differ between people."""

from core.analyses.tastes.spread import SPREAD, histogram  # noqa
