"""Signs of a changed page."""

import pytest

from engines.browser.changes import changes
from study.answers import AnswerStatus, Citation, ParsedAnswer, Segment

NONE_SHOWN, FAILED = ParsedAnswer(AnswerStatus.NO_OVERVIEW), ParsedAnswer(AnswerStatus.PARSE_FAILED)


def answer(sources=6, markers=4, model=None):
    segments = [Segment("Cited.", (0,))] * markers + [Segment("Plain.")]
    return ParsedAnswer(AnswerStatus.ANSWERED, tuple(segments), (Citation("http://a.example/"),) * sources, model)


@pytest.mark.parametrize(
    ("latest", "said"),
    [
        ([answer(), answer(3, 2), NONE_SHOWN, answer(0, 0)], []),
        ([answer(0, 0)] * 2, []),
        ([NONE_SHOWN] * 3, []),
        ([NONE_SHOWN] * 4, ["none of 4 pages has an overview, and 4 of 5 earlier ones had"]),
        ([answer(), FAILED], ["1 of 2 pages could not be parsed"]),
        ([answer(), ParsedAnswer(AnswerStatus.ANSWERED)], ["1 of 2 answers have no text"]),
        ([answer(0, 0)] * 3, ["sources per answer went from 6.0 to 0.0"]),
        ([answer(20)] * 3, ["sources per answer went from 6.0 to 20.0"]),
        ([answer(6, 1)] * 3, ["markers per answer went from 4.0 to 1.0"]),
        ([answer(6, 0)] * 3, ["3 answers list sources, and none has a marker in its text"]),
        ([answer(model="Pro")], ["the model label is Pro, and was none"]),
    ],
)
def test_a_turn_against_earlier_ones(latest, said):
    assert list(changes([*[answer()] * 4, NONE_SHOWN], latest)) == said


def test_a_first_turn_is_judged_by_itself():
    assert list(changes([], [answer(0, 0, "Pro")] * 8)) == []
    assert list(changes([], [answer(6, 0)] * 2)) == ["2 answers list sources, and none has a marker in its text"]
