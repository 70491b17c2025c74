"""The model's coefficients beside those that it would have without its added term."""

import numpy as np

from core.analyses import common
from core.data.choices import ChoiceData
from core.models.utility.endogenous.extended import ExtendedModel, bare
from core.models.utility.fitted import UtilityModel
from core.models.utility.fitting import fit_utility_model
from core.results import Column, Progress, Table, floats


def without_term(model: ExtendedModel, data: ChoiceData, progress: Progress) -> UtilityModel:
    return fit_utility_model(bare(model.spec), data, progress.part("without the term"))


def beside(model: ExtendedModel, plain: UtilityModel, title: str, note: str) -> Table:
    columns = (
        common.PARAMETER,
        common.ESTIMATE,
        common.ROBUST,
        Column("plain", "Without it", tip="The estimate in the same model without the added term."),
        Column("plain_std_err", "Its s.e.", tip="That estimate's robust standard error."),
    )
    ours, theirs = model.reported, plain.reported
    before = dict(zip(theirs.names, zip(floats(theirs.values), floats(theirs.errors()), strict=True), strict=True))
    before = before if plain.fit.converged else {}
    numbers = zip(ours.names, floats(ours.values), floats(ours.errors()), strict=True)
    rows = tuple((name, value, error, *before.get(name, (np.nan, np.nan))) for name, value, error in numbers)
    return Table("comparison", title, columns, rows, note)
