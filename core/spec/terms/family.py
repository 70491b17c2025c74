"""Logit or probit."""

from core.spec.model import Model
from core.spec.terms.classes import with_classes
from core.spec.terms.grid import Grid
from core.spec.terms.nests import without_nests
from core.spec.terms.tastes import without_variation


def as_probit(grid: Grid) -> Model:
    """A probit's covariance takes the place of nests, taste variation and classes."""
    plain = with_classes(without_nests(without_variation(grid)), grid.words, 1)
    return plain.with_options(family="probit")
