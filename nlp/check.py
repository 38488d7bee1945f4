"""The check of §7: looks for each figure on the pages that its answer cites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from nlp.claim import Claim
from nlp.index import PageIndex, Place, index_page
from nlp.measures import counted_after
from nlp.passages import cut_quote
from nlp.support import Reading, read_support
from study.answers import ParsedAnswer
from study.figures import QUOTE_LIMIT, Figure, NearValue, Outcome, Support, Verdict
from study.pages import CitedPage

MOST_PLACES = 100
"""Places of one figure in one text that are read for the best passage. The outcome never depends on it."""
MOST_NEAREST = 3
_MOST_NEAR_VALUES = 12
NEAR = Decimal("0.25")
"""How far from a figure a value may be, as a share of it, and still be shown as near."""


@dataclass(frozen=True, slots=True)
class _Find:
    citation: int
    index: PageIndex
    place: Place
    reading: Reading


def check_figures(
    figures: Sequence[Figure],
    answer: ParsedAnswer,
    pages: Sequence[CitedPage],
    question: str = "",
    range_characters: int = 300,
) -> list[Verdict]:
    """One verdict for each figure. `pages[i]` belongs to `answer.citations[i]`."""
    texts = (
        [(citation, index_page(text)) for citation, page in enumerate(pages) for text in page.texts] if figures else []
    )
    missing = Outcome.NOT_FOUND if all(page.texts for page in pages) else Outcome.ACCESS_FAILURE
    verdicts = []
    for figure in figures:
        if figure.start is None or not figure.values:
            verdict = Verdict(Outcome.INSTRUMENT_GAP)
        elif not texts:
            verdict = Verdict(missing if pages else Outcome.NO_SOURCE)
        else:
            claim, attached = Claim(figure, answer, question), answer.segments[figure.segment].citations
            found = _found(claim, texts, attached, range_characters)
            verdict = found or Verdict(missing, nearest=_nearest(claim, texts))
        verdicts.append(verdict)
    return verdicts


def _found(
    claim: Claim, texts: Sequence[tuple[int, PageIndex]], attached: Sequence[int], range_characters: int
) -> Verdict | None:
    figure = claim.figure
    holders = [
        (citation, index, index.places(figure.values, figure.unit, range_characters)) for citation, index in texts
    ]
    holders = [holder for holder in holders if holder[2]]
    if not holders:
        return None
    on_attached = [holder for holder in holders if holder[0] in attached]
    finds = (
        _Find(citation, index, place, read_support(claim, index, place))
        for citation, index, places in on_attached or holders
        for place in _likeliest(claim, index, places)
    )
    best = max(finds, key=lambda find: find.reading.rank)
    matched, quote = _cut(best.index, best.place)
    return Verdict(
        Outcome.FOUND_ATTACHED if on_attached else Outcome.FOUND_ELSEWHERE,
        best.citation,
        quote,
        matched,
        best.reading.support,
        soft_404_only=all(index.page.soft_404 for _, index, _ in holders),
    )


def _likeliest(claim: Claim, index: PageIndex, places: list[Place]) -> list[Place]:
    if len(places) > MOST_PLACES and claim.counted:
        counted = set(claim.counted)
        places = sorted(places, key=lambda place: counted.isdisjoint(counted_after(index.text, place.last.end)))
    return places[:MOST_PLACES]


def _cut(index: PageIndex, place: Place) -> tuple[str, str]:
    """The page's spelling of a figure, and its quote. Of two ends too far apart for one quote, the first is shown."""
    start = place.first.start
    end = place.last.end if place.last.end - start <= QUOTE_LIMIT else place.first.end
    return " ".join(index.text[start:end].split()), cut_quote(index.text, start, end)


def _nearest(claim: Claim, texts: Sequence[tuple[int, PageIndex]]) -> tuple[NearValue, ...]:
    """Values close to a figure that was not found, in passages about the same thing. The closest come first."""
    finds = [find for citation, index in texts for find in _near_finds(claim, citation, index)]
    finds.sort(key=lambda find: (_distance(claim.figure, find.place), -find.reading.score))
    nearest: dict[tuple[Decimal, ...], NearValue] = {}
    for find in finds:
        nearest.setdefault(find.place.first.parts, NearValue(find.citation, *_cut(find.index, find.place)))
    return tuple(islice(nearest.values(), MOST_NEAREST))


def _near_finds(claim: Claim, citation: int, index: PageIndex) -> Iterator[_Find]:
    for number in claim.figure.values:
        for value in index.near(number, claim.figure.unit, NEAR)[:_MOST_NEAR_VALUES]:
            reading = read_support(claim, index, Place(value, value))
            if reading.support is not Support.COINCIDENTAL:
                yield _Find(citation, index, Place(value, value), reading)


def _distance(figure: Figure, place: Place) -> Decimal:
    return min(abs(ours - theirs) / (abs(ours) or 1) for ours in figure.values for theirs in place.first.parts)
