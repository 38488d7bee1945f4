"""The validation sample of §8: its draw, and how far each reader agrees with the instrument."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import pandas as pd

from stats import cells
from study.estimates import Estimate
from study.figures import Label, Support
from study.settings.study_file import Settings

T = TypeVar("T")
LABELS = tuple(label for label in Label if label is not Label.UNLABELLED)
SIDES = {"support": ("found", tuple(Support)), "label": ("not_found", LABELS)}
"""The instrument's column, with the half of the sample that it speaks of and its possible readings."""


def draw_sample(found: Sequence[T], not_found: Sequence[T], size: int, seed: int) -> list[T]:
    """Half from each, shuffled together. Where one side is short, all of it is taken and the other fills up."""
    generator = random.Random(seed)
    from_found = min(len(found), size - min(len(not_found), size // 2))
    from_missing = min(len(not_found), size - from_found)
    drawn = [*generator.sample(found, from_found), *generator.sample(not_found, from_missing)]
    generator.shuffle(drawn)
    return drawn


def measure_sample(views: Mapping[str, pd.DataFrame], settings: Settings, _seed: int) -> list[Estimate]:
    """Each reader's counts, agreement and confusion table. The engines are pooled, so no row names a surface."""
    return [
        estimate
        for (reader, kind), readings in views["readings"].groupby(["reader", "reader_kind"])
        for side in SIDES
        for estimate in _side(f"{reader} ({kind})", side, readings, settings.statistics.small_cell)
    ]


def _side(reader: str, side: str, readings: pd.DataFrame, minimum: int) -> Iterator[Estimate]:
    def share(measure: str, subject: str, count: int, n: int) -> Estimate:
        return cells.share(f"validation_{measure}", "", count, n, minimum, group=reader, subject=subject)

    drawn_as, choices = SIDES[side]
    half = readings[readings["drawn_as"] == drawn_as]
    counts = Counter(half["reading"].tolist())
    yield from (share("reading", str(choice), counts[choice], len(half)) for choice in choices)
    # Left out: a figure that the classifier could not label, and one that a later analysis reads otherwise.
    compared = half[half[side].isin(choices)]
    pairs = Counter(zip(compared[side], compared["reading"], strict=True))
    yield share("agreement", side, sum(pairs[choice, choice] for choice in choices), len(compared))
    for ours in choices:
        yield from (share("confusion", f"{side}: {ours} / {its}", pairs[ours, its], len(compared)) for its in choices)
    if side == "label":
        yield share("unlabelled", "", int(half[side].eq(Label.UNLABELLED).sum()), len(half))
