"""The check of §7: looks for each figure on the pages that its answer cites."""

from collections.abc import Sequence

from nlp.index import index_page
from nlp.passages import cut_quote
from study.answers import ParsedAnswer
from study.figures import Figure, Outcome, Support, Verdict
from study.pages import CitedPage


def check_figures(
    figures: Sequence[Figure],
    answer: ParsedAnswer,
    pages: Sequence[CitedPage],
    question: str = "",
    range_characters: int = 300,
) -> list[Verdict]:
    """One verdict for each figure. `pages[i]` belongs to `answer.citations[i]`."""
    return [_check(figure, answer, pages, range_characters) for figure in figures]


def _check(figure: Figure, answer: ParsedAnswer, pages: Sequence[CitedPage], range_characters: int) -> Verdict:
    if figure.start is None or not figure.values:
        return Verdict(Outcome.INSTRUMENT_GAP)
    if not pages:
        return Verdict(Outcome.NO_SOURCE)
    attached = answer.segments[figure.segment].citations
    for citation in (*attached, *range(len(pages))):
        for page in pages[citation].texts:
            for first, last in index_page(page).places(figure.values, figure.unit, range_characters):
                outcome = Outcome.FOUND_ATTACHED if citation in attached else Outcome.FOUND_ELSEWHERE
                quote = cut_quote(page.text, first.start, last.end)
                return Verdict(outcome, citation, quote, page.text[first.start : first.end], Support.WEAK)
    return Verdict(Outcome.NOT_FOUND if all(page.texts for page in pages) else Outcome.ACCESS_FAILURE)
