"""Reads an answer's values, and keeps those that count or measure something."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from nlp.extract.bare import is_figure
from nlp.extract.notations import notation_spans
from nlp.measures import measure_after
from nlp.sentences import sentence_span
from nlp.values import MULTIPLE, Convention, Value, read_values
from study.answers import Segment
from study.figures import Figure

INSTRUMENT = "rules:v1"

_IN_A_CODE = re.compile(r"[A-Z][-‐‑]\Z")
_MERE_TWICE = re.compile(r"[Tt]wice(?! (?:as [a-z]+|the|an?|per|each|every|[a-z]+ly)\b)")
_RANK_COLUMN = re.compile(r"(?:^|\n)(?:#|No\.?|Rank|Ranking|Step|Position) \|")


def extract_figures(segments: Sequence[Segment]) -> list[Figure]:
    """The figures of an answer in reading order, one for each position."""
    convention = Convention("\n".join(segment.text for segment in segments))
    figures = []
    for position, segment in enumerate(segments):
        text = segment.text
        for value in _figure_values(segment, convention):
            measure = measure_after(text, value.end) if value.unit is None else None
            written = text[value.start : measure.end if measure else value.end]
            left, right = sentence_span(text, value.start, value.start + len(written))
            figures.append(Figure(written, position, value.start, text[left:right], value.parts, value.unit))
    return figures


def _figure_values(segment: Segment, convention: Convention) -> Iterator[Value]:
    text, notations = segment.text, None
    for value in read_values(text, convention):
        if value.unit not in (None, MULTIPLE):
            yield value
            continue
        notations = notation_spans(text) if notations is None else notations
        at = bisect_left(notations, (value.end,))
        if at and notations[at - 1][1] > value.start:
            continue
        if value.unit == MULTIPLE:
            in_code = _IN_A_CODE.search(text, max(0, value.start - 2), value.start)
            if not in_code and not _MERE_TWICE.match(text, value.start):
                yield value
        elif is_figure(text, value) and not (value.start == 0 and _RANK_COLUMN.search(segment.context)):
            yield value
