"""Step 1: cut the passages that hold the figure's digits, a value within 10% of it, or the words of its subject."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from nlp.claim import Claim
from nlp.classify.rounding import TOLERANCE
from nlp.index import PageIndex, Place, index_page
from nlp.passages import cut_quote
from nlp.quotes import collapse
from nlp.support import read_support
from nlp.surroundings import surroundings
from nlp.values import Value, read_values
from nlp.words import stems
from study.answers import ParsedAnswer
from study.figures import Figure
from study.pages import CitedPage
from study.readings import Passage

PER_KIND = 4
"""Passages kept of each of the three kinds."""
MOST_VALUES = 100
"""Values of one kind in one text that are weighed."""
_WINDOW = 160
_UNDER = 120
_SIGNS = re.compile(r"[^\d.,]")


@dataclass(frozen=True, slots=True)
class _Spot:
    score: float
    citation: int
    index: PageIndex
    value: Value


def cut_passages(figure: Figure, answer: ParsedAnswer, pages: Sequence[CitedPage], question: str = "") -> list[Passage]:
    """At most twelve distinct passages, the best of each kind first. Each is a confirmable quote."""
    claim = Claim(figure, answer, question)
    texts = [(citation, index_page(text)) for citation, page in enumerate(pages) for text in page.texts]
    passages: dict[str, Passage] = {}
    for kind in (_same_digits, _near, _on_subject):
        spots = [
            _Spot(read_support(claim, index, Place(value, value)).score, citation, index, value)
            for citation, index in texts
            for value in islice(kind(claim, index), MOST_VALUES)
        ]
        full = len(passages) + PER_KIND
        for spot in sorted(spots, key=lambda spot: -spot.score):
            passage = _cut(spot)
            passages.setdefault(passage.text, passage)
            if len(passages) == full:
                break
    return list(passages.values())


def _same_digits(claim: Claim, index: PageIndex) -> Iterator[Value]:
    """The figure's numbers in any unit, and without their scale: `1.2` for `$1.2M`, and `30` for `30¢`."""
    written = (part for value in read_values(_SIGNS.sub(" ", claim.figure.text)) for part in value.parts)
    for number in dict.fromkeys((*claim.figure.values, *written)):
        yield from index.holding(number, None)


def _near(claim: Claim, index: PageIndex) -> Iterable[Value]:
    unit = claim.figure.unit
    for number in claim.figure.values:
        yield from islice(
            (value for value in index.near(number, None, TOLERANCE) if value.unit is None or value.fits(unit)),
            MOST_VALUES // len(claim.figure.values),
        )


def _on_subject(claim: Claim, index: PageIndex) -> Iterable[Value]:
    """The values in the figure's unit that have the most words of its subject around them."""

    def worth(value: Value) -> float:
        return claim.worth(set(stems(index.text[max(0, value.start - _WINDOW) : value.end + _WINDOW // 2])))

    alike = (value for value in index.values if value.unit == claim.figure.unit or claim.figure.unit in value.also)
    return [value for value in heapq.nlargest(2 * PER_KIND, alike, key=worth) if worth(value)]


def _cut(spot: _Spot) -> Passage:
    text, value = spot.index.text, spot.value
    quote = cut_quote(text, value.start, value.end)
    nearby = collapse(text[max(0, value.start - 3 * _WINDOW) : value.end + 2 * _WINDOW])
    before = nearby[: max(0, nearby.rfind(quote))].strip()
    if len(before) > _UNDER:
        before = "…" + before[-_UNDER:].split(" ", 1)[-1]
    above = ((spot.index.page.title or "")[:_UNDER], surroundings(text, value.start, value.end).header[:_UNDER], before)
    return Passage(spot.citation, quote, " › ".join(filter(None, map(collapse, above))))
