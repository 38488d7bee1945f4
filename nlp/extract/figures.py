"""Reads an answer's values, and keeps those that count or measure something."""

import re
from collections.abc import Sequence

from nlp.extract.bare import is_figure
from nlp.extract.notations import in_notation
from nlp.extract.vocabulary import TIME_MEASURES
from nlp.measures import measure_after, name_measure
from nlp.sentences import sentence_span
from nlp.surroundings import CELL, column_of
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
    is_amount = is_figure(text, value) or _fills_a_measured_cell(segment, value)
    return not is_rank and is_amount and not in_notation(text, value.start, value.end)


def _fills_a_measured_cell(segment: Segment, value: Value) -> bool:
    """Under "Watts" or "Users", a 2000 is no year."""
    text = segment.text
    begins = value.start == 0 or text.endswith(CELL, 0, value.start)
    if not (begins and (value.end == len(text) or text.startswith(CELL, value.end)) and text[value.start].isdigit()):
        return False
    header = column_of(segment.context.rpartition("\n")[2], text, value.start)
    measures = set(filter(None, map(name_measure, re.findall(r"[^\W\d]+", header))))
    return bool(measures) and measures.isdisjoint(TIME_MEASURES)
