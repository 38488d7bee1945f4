from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from nlp.classify.calculator import MOST_CHARACTERS, calculate, parse_calculation


def result(text, quoted=(29,), stated=(4,), sought=348):
    return calculate(text, quoted=[*map(Fraction, quoted)], stated=[*map(Fraction, stated)], sought=Fraction(sought))


def joined(left, sign, right):
    (first, a), (second, b) = left, right
    if a is None or b is None or (sign == "÷" and not b):
        return f"({first} {sign} {second})", None
    return f"({first} {sign} {second})", a / b if sign == "÷" else {"+": a + b, "−": a - b, "×": a * b}[sign]


NUMBERS = st.decimals(0, 99999, places=2).map(lambda number: (f"{number:,}", Fraction(number)))
TREES = st.recursive(NUMBERS, lambda tree: st.builds(joined, tree, st.sampled_from("+−×÷"), tree), max_leaves=8)


@given(TREES)
def test_any_expression_gives_its_exact_value(tree):
    text, value = tree
    assume(len(text) <= MOST_CHARACTERS)
    assert parse_calculation(text).result() == value


@given(
    st.lists(st.tuples(st.sampled_from("+-"), st.integers(1, 99), st.integers(1, 99), st.integers(1, 99)), max_size=8)
)
def test_products_bind_first_and_equals_go_left_to_right(terms):
    text = "1" + "".join(f" {sign} {a} / {b} * {c}" for sign, a, b, c in terms)
    assert parse_calculation(text).result() == 1 + sum(Fraction(int(f"{sign}{a * c}"), b) for sign, a, b, c in terms)


@given(st.text("0129.,%+-*/() x$=e_", max_size=12) | st.text(max_size=12))
def test_no_text_raises_or_brings_in_a_number_of_its_own(text):
    assert result(text) is None or parse_calculation(text).operands <= {29, 4, 12, 52, 365}


@pytest.mark.parametrize(
    "text",
    ["29 ** 12", "__import__('os')", "29 12", "29 *", "()", "29) * (12", "(29 * 12", "1e9", "", "29+" * 999 + "29"],
)
def test_only_the_four_operations_are_read(text):
    assert parse_calculation(text) is None


@pytest.mark.parametrize(
    ("text", "value"),
    [("29 * 12", 348), ("$29 × 12 = $999", 348), ("29 x 4 x 12", 1392), ("29 * 365 / 52", Fraction(29 * 365, 52))],
)
def test_operands_come_from_the_quote_the_sentence_and_the_calendar(text, value):
    assert result(text) == value


@pytest.mark.parametrize("text", ["29 * 7", "4 * 12", "29", "12 * 29 / 29", "365 + 29 - 29", "29 / (4 - 4)"])
def test_a_foreign_number_or_an_idle_quote_is_refused(text):
    assert result(text) is None


def test_the_figure_itself_is_no_operand_though_the_calendar_may_equal_it():
    assert result("348 + 29 / 365", quoted=(29, 348), stated=(348,)) is None
    assert result("144 / 12", quoted=(144,), sought=12) == 12


def test_a_percentage_enters_as_a_fraction():
    assert result("50 - 50 * 20%", quoted=(50, "0.2")) == result("50 - 50 * 0.2", quoted=(50, "0.2")) == 40
    assert result("50 - 20", quoted=(50, "0.2")) is None
