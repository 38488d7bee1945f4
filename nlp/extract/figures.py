"""Reads an answer's values, and keeps those that count or measure something."""

import re
from collections.abc import Sequence

from nlp.extract.bare import is_figure
from nlp.extract.notations import in_notation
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
        for value in read_values(text, convention):
            if not _is_listed(segment, value):
                continue
            measure = measure_after(text, value.end) if value.unit is None else None
            written = text[value.start : measure.end if measure else value.end]
            left, right = sentence_span(text, value.start, value.start + len(written))
            figures.append(Figure(written, position, value.start, text[left:right], value.parts, value.unit))
    return figures


def _is_listed(segment: Segment, value: Value) -> bool:
    text = segment.text
    if value.unit == MULTIPLE:
        in_code = _IN_A_CODE.search(text, max(0, value.start - 2), value.start)
        return not (in_code or _MERE_TWICE.match(text, value.start) or in_notation(text, value.start, value.end))
    if value.unit is not None:
        return True
    is_rank = value.start == 0 and _RANK_COLUMN.search(segment.context)
    return not is_rank and is_figure(text, value) and not in_notation(text, value.start, value.end)
