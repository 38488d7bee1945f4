"""The chance baseline: looks for an answer's figures on as many pages that were cited for other questions."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from nlp.index import PageIndex
from study.pages import PageText

DRAWS = 10
"""How many sets of other pages each answer is checked against."""

Sought = tuple[tuple[Decimal, ...], str | None]
"""A figure's values and unit."""


@dataclass(frozen=True, slots=True)
class ChanceAnswer:
    """One answer of a wave. Its `key` seeds its draws; `surface` and `question` only say which answers go together."""

    key: str
    surface: int
    question: int
    pages: frozenset[str]
    """The addresses of the readable pages that it cites."""
    figures: tuple[Sought, ...]


def share_by_chance(
    answers: Sequence[ChanceAnswer], texts_of: Callable[[str], Sequence[PageText]], seed: int, range_characters: int
) -> list[list[float] | None]:
    """For each figure of each answer, the share of the draws that hold it; None if too few other pages exist.

    The work goes page by page, so that each is loaded and indexed once and only one is held at a time.
    """
    finds: list[list[int] | None] = [None] * len(answers)
    visitors: defaultdict[str, list[int]] = defaultdict(list)
    for number, draws in draw_pages(answers, seed):
        finds[number] = [0] * len(answers[number].figures)
        for draw, pages in enumerate(draws):
            visitor = number * DRAWS + draw
            for page in pages:
                visitors[page].append(visitor)
    for page, visiting in visitors.items():
        indexes = [PageIndex(text) for text in texts_of(page)]
        for visitor in visiting:
            number, draw = divmod(visitor, DRAWS)
            bits = finds[number] or []  # One bit for each draw that holds the figure.
            for place, (values, unit) in enumerate(answers[number].figures):
                if values and any(index.places(values, unit, range_characters) for index in indexes):
                    bits[place] |= 1 << draw
    return [None if bits is None else [found.bit_count() / DRAWS for found in bits] for bits in finds]


def draw_pages(answers: Sequence[ChanceAnswer], seed: int) -> Iterator[tuple[int, list[list[str]]]]:
    """Each answer's number with its `DRAWS` sets of pages, where there are enough to draw from.

    They come from the pages that its surface cited, less those that any surface cited for its question.
    """
    by_surface: defaultdict[int, set[str]] = defaultdict(set)
    by_question: defaultdict[int, set[str]] = defaultdict(set)
    cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for number, answer in enumerate(answers):
        by_surface[answer.surface] |= answer.pages
        by_question[answer.question] |= answer.pages
        if answer.figures:
            cells[answer.surface, answer.question].append(number)
    pools = {surface: sorted(pages) for surface, pages in by_surface.items()}
    places = {surface: {page: place for place, page in enumerate(pool)} for surface, pool in pools.items()}
    for (surface, question), numbers in cells.items():
        pool, place_of = pools[surface], places[surface]
        barred = sorted(place_of[page] for page in by_question[question] if page in place_of)
        # Copying the pool without the barred pages, for every question, would take quadratic time.
        allowed_before = [place - count for count, place in enumerate(barred)]
        allowed = range(len(pool) - len(barred))
        for number in numbers:
            answer = answers[number]
            if allowed and len(answer.pages) <= len(allowed):
                generator = random.Random(f"{seed} {answer.key}")
                draws = [generator.sample(allowed, len(answer.pages)) for _ in range(DRAWS)]
                yield number, [[pool[pick + bisect_right(allowed_before, pick)] for pick in draw] for draw in draws]
