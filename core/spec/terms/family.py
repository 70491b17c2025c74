"""Changing a model's family."""

from typing import Any

from core.spec.families import FamilyName
from core.spec.model import Learning, Model
from core.spec.terms.classes import with_classes
from core.spec.terms.first import first_model
from core.spec.terms.grid import Grid
from core.spec.terms.nests import without_nests
from core.spec.terms.parameters import pruned
from core.spec.terms.tastes import without_variation


def plain(grid: Grid) -> Model:
    """Without nests, taste variation or classes."""
    return with_classes(without_nests(without_variation(grid)), grid.words, 1)


def as_family(grid: Grid, family: FamilyName) -> Model:
    """Settings of training belong to one family. The utilities stay, whether or not the new one reads them."""
    if family == grid.model.options.family:
        return grid.model
    # A probit's covariance takes the place of nests, taste variation and classes.
    model = (plain(grid) if family == "probit" else grid.model).with_options(family=family)
    if model.family.learned:
        model = model.with_options(method="likelihood")
    if model.family.uses_utilities and not model.utilities:
        first = first_model(grid.words.setup, grid.words.alternatives, grid.words.columns)
        model = first.but(options=model.options, learning=model.learning)
    return as_trained_by_default(model)


def as_rival(grid: Grid, family: FamilyName) -> Model:
    """A copy in another family, without whatever would stop that family from being estimated."""
    model = as_family(grid, family)
    if model.family.learned:
        model = pruned(model.but(influence=None, control=None))
    return plain(Grid.read(model, grid.words)) if model.family.learned and model.family.uses_utilities else model


def as_trained_by_default(model: Model, preset: Any = None) -> Model:
    return model.but(learning=Learning(preset=preset, trusted=model.learning.trusted))
