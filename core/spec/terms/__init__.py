"""Building a model without typing a formula. Each edit is a function that returns a new `Model`."""

from core.spec.terms.first import first_model
from core.spec.terms.grid import Grid
from core.spec.terms.names import Vocabulary
from core.spec.terms.term import Cell, Shape, Term

__all__ = ["Cell", "Grid", "Shape", "Term", "Vocabulary", "first_model"]
