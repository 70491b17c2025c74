"""The studies that the welcome page offers."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


class Example(NamedTuple):
    title: str
    description: str
    path: Path  # a model file


EXAMPLES = (
    Example(
        "Commuter survey (simulated)",
        "1,200 made-up people each choose six times between walking, cycling, bus and car.",
        FOLDER / "commuters.toml",
    ),
    Example(
        "Intercity travel in Australia",
        "210 real trips by air, train, bus or car, from Greene and Hensher (1997).",
        FOLDER / "travel-mode.toml",
    ),
    Example(
        "Routes through a town (simulated)",
        "1,500 made-up car trips through the streets of a town with four bridges.",
        FOLDER / "town.toml",
    ),
    Example(
        "A small pilot, Bayesian (simulated)",
        "Only 50 made-up commuters: a mixed logit that leans on priors, with credible intervals.",
        FOLDER / "pilot.toml",
    ),
    Example(
        "Following the neighbours (simulated)",
        "1,900 made-up commuters in 90 zones lean towards what those around them do.",
        FOLDER / "neighbours.toml",
    ),
    Example(
        "Fares that hide quality (simulated)",
        "2,000 made-up trips where better services cost more, corrected with an instrument.",
        FOLDER / "fares.toml",
    ),
    Example(
        "Swissmetro",
        "Train, car or a proposed maglev. Needs your own copy of swissmetro.dat, from the Biogeme site.",
        FOLDER / "swissmetro.toml",
    ),
)
