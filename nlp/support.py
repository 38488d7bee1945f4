"""Reads whether a passage is about the same thing as a figure: supports, weak or coincidental (§8).

The check matches numbers; this adds up signs of meaning. A shared word counts for more the closer it stands to both
numbers. A number that measures something else is coincidental whatever stands around it.
"""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from nlp.claim import Claim
from nlp.extract.bare import is_figure
from nlp.extract.notations import in_notation
from nlp.index import PageIndex, Place
from nlp.measures import counted_after, is_physical, measures_agree
from nlp.qualifiers import Qualifiers, read_qualifiers
from nlp.surroundings import Surroundings, plans_at, surroundings, years_in
from nlp.values import MULTIPLE, PERCENT
from nlp.words import common_stems, stem, stems
from study.figures import Support

# What each sign adds, where a shared word beside both numbers adds 1.
_NEAR_WORD = 0.5
_PHRASE = 0.5
_SAME_MEASURE = 1.0
_NO_MEASURE = -0.5
_OTHER_QUANTITY = -2.0
_NAME_MISSING = -0.5
_OTHER_YEAR = -2.0
_SAME_UNIT = 0.3
_SAME_PERIOD = 0.3
_OTHER_NUMBER = 0.8
_DIGIT = 0.5

# The more a claim says, the more of its words stand near any number by chance, so the bar rises with it.
_LOWEST_BAR, _HIGHEST_BAR, _BAR_PER_WEIGHT = 0.9, 2.8, 0.25

_OTHER_NUMBER_REACH = 200
_PRICE = stem("price")
_REFERS_BACK = re.compile(r"\s*(?:It|Its|They|Their|This|That|These|We|Our price|You|Now|Only|Just)\b")
_PLURAL = re.compile(r"\+? (?:[a-z]+ )?[a-z]{3,}s\b")


class Reading(NamedTuple):
    """How well one place on a page fits a claim. Readings compare by `rank`."""

    support: Support
    score: float

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Higher for the better passage."""
        return self.support is Support.SUPPORTS, self.support is Support.WEAK, self.score


def read_support(claim: Claim, index: PageIndex, place: Place) -> Reading:
    """Whether the value at `place` is about what the claim is about. It need not be the same number."""
    start, end = place.first.start, place.last.end
    around = surroundings(index.text, start, end)
    words = stems(around.close)
    close = set(words)
    measure = _measure_sign(claim, index.text, place, close)
    if measure is None:
        return Reading(Support.COINCIDENTAL, claim.worth(close) + _OTHER_QUANTITY)
    near = stems(around.near)
    in_sight = {*close, *near, *index.title_stems}
    subject = claim.worth(close) + _NEAR_WORD * claim.worth(in_sight - close)
    subject += _PHRASE * len(claim.phrases.intersection(pairwise(near)))
    qualifiers = _qualifiers(claim, index.text, place, around)
    doubt = _doubt(claim, around, words, in_sight)
    score = subject + measure + (doubt or 0) + _number_signs(claim, index, place)
    if claim.qualifiers.period and claim.qualifiers.period == qualifiers.period:
        score += _SAME_PERIOD
    if place.first.unit not in (None, PERCENT, MULTIPLE) and claim.figure.unit and _PRICE not in close:
        score += _NEAR_WORD * claim.worth({_PRICE})  # Its currency sign says as much.

    bar = min(_HIGHEST_BAR, _LOWEST_BAR + _BAR_PER_WEIGHT * sum(claim.weights.values()))
    # "Plans start at $20" names no subject, and so no other one.
    is_generic = claim.figure.unit is not None and close <= common_stems() and claim.worth(close) > 0
    if claim.has_subject and score < bar:
        return Reading(Support.WEAK if is_generic and claim.plans else Support.COINCIDENTAL, score)
    if claim.has_subject:
        on_subject = subject >= bar / 2 and measure >= 0
    elif measure < _NO_MEASURE or (measure <= _SAME_UNIT and _shares_nothing(claim, around, close, in_sight)):
        return Reading(Support.COINCIDENTAL, score)
    else:
        on_subject = measure > _SAME_UNIT or (is_generic and claim.weights.keys() <= close)
    same_terms = claim.qualifiers.agree_with(qualifiers) and _same_plan(claim, index, place, around)
    return Reading(Support.SUPPORTS if on_subject and same_terms and doubt is None else Support.WEAK, score)


def _qualifiers(claim: Claim, text: str, place: Place, around: Surroundings) -> Qualifiers:
    """The page's qualifiers. Its range bounds nothing for a range; for one figure, its ends are "from" and "up to"."""
    qualifiers = read_qualifiers(text, place.first.start, place.last.end, around.header)
    ours, theirs = claim.figure.values, place.first.parts
    if len(ours) > 1:
        return qualifiers._replace(bound=None)
    if len(theirs) > 1 and theirs[0] < theirs[1] and ours[0] in theirs:
        return qualifiers._replace(bound="from" if ours[0] == theirs[0] else "up_to")
    return qualifiers


def _shares_nothing(claim: Claim, around: Surroundings, close: set[str], in_sight: set[str]) -> bool:
    """Whether a sentence on a subject of its own lacks even the "plan" or "month" of a claim without one."""
    said = claim.weights.keys() - {_PRICE}
    return bool(said) and said.isdisjoint(in_sight) and _has_own_subject(claim, around, close)


def _has_own_subject(claim: Claim, around: Surroundings, close: set[str]) -> bool:
    """Whether the value stands in a whole sentence that names things, and none of the claim's."""
    named = close - common_stems()
    is_sentence = around.close.rstrip().endswith(".") and not _REFERS_BACK.match(around.close)
    return is_sentence and bool(named) and not claim.worth(named) and not named.intersection(claim.counted)


def _doubt(claim: Claim, around: Surroundings, words: list[str], in_sight: set[str]) -> float | None:
    """What a passage loses for naming another year or thing, or lacking the claim's name or row. None if neither."""
    close = set(words)
    if claim.years and years_in(around.close) and claim.years.isdisjoint(years_in(around.near)):
        return _OTHER_YEAR
    wanted = {claim.brand} if claim.brand else claim.names
    if wanted and wanted.isdisjoint(in_sight):
        return _NAME_MISSING if claim.names.isdisjoint(close) else 0
    is_other_row = around.header and claim.row_label and claim.row_label.isdisjoint(close)
    is_other_thing = claim.is_other_kind(words, in_sight) or (
        claim.has_subject and _has_own_subject(claim, around, close)
    )
    return 0 if is_other_row or is_other_thing else None


def _measure_sign(claim: Claim, text: str, place: Place, close: set[str]) -> float | None:
    """What the page's unit or measure word adds; None if the number is another kind of quantity, or a date."""
    if claim.figure.unit is not None:
        return _SAME_UNIT
    if place.last.unit is not None:
        return None if claim.counted else 0
    if in_notation(text, place.first.start, place.first.end):
        return None
    theirs = counted_after(text, place.last.end)
    if not claim.counted:
        return _NO_MEASURE if theirs and is_physical(theirs[0]) and theirs[0] not in claim.weights else 0
    if not set(theirs).isdisjoint(claim.counted):
        return _SAME_MEASURE
    if theirs and (agree := measures_agree(claim.counted[0], theirs[0])) is not None:
        return _SAME_MEASURE / 2 if agree else None
    if theirs and _PLURAL.match(text, place.last.end):
        return None if is_physical(claim.counted[0]) else 2 * _NO_MEASURE
    # A table or a list of specifications names the measure first: "Seats | 20".
    if close.intersection(stems(" ".join(claim.counted))):
        return _SAME_MEASURE / 2
    return _NO_MEASURE if is_figure(text, place.last) else None


def _number_signs(claim: Claim, index: PageIndex, place: Place) -> float:
    """Chance seldom repeats a number of many digits, or sets the sentence's other numbers beside it."""
    digits = sum(len(number.normalize().as_tuple().digits) + (number > 1000) for number in claim.figure.values)
    is_whole = place.first is place.last and set(claim.figure.values) <= set(place.first.parts)
    beside = 0
    for number in claim.other_numbers:
        holding = index.holding(number, None)
        at = bisect_left(holding, place.first)
        beside += any(
            abs(value.start - place.first.start) < _OTHER_NUMBER_REACH for value in holding[max(0, at - 1) : at + 1]
        )
    return _DIGIT * min(3, digits - 1) * is_whole + _OTHER_NUMBER * min(2, beside)


def _same_plan(claim: Claim, index: PageIndex, place: Place, around: Surroundings) -> bool:
    theirs = plans_at(index.text, place.first.start, place.first.end, around.header) if claim.plans else None
    return not theirs or not claim.plans.isdisjoint(theirs)
