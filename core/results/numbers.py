"""Numbers as people read them."""

import math


def significant(value: float) -> str:
    """An estimate. Three decimals, or more where that would leave fewer than three digits."""
    if value != 0 and not 1e-5 <= abs(value) < 1e9:
        return f"{value:.2e}"
    decimals = 3 if value == 0 else max(3, 2 - math.floor(math.log10(abs(value))))
    return f"{value:z,.{decimals}f}"


def amount(value: float, digits: int = 6) -> str:
    """A value of the user's data, for a sentence or a label: 12.5, 0.333333 or 1,234,568."""
    return f"{value:z,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:z,.{digits}g}"


def brief(value: float) -> str:
    """A mean or another figure worked out from the data, where four digits say enough."""
    return amount(value, 4)
