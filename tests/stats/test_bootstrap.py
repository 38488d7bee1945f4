import tracemalloc

import numpy as np
import pytest
import scipy.stats

from stats import bootstrap

HOW = {"seed": 1109872877, "draws": 2000}


def by_scipy(data, compute):
    interval = scipy.stats.bootstrap(
        data,
        compute,
        paired=True,
        method="percentile",
        n_resamples=HOW["draws"],
        rng=np.random.default_rng(HOW["seed"]),
    ).confidence_interval
    return pytest.approx((interval.low, interval.high), abs=1e-12)


def ends(interval):
    return interval.low, interval.high


@pytest.mark.parametrize("size", [2, 5, 50, 333])
def test_a_median_has_the_interval_that_scipy_draws_from_the_same_seed(size):
    values = np.random.default_rng(size).random(size)
    interval = bootstrap.median(values, range(size), **HOW)
    assert interval.value == np.median(values)
    assert ends(interval) == by_scipy((values,), np.median)


def test_a_ratio_and_a_paired_difference_have_the_intervals_that_scipy_draws():
    a, b, c, d = np.random.default_rng(3).integers(1, 9, (4, 41))
    assert ends(bootstrap.ratio(a, b, range(41), **HOW)) == by_scipy((a, b), lambda a, b: a.sum() / b.sum())
    assert ends(bootstrap.ratio_difference((a, b), (c, d), range(41), **HOW)) == by_scipy(
        (a, b, c, d), lambda a, b, c, d: a.sum() / b.sum() - c.sum() / d.sum()
    )


def test_a_question_is_resampled_with_all_of_its_answers():
    generator = np.random.default_rng(4)
    questions, values = generator.integers(0, 20, 70), generator.random(70)
    expected = by_scipy(
        (np.unique(questions),), lambda drawn: np.median(np.concatenate([values[questions == q] for q in drawn]))
    )
    assert ends(bootstrap.median(values, questions, **HOW)) == expected
    assert ends(bootstrap.statistic(lambda rows: np.median(values[rows]), questions, **HOW)) == expected


def test_the_order_of_rows_changes_nothing():
    generator = np.random.default_rng(5)
    questions, above, below = generator.integers(0, 30, 200), generator.random(200), generator.random(200)
    mixed = generator.permutation(200)
    assert bootstrap.median(above, questions, **HOW) == bootstrap.median(above[mixed], questions[mixed], **HOW)
    assert bootstrap.ratio(above, below, questions, **HOW) == bootstrap.ratio(
        above[mixed], below[mixed], questions[mixed], **HOW
    )


def test_many_ratios_at_once_equal_each_alone():
    cited = np.random.default_rng(6).random((60, 3)) < 0.4
    questions, ones = np.arange(60) // 3, np.ones(60)
    alone = [bootstrap.ratio(cited[:, column], ones, questions, **HOW) for column in range(3)]
    assert bootstrap.ratios(cited, ones, questions, **HOW) == alone


def test_no_data_gives_no_interval_rather_than_zero():
    assert bootstrap.median([], [], **HOW) is None
    assert bootstrap.ratio([], [], [], **HOW) is None
    assert bootstrap.ratio([0, 0], [0, 0], [1, 2], **HOW) is None
    assert bootstrap.ratio_difference(([1], [1]), ([0], [0]), [1], **HOW) is None
    assert bootstrap.statistic(len, [], **HOW) is None


def test_a_resample_without_a_denominator_is_left_out_and_a_collapse_is_flagged():
    interval = bootstrap.ratio([1, 0, 0], [1, 0, 0], [1, 2, 3], **HOW)
    assert ends(interval) == (1, 1)
    assert "collapsed" in interval.warning
    assert bootstrap.median([0, 0.5, 1], [1, 2, 3], **HOW).warning is None


def test_memory_does_not_grow_with_questions_times_draws():
    tracemalloc.start()
    bootstrap.median(np.linspace(0, 1, 10_000), np.arange(10_000), seed=1, draws=1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000  # All the picks at once would take 80 MB.
