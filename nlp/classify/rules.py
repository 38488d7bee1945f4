"""Step 2 without a model: fixed rules read the pages, and step 3 labels what they report as it would a model's."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise

from nlp.claim import Claim
from nlp.classify.conversions import Conversion, name_conversions
from nlp.classify.labels import ABSENT, Finding, derive_label
from nlp.classify.passages import MOST_VALUES
from nlp.classify.rounding import TOLERANCE, rounds_to
from nlp.index import PageIndex, Place, index_page
from nlp.measures import counted_after
from nlp.passages import cut_quote
from nlp.qualifiers import read_qualifiers
from nlp.support import read_support
from nlp.surroundings import Surroundings, plans_at, surroundings
from nlp.values import PERCENT
from nlp.words import common_stems, stems
from study.answers import ParsedAnswer
from study.figures import Classification, Figure, Label, Support
from study.pages import CitedPage

_ORDER = list(Label)
_RANGE_REACH = 120
_NAMES_MONEY = re.compile(r"[$€£¥]|\b(?:price[sd]?|pricing|costs?|fees?|usd|eur|gbp)\b", re.IGNORECASE)
_NAMES_PERCENT = re.compile(r"%|\b(?:percent(?:age)?|apr|apy|rate|yield|margin)\b", re.IGNORECASE)
_EACH = re.compile(r" (?:each|apiece)\b(?! [a-z])")
_LAST_WORDS = re.compile(r"(\S+?)(?: (?:is|are|of|at))?:?\s\Z")


def classify_by_rules(
    figure: Figure, answer: ParsedAnswer, pages: Sequence[CitedPage], question: str = ""
) -> Classification:
    """The best label that any passage about the same thing earns for a figure that was not found."""
    claim = Claim(figure, answer, question)
    conversions = [Conversion(), *name_conversions(claim)]
    candidates = [
        (derive_label(figure, finding, pages), score)
        for citation, page in enumerate(pages)
        for text in page.texts
        for conversion in conversions
        for finding, score in _findings(claim, citation, index_page(text), conversion)
    ]
    ranked = sorted(candidates, key=lambda candidate: (_ORDER.index(candidate[0].label), -candidate[1]))
    return next((label for label, _ in ranked if label.label is not Label.ABSENT), ABSENT)


def _findings(claim: Claim, citation: int, index: PageIndex, conversion: Conversion) -> Iterator[tuple[Finding, float]]:
    ours, converted = claim.qualifiers, conversion != Conversion()
    for place in _places(claim.figure, index, conversion):
        start, end = place.first.start, place.last.end
        around = surroundings(index.text, start, end)
        theirs = read_qualifiers(index.text, start, end, around.header)
        if conversion.per and not theirs.per and _EACH.match(index.text, end):
            theirs = theirs._replace(per=conversion.per)
        if converted and not conversion.suits(ours, theirs):
            continue
        reading = read_support(claim, index, place)
        if conversion.duration:
            # To the support reading, years and months are two quantities.
            is_alike = place.last.unit is None and counted_after(index.text, end) == (conversion.duration,)
        else:
            is_alike = reading.support is not Support.COINCIDENTAL and _same_kind(claim, index.text, place, around)
        if not is_alike or not _same_subject(claim, index, place, around):
            continue
        numbers = dict.fromkeys((*place.first.parts, *place.last.parts))
        # "From" opens a range, and bounds nothing, in "from $120 to $410".
        other_bound = len(numbers) == 1 and theirs.bound not in (None, ours.bound)
        other_billing = None not in (ours.billed, theirs.billed) and ours.billed != theirs.billed
        scale = 100 if place.first.unit == PERCENT else 1
        fitting = (number for number in numbers if _gives_a_part(claim.figure, conversion, number))
        finding = Finding(
            citation,
            cut_quote(index.text, start, end),
            index.text[start:end],
            same_thing=True,
            other_bound=other_bound or other_billing,
            other_basis=converted or not conversion.suits(ours, theirs),
            calculation="; ".join(conversion.formula.format(f"{n / scale:f}") for n in fitting) if converted else "",
        )
        yield finding, reading.score


def _places(figure: Figure, index: PageIndex, conversion: Conversion) -> list[Place]:
    """The values that, once converted, round to a part of the figure; and pairs of them that could be its ends."""
    factor, gives_a_part = conversion.factor, cache(partial(_gives_a_part, figure, conversion))
    values = {
        value
        for part in (figure.values if factor else ())
        for value in index.near(part * factor.denominator / factor.numerator, None, TOLERANCE)[: 10 * MOST_VALUES]
        if (value.unit is None or value.fits(figure.unit)) and any(map(gives_a_part, value.parts))
    }
    # Values in the figure's own unit come first: a page can hold a bare number hundreds of times.
    ordered = sorted(sorted(values, key=lambda value: (value.unit is None, value.start))[:MOST_VALUES])
    pairs = pairwise(ordered) if len(figure.values) > 1 else ()
    ends = (Place(first, last) for first, last in pairs if last.end - first.start <= _RANGE_REACH)
    return [*(Place(value, value) for value in ordered), *ends]


def _gives_a_part(figure: Figure, conversion: Conversion, number: Decimal) -> bool:
    return any(rounds_to(Fraction(number) * conversion.factor, part) for part in figure.values)


def _same_subject(claim: Claim, index: PageIndex, place: Place, around: Surroundings) -> bool:
    """A near number proves less than an equal one, so this asks more than the support reading does."""
    text, start, end = index.text, place.first.start, place.last.end
    close = set(stems(around.close))
    plans = plans_at(text, start, end, around.header)
    # "Fee" and "costs" stand beside any price. A passage that names a subject of its own must share a word of it.
    if not claim.worth(close - common_stems() or close) or (claim.plans and plans and claim.plans.isdisjoint(plans)):
        return False
    in_sight = {*close, *stems(around.near), *index.title_stems}
    is_named = not claim.names or not claim.names.isdisjoint(in_sight)
    return is_named and not claim.is_other_kind(stems(around.close), in_sight)


def _same_kind(claim: Claim, text: str, place: Place, around: Surroundings) -> bool:
    """Whether the page's value counts what the figure counts, or is a price or a percentage as the figure is."""
    start, end = place.first.start, place.last.end
    counted = counted_after(text, end)
    if claim.figure.unit is None:
        named = set(counted or stems(around.close))
        return not claim.counted or not named.isdisjoint({*claim.counted, *stems(" ".join(claim.counted))})
    if place.first.unit is not None:
        return True
    # A number without a sign is a price or a percentage only where the words beside it say so.
    before = _LAST_WORDS.search(text, max(0, start - 30), start)
    names = _NAMES_PERCENT if claim.figure.unit == PERCENT else _NAMES_MONEY
    return not counted and bool(names.search(f"{around.header} {before[1] if before else ''}"))
