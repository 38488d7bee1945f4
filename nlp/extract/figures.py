"""Reads an answer's values, and keeps those that count or measure something."""

from collections.abc import Sequence

from nlp.sentences import sentence_span
from nlp.values import Convention, read_values
from study.answers import Segment
from study.figures import Figure

INSTRUMENT = "rules:v1"


def extract_figures(segments: Sequence[Segment]) -> list[Figure]:
    """The figures of an answer in reading order, one for each position."""
    convention = Convention("\n".join(segment.text for segment in segments))
    figures = []
    for position, segment in enumerate(segments):
        text = segment.text
        for value in read_values(text, convention):
            if value.unit is None and value.end - value.start == 4 and 1900 <= value.parts[0] <= 2100:
                continue
            left, right = sentence_span(text, value.start, value.end)
            written = text[value.start : value.end]
            figures.append(Figure(written, position, value.start, text[left:right], value.parts, value.unit))
    return figures
