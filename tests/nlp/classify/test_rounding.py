from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.classify.rounding import rounds_to

STATED = st.builds(lambda digits, power: Decimal(digits).scaleb(power), st.integers(1, 999), st.integers(-4, 9))
FACTORS = st.integers(850, 1150).map(lambda thousandths: Decimal(thousandths) / 1000)


@pytest.mark.parametrize(
    ("stated", "fitting", "others"),
    [
        ("150", "145 149 150 154.99", "144.99 155"),
        ("100", "90 110", "89.99 111"),
        ("20.00", "19.99 18 22", "17.99 22.01"),
        ("2.50", "2.45 2.549", "2.44 2.55"),
        ("1200000", "1150000 1249999", "1250000"),
        ("-150", "-145 -149", "-155 149"),
        ("0", "0", "0.01"),
    ],
)
def test_worked_examples(stated, fitting, others):
    values = (fitting + " " + others).split()
    assert [value for value in values if rounds_to(Decimal(value), Decimal(stated))] == fitting.split()


@given(STATED, FACTORS)
def test_it_agrees_with_the_decimal_modules_half_up(stated, factor):
    value = stated * factor
    rounded = value.quantize(Decimal(1).scaleb(stated.normalize().as_tuple().exponent), ROUND_HALF_UP)
    assert rounds_to(value, stated) == (rounded == stated and abs(value - stated) <= stated / 10)


@given(STATED, FACTORS, st.integers(-6, 30))
def test_scale_sign_and_trailing_zeros_change_nothing(stated, factor, power):
    value = stated * factor
    fits = rounds_to(value, stated)
    assert rounds_to(value.scaleb(power), stated.scaleb(power)) == fits
    assert rounds_to(-value, -stated) == fits
    assert rounds_to(value, stated * Decimal("1.000")) == fits
