"""Numbers as people read them."""

import math
import re

_UNIT = re.compile(r"([£$€¥₹₩])?(1(?:,?0)+(?![\d.,]))?(.*)", re.DOTALL)  # a currency, a multiple and the rest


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


def with_unit(number: str, unit: str) -> str:
    """As people write it: £5.30, £59,000 for 59 in "£1,000", £4 per hour, 59 × 100 CHF and 12 min."""
    sign, multiple, rest = _UNIT.fullmatch(unit.strip()).groups(default="")  # type: ignore[union-attr]
    if multiple and not sign:
        return f"{number} × {unit.strip()}"
    if not sign or (rest and rest[0].isdigit()):
        return f"{number} {unit}".strip()
    minus, size = "-" * number.startswith("-"), number.lstrip("-")
    if multiple:
        size = amount(float(size.replace(",", "")) * float(multiple.replace(",", "")))
    pence = "0" * (len(size.partition(".")[2]) == 1 and not rest[:1].isalpha())
    return f"{minus}{sign}{size}{pence}{rest}"


def quantity(value: float, unit: str) -> str:
    """A worked-out figure with its unit: −£3.20 or 12.53 minutes."""
    size = abs(float(value))
    has_pence = unit in ("£", "$", "€") and 0.1 <= size < 1000
    return "−" * bool(value < 0) + with_unit(f"{size:,.2f}" if has_pence else brief(size), unit)
