from nlp.classify.passages import PER_KIND, cut_passages
from nlp.quotes import confirm_quote
from tests.nlp.classify.cases import case

GAP = "\n" + "Nothing of interest stands in this line at all. " * 12 + "\n"


def test_passages_hold_the_digits_a_near_value_or_the_subjects_words():
    lines = [
        "The old market hall is 1.2 miles from the station.",
        "A neighbouring villa was sold last spring for $1,150,000.",
        "The Heron bridge repairs were put at $3 million by the council.",
        "A cup of coffee in the station buffet is just $4 these days.",
    ]
    passages = cut_passages(*case("The Heron bridge repairs came to $1.2M.", GAP.join(lines)))
    assert [passage.text for passage in passages] == lines[:3]


def test_a_table_row_comes_with_its_header():
    page = "Plan | Monthly price in dollars\n" + "".join(
        f"Tier {n} for small and growing firms | $7\n" for n in "ABCDEFG"
    )
    [best, *_] = cut_passages(*case("The Team plan is $150.", page + "Team plan for larger firms and agencies | $149"))
    assert "$149" in best.text
    assert "Monthly price" in best.under


def test_passages_are_few_distinct_and_confirmable_however_long_the_pages():
    page = "".join(f"The Team\u00a0plan  number {n} costs ${140 + n % 9} per month.\n" for n in range(400))
    figure, answer, pages = case("The Team plan costs $150.", page, page)
    passages = cut_passages(figure, answer, pages)
    assert PER_KIND < len({passage.text for passage in passages}) == len(passages) <= 3 * PER_KIND
    assert all(confirm_quote(passage.text, pages[passage.citation]) for passage in passages)
