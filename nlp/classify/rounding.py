"""When a page's value counts as rounded to the answer's (§8)."""

from decimal import Decimal
from fractions import Fraction

TOLERANCE = Decimal("0.1")


def last_place(value: Decimal) -> Fraction:
    """What a step of the last non-zero digit is worth: 10 for 150, and 0.1 for 2.50."""
    _, digits, exponent = value.as_tuple()
    zeros = next((count for count, digit in enumerate(reversed(digits)) if digit), 0)
    return Fraction(10) ** (int(exponent) + zeros)


def is_near(value: Decimal | Fraction, stated: Decimal) -> bool:
    """Whether a value is at most 10% of the stated figure away from it."""
    return abs(Fraction(value) - Fraction(stated)) <= abs(Fraction(stated)) * Fraction(TOLERANCE)


def rounds_to(value: Decimal | Fraction, stated: Decimal) -> bool:
    """Whether a near value, rounded half up at the stated figure's last non-zero digit, gives that figure.

    For 150, 145 and 149 fit and 155 does not. A value fits itself. Negative values round as their magnitudes do.
    """
    half = last_place(stated) / 2
    return is_near(value, stated) and -half <= abs(Fraction(value)) - abs(Fraction(stated)) < half
