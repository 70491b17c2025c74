"""Each distribution of a random coefficient, as formulas of its location m and spread s."""

import math
from dataclasses import dataclass

from core.estimation.draws import Shape
from core.formula import Call, Name, Node, add, divide, multiply, negate, parse, substitute
from core.spec import Distribution, Parameter


@dataclass(frozen=True)
class Law:
    shape: Shape  # of its draws
    mean: str = "m"
    deviation: str = "s"
    sign: int = 0  # the one sign that a lognormal has
    symmetric: bool = True  # whether -s means the same as s


_LOGNORMAL_MEAN = "exp(m + s * s / 2)"
_LOGNORMAL_DEVIATION = f"{_LOGNORMAL_MEAN} * sqrt(exp(s * s) - 1)"
_HAZARD = f"(exp(-(m / s) * (m / s) / 2 - kept) / {math.sqrt(2 * math.pi)})"

LAWS: dict[Distribution, Law] = {
    "normal": Law("normal"),
    "lognormal": Law("normal", _LOGNORMAL_MEAN, _LOGNORMAL_DEVIATION, sign=1),
    "negative_lognormal": Law("normal", f"-{_LOGNORMAL_MEAN}", _LOGNORMAL_DEVIATION, sign=-1),
    "uniform": Law("uniform"),
    "triangular": Law("triangular"),
    "truncated_normal": Law(
        "log_uniform",
        f"m + side * s * {_HAZARD}",
        f"s * sqrt(1 - {_HAZARD} * (side * m / s + {_HAZARD}))",
        symmetric=False,
    ),
    "rayleigh": Law(
        "rayleigh", f"m + s * {math.sqrt(math.pi / 2)}", f"s * {math.sqrt(2 - math.pi / 2)}", symmetric=False
    ),
}


@dataclass(frozen=True)
class Coefficient:
    """A random coefficient as it enters utility. Its formulas read parameters, draws and traits."""

    distribution: Distribution
    formula: Node
    mean: Node
    deviation: Node

    @property
    def is_skewed(self) -> bool:
        return LAWS[self.distribution].mean != "m"


def sign_of(settings: Parameter) -> int:
    """The only sign that the coefficient can have, or 0."""
    if settings.distribution == "truncated_normal":
        return -1 if settings.side == "negative" else 1
    return LAWS[settings.distribution].sign if settings.distribution else 0


def coefficient(settings: Parameter, location: Node, loadings: dict[str, Node], spread: Node) -> Coefficient:
    """`loadings` multiply named draws; there are several only for a correlated coefficient."""
    assert settings.distribution
    law, sign = LAWS[settings.distribution], sign_of(settings)

    def signed(node: Node) -> Node:
        return negate(node) if sign < 0 else node

    formula = add(location, *(multiply(loading, Name(draw)) for draw, loading in loadings.items()))
    kept = Call("log_normal_cdf", signed(divide(location, spread)))  # the log of the share on the stated side
    if law.sign:
        formula = signed(Call("exp", formula))
    elif sign:
        quantile = Call("normal_quantile_of_log", add(Name(next(iter(loadings))), kept))
        formula = add(location, negate(signed(multiply(spread, quantile))))
    meanings = {"m": location, "s": spread, "side": parse(str(sign)), "kept": kept}
    return Coefficient(
        settings.distribution, formula, *(substitute(parse(f), meanings) for f in (law.mean, law.deviation))
    )
