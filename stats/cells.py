"""Estimates under the small-cell rule (§9): no percentage of too few units, and no median of too few answers."""

from stats.bootstrap import Interval
from study.estimates import Estimate


def withheld(measure: str, surface: str, n: int, minimum: int, *, group: str = "", subject: str = "") -> Estimate:
    """A cell that shows its size and no value."""
    note = f"Withheld: {n} is fewer than {minimum}." if n else "Nothing to measure."
    return Estimate(measure, surface, None, n, group=group, subject=subject, note=note)


def share(
    measure: str, surface: str, count: int, n: int, minimum: int, *, group: str = "", subject: str = ""
) -> Estimate:
    """`count` of `n`. A small cell keeps its counts and loses its percentage."""
    if n >= minimum:
        return Estimate(measure, surface, count / n, n, count=count, group=group, subject=subject)
    note = withheld(measure, surface, n, minimum).note
    return Estimate(measure, surface, None, n, count=count, group=group, subject=subject, note=note)


def bounded(measure: str, surface: str, interval: Interval, n: int, *, group: str = "", subject: str = "") -> Estimate:
    """A value with its interval, and the warning when that has collapsed."""
    low, high, note = interval.low, interval.high, interval.warning
    return Estimate(measure, surface, interval.value, n, low, high, group=group, subject=subject, note=note)
