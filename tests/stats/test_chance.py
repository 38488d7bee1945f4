import pandas as pd
import pytest

from stats.chance import BARE, MEASURES, SIGNED, measure_chance
from study.settings.study_file import Settings

COLUMNS = ["wave_kind", "question_position", "unit", "outcome", "chance"]
PRICES = [("main", q, "USD", "found_attached" if q < 4 else "access_failure", 0.1) for q in range(5)]
NUMBERS = [("main", q, None, "found_elsewhere", 1.0 if q else 0.5) for q in range(5)]


def measure(rows):
    figures = pd.DataFrame(rows, columns=COLUMNS).assign(surface="a", value="1").astype({"chance": float})
    return {(row.measure, row.group): row for row in measure_chance({"figures": figures}, Settings(), 7)}


def test_prices_and_bare_numbers_are_measured_apart_and_together():
    results = measure([*PRICES, *NUMBERS, ("repeat", 1, "USD", "not_found", 0.0)])
    for group, expected in {"": [0.9, 0.5, 0.4], SIGNED: [0.8, 0.1, 0.7], BARE: [1, 0.9, 0.1]}.items():
        assert [results[name, group].value for name in MEASURES] == pytest.approx(expected)
    above = results["chance_above", ""]
    assert above.low < above.value < above.high
    assert above.n == 10


def test_the_order_of_rows_changes_nothing():
    assert measure(PRICES + NUMBERS) == measure((PRICES + NUMBERS)[::-1])


def test_a_figure_without_a_baseline_is_left_out_of_all_three_shares_and_the_note_says_so():
    results = measure([*PRICES[:4], ("main", 4, "USD", "found_attached", None)])
    for name in MEASURES:
        assert (results[name, SIGNED].value, results[name, SIGNED].n) == (None, 4)
        assert "1 of 5 figures have no baseline" in results[name, SIGNED].note
