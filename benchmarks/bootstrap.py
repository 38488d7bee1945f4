"""Our bootstrap beside scipy's, at 10,000 draws. Exits 1 if ours is slower or gives another interval."""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.stats

from stats import bootstrap

DRAWS, SEED = 10_000, 1109872877
Ends = tuple[float, float]


def ours(name: str, found: np.ndarray, figures: np.ndarray) -> Ends:
    """The interval from `stats.bootstrap`."""
    questions = np.arange(len(found))
    if name == "median":
        interval = bootstrap.median(found / figures, questions, seed=SEED, draws=DRAWS)
    else:
        interval = bootstrap.ratio(found, figures, questions, seed=SEED, draws=DRAWS)
    assert interval
    return interval.low, interval.high


def theirs(name: str, found: np.ndarray, figures: np.ndarray) -> Ends:
    """The same interval from scipy, vectorised, in batches of at most five million picks."""
    data, compute = {
        "median": ((found / figures,), np.median),
        "ratio": ((found, figures), lambda above, below, axis: above.sum(axis) / below.sum(axis)),
    }[name]
    low, high = scipy.stats.bootstrap(
        data,
        compute,
        paired=len(data) > 1,
        vectorized=True,
        method="percentile",
        n_resamples=DRAWS,
        batch=5_000_000 // len(found),
        rng=np.random.default_rng(SEED),
    ).confidence_interval
    return low, high


def best_of(repeats: int, work: Callable[[], Ends]) -> tuple[float, Ends]:
    """The least processor time that the work took, and its result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def main() -> int:
    """Print one line for each statistic and size."""
    passed = True
    for size, repeats in ((50, 9), (1000, 3), (10_000, 1)):
        generator = np.random.default_rng(size)
        figures = generator.integers(1, 25, size)
        found = generator.binomial(figures, 0.7)
        for name in ("median", "ratio"):
            our_time, our_ends = best_of(repeats, partial(ours, name, found, figures))
            their_time, their_ends = best_of(repeats, partial(theirs, name, found, figures))
            same = bool(np.allclose(our_ends, their_ends, rtol=0, atol=1e-12))
            passed &= same and our_time <= their_time
            print(
                f"{name:6} {size:6,} questions: {our_time:.3f} s, scipy {their_time:.3f} s, "
                f"{their_time / our_time:.1f} times as fast, {'same' if same else 'ANOTHER'} interval"
            )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
