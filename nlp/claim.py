"""What an answer says about one of its figures: the words of its subject, its measure, qualifiers and plan."""

import re
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from nlp.measures import counted_after
from nlp.qualifiers import read_qualifiers
from nlp.surroundings import CELL, column_of, plans_at, years_in
from nlp.values import read_values
from nlp.words import common_stems, stems
from study.answers import ParsedAnswer
from study.figures import Figure

# What a word is worth, by where the answer has it.
_BESIDE_FIGURE, _IN_SENTENCE, _IN_CONTEXT, _IN_QUESTION, _IN_SEGMENT = 1.0, 0.7, 0.6, 0.5, 0.35
_COMMON = 0.35
_REACH = 400
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w]+|\b[a-z]+[A-Z]\w+")
_LONG_NAME = re.compile(r"(?<![A-Z])[A-Z][\w&’'-]+(?: [A-Z\d][\w+-]*)+|(?<=[a-z,] )[A-Z]\w+")


class Claim:
    """One figure, read together with its sentence, what stands above it, and the question."""

    def __init__(self, figure: Figure, answer: ParsedAnswer, question: str = "") -> None:
        segment = answer.segments[figure.segment]
        text, start = (figure.sentence, 0) if figure.start is None else (segment.text, figure.start)
        own = read_values(figure.text)
        end = start + (own[-1].end if own else len(figure.text))
        context = segment.context[-_REACH:]
        header = column_of(context.rpartition("\n")[2], text, start)
        sentence = stems(figure.sentence)

        self.figure = figure
        self.qualifiers = read_qualifiers(text, start, start + len(figure.text), header)
        self.counted = counted_after(text, end) if figure.unit is None else ()
        """What a bare figure counts or measures."""
        self.plans = plans_at(text, start, end, header)
        self.names = frozenset(stems(" ".join(_NAME.findall(figure.sentence)))) - common_stems()
        first_cell = text[: max(0, text.find(CELL, 0, min(start, _REACH)))]
        self.row_label = frozenset(stems(first_cell)) - common_stems()
        self.brand = _brand(first_cell or figure.sentence[: max(0, figure.sentence.find(figure.text))] or context)
        """The first word of the last name before the figure, as a stem. Empty if there is none."""
        self.years = years_in(figure.sentence)
        self._opening = sentence[:2]
        self.phrases = frozenset(pairwise(sentence))

        beside = set(stems(f"{header} {text[max(0, start - 80) : end + 60]}")) & {*sentence, *stems(header)}
        weights = dict.fromkeys(stems(text[max(0, start - _REACH) : end + _REACH]), _IN_SEGMENT)
        weights |= dict.fromkeys(stems(question[:_REACH]), _IN_QUESTION)
        weights |= dict.fromkeys(stems(context), _IN_CONTEXT)
        weights |= dict.fromkeys(sentence, _IN_SENTENCE) | dict.fromkeys(sorted(beside), _BESIDE_FIGURE)
        for word in stems(figure.text):
            weights.pop(word, None)
        self.weights = {word: weight * (_COMMON if word in common_stems() else 1) for word, weight in weights.items()}
        """The stems of the subject, each with its worth."""
        self.has_subject = not weights.keys() <= common_stems()
        """False for "It costs $20" with no heading or question: such a claim cannot be told from any other."""

    @cached_property
    def other_numbers(self) -> set[Decimal]:
        """The numbers that the sentence holds beside the figure, less the smallest, which stand on any page."""
        numbers = {number for value in read_values(self.figure.sentence) for number in value.parts if number > 3}
        return numbers - set(self.figure.values)

    def worth(self, words: set[str]) -> float:
        """How much of the subject these stems hold."""
        return sum(weight for word, weight in self.weights.items() if word in words)

    def is_other_kind(self, words: list[str], in_sight: set[str]) -> bool:
        """Whether a passage's stems open with "window cleaning" where the claim's open with "gutter cleaning"."""
        if min(len(words), len(self._opening)) < 2 or words[1] != self._opening[1]:
            return False
        ours, theirs = self._opening[0], words[0]
        return ours not in in_sight and theirs not in self.weights and common_stems().isdisjoint((ours, *words[:2]))


def _brand(before: str) -> str:
    words = (word for name in reversed(_LONG_NAME.findall(before)) for word in stems(name))
    return next((word for word in words if word not in common_stems()), "")
