"""Notices that an engine's page has changed, from what the parser finds in the latest answers and in earlier ones."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from study.answers import AnswerStatus, ParsedAnswer

FEWEST_ANSWERS = 3
"""Means of fewer answers are not compared."""
FACTOR = 3
"""A mean that has grown or shrunk by this factor has changed."""


def changes(earlier: Sequence[ParsedAnswer], latest: Sequence[ParsedAnswer]) -> Iterator[str]:
    """Each sign of a changed page, in words. Both lists hold the parses of complete attempts."""
    before, now = _answered(earlier), _answered(latest)
    if failed := sum(answer.status is AnswerStatus.PARSE_FAILED for answer in latest):
        yield f"{failed} of {len(latest)} pages could not be parsed"
    if empty := sum(not answer.text.strip() for answer in now):
        yield f"{empty} of {len(now)} answers have no text"
    none_shown = all(answer.status is AnswerStatus.NO_OVERVIEW for answer in latest)
    if none_shown and len(latest) > FEWEST_ANSWERS and len(before) > len(earlier) / 2:
        yield f"none of {len(latest)} pages has an overview, and {len(before)} of {len(earlier)} earlier ones had"
    if sources := _shift("sources", _sources, before, now):
        yield sources
    with_sources = [answer for answer in now if answer.citations]
    if len(with_sources) > 1 and not any(map(_markers, with_sources)):
        yield f"{len(with_sources)} answers list sources, and none has a marker in its text"
    elif not sources and (markers := _shift("markers", _markers, before, now)):
        yield markers
    known, seen = ({answer.model or "none" for answer in answers} for answers in (before, now))
    if known and seen - known:
        yield f"the model label is {', '.join(sorted(seen - known))}, and was {', '.join(sorted(known))}"


def _answered(parses: Sequence[ParsedAnswer]) -> list[ParsedAnswer]:
    return [answer for answer in parses if answer.status is AnswerStatus.ANSWERED]


def _sources(answer: ParsedAnswer) -> int:
    return len(answer.citations)


def _markers(answer: ParsedAnswer) -> int:
    return sum(bool(segment.citations) for segment in answer.segments)


def _shift(
    name: str, count: Callable[[ParsedAnswer], int], before: Sequence[ParsedAnswer], now: Sequence[ParsedAnswer]
) -> str | None:
    if min(len(before), len(now)) < FEWEST_ANSWERS:
        return None
    old, new = fmean(map(count, before)), fmean(map(count, now))
    low, high = sorted((old, new))
    return f"{name} per answer went from {old:.1f} to {new:.1f}" if high >= max(1, FACTOR * low) else None
