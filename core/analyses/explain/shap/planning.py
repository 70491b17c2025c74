"""Which route gives a model's SHAP values, against how large a background, and for how many rows."""

import math
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from core.analyses.explain.background import Background
from core.analyses.explain.inputs import Inputs
from core.analyses.explain.shap.exhaustive import MOST_EXHAUSTIVE, Corners, Kernel
from core.analyses.explain.shap.game import Game, Route
from core.analyses.explain.shap.sampled import SampledOrders
from core.analyses.explain.shap.separable import Separable
from core.models.contract import FittedModel
from core.results import InputError, Progress

_MOST_SEPARABLE = 16  # inputs
_ROWS = (20, 500)  # the fewest and most by default
_BACKGROUND = (20, 100)  # likewise
_TYPICAL = 40  # background rows, with which sampled values are nearer the truth than exact ones with the fewest
_ENOUGH = 200  # rows; until there are so many, a ranking gains more from them than from its background
_BUDGET = 6e8  # work
_OVERRUN = 3  # times the budget, that a slow model may take to reach enough rows
# How many times the work of sampled values exact ones may take. `Corners` does only a third of the work that it counts.
_PATIENCE = {Kernel: 3, Corners: 9, Separable: 8}
_SLIGHT = 4000  # work for one row and one background row; a few times this is no wait, so it is done exactly

Rows = Annotated[
    int,
    Field(ge=0, title="Choices to explain", description="A random sample; by default up to 500, fewer if it is slow."),
]
BackgroundSize = Annotated[
    int,
    Field(
        ge=0,
        title="Background",
        description="How many training rows stand in for an input that is left out; by default 100, fewer if slow.",
    ),
]
Scale = Annotated[
    Literal["probability", "utility"],
    Field(title="Explain the", description="The chance of choosing an alternative, or the score that lies behind it."),
]
Precision = Annotated[
    Literal["automatic", "exact", "sampled"],
    Field(
        title="Precision",
        description="Sampled values are quicker and have a stated error; by default they are used for very many "
        "inputs, and for a slow model unless you set the background.",
    ),
]


class Request(NamedTuple):
    rows: int = 0
    background: int = 0
    scale: Scale = "probability"
    precision: Precision = "automatic"


def planned(model: FittedModel, inputs: Inputs, request: Request, progress: Progress) -> tuple[Route, Background, int]:
    """And how many rows to explain. The rest never depends on that, so one row agrees with its dot in a sample."""
    if request.scale == "utility" and not model.has_utilities:
        cause = "This model has no single utility for an alternative: it is made of trees, or its tastes vary."
        raise InputError.of(cause, "Explain the probability instead.")
    route = _best_route(Game(model, inputs, request.scale == "utility", progress), request)
    most_rows, size = _ROWS[1], int(np.clip(_BUDGET / _ENOUGH / route.work, *_BACKGROUND))
    if isinstance(route, SampledOrders) and len(inputs) <= MOST_EXHAUSTIVE:  # it is sampled only to save time
        most_rows, size = _ENOUGH, _TYPICAL
    background = inputs.background(request.background or size)
    work = route.work * len(background.weights)
    rows = max(_BUDGET / work, min(_ENOUGH, _OVERRUN * _BUDGET / work))
    return route, background, request.rows or int(np.clip(rows, _ROWS[0], most_rows))


def _best_route(game: Game, request: Request) -> Route:
    size = min(request.background or _BACKGROUND[1], len(game.inputs.training))
    sampled = SampledOrders(game, min(max(math.ceil(128 / size), 2), 16))
    if request.precision == "sampled":
        return sampled
    exact, few = _exact_route(game), len(game.inputs) <= MOST_EXHAUSTIVE
    if request.precision == "exact" or (few and request.background):
        if not exact:
            cause = f"Exact values need every subset of the inputs, and these {len(game.inputs)} have too many."
            raise InputError.of(cause, "Use sampled values: each has its standard error.")
        return exact
    return exact if exact and exact.work <= _PATIENCE[type(exact)] * max(sampled.work, few * _SLIGHT) else sampled


def _exact_route(game: Game) -> Kernel | Corners | Separable | None:
    if game.separation and game.inputs.complete and len(game.inputs) <= _MOST_SEPARABLE:
        route = Separable(game, game.separation)
        return route if route.predictions <= 1 << MOST_EXHAUSTIVE else None  # as where many inputs all interact
    if len(game.inputs) <= MOST_EXHAUSTIVE:
        return Corners(game) if Corners.serves(game) else Kernel(game)
    return None
