import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.imported.markdown import parse_markdown
from tests.engines.reading import cited, flagged

A, B, C = "https://www.acme.example/fees", "https://roadtest.example/", "https://c.example/"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is $10. [1, 2]", {"It is $10.": [A, B]}),
        ("It is **\\$10** [2][1].", {"It is $10.": [B, A]}),
        ("- Plans [1]\n  - Basic $10\n  - Pro $30 [2]", {"Plans": [A], "Basic $10": [], "Pro $30": [B]}),
        ("| Plan | Price |\n|-|-|\n| Pro | $30 [2] |", {"Plan | Price": [], "Pro | $30": [B]}),
        (f"It is $10 ([Top 5]({C})).", {"It is $10.": [C]}),
        (f"It is $10, says [12 Best Plans Under $99]({C}).", {"It is $10, says.": [C]}),
        (f"[Best Buy 65 TV]({C}): $300", {"Best Buy 65 TV: $300": [C]}),
        (f"A [[[[ and the [Pro [new] plan]({C}) is $30.", {"A [[[[ and the Pro [new] plan is $30.": [C]}),
        (f"The [Pro plan]({C}) is $30.", {"The Pro plan is $30.": [C]}),
        (f'It is $10 ([Shop][1]).\n\n[1]: {C} "12 plans under $99"', {"It is $10.": [C]}),
        (f"It is $10.[^a]\n\n[^a]: Prices of 2026, {C}", {"It is $10.": [C]}),
        (f"It is $10. [3]\n\n## Sources\n\n3. [7 plans]({C})", {"It is $10.": [C]}),
        ("Sources:\n\n- Eggs, 6 g", {"Sources:": [], "Eggs, 6 g": []}),
        ("It is $10.\n\n```\nprice = 20\n```", {"It is $10.": []}),
        ("It is $8.\ue200cite\ue202turn2search7\ue201", {"It is $8.": [None]}),
        ("<li>Seats cost $12<button>24x7 Deals +3</button></li>", {"Seats cost $12": [None]}),
        ("\x1b[32mIt is $10.\x1b[0m [1]", {"It is $10.": [A]}),
        ("It is $10. [9]", {"It is $10.": [None]}),
    ],
)
def test_segments_and_their_pages(text, expected):
    assert cited(parse_markdown(text, [A, B])) == expected


def test_a_marker_for_a_source_that_the_list_lacks_flags_its_segment():
    answer = parse_markdown("Setup costs $90. [1][4]", [A])
    assert (cited(answer), flagged(answer)) == ({"Setup costs $90.": [A]}, ["Setup costs $90."])


def test_labels_copied_from_a_page_are_markers_and_each_line_is_a_segment():
    answer = parse_markdown("Basic is $10 Acme+2Road Test+2\nPro is $30. Road Test\nMax is $50. Other Shop+1", [A, B])
    assert cited(answer) == {"Basic is $10": [A, B], "Pro is $30.": [B], "Max is $50.": [None]}
    assert flagged(answer) == ["Basic is $10", "Max is $50."]


@pytest.mark.parametrize(
    "text", ["Use C++20.", "It is 2+2+2", "Press Ctrl+1", "The S25+999,99 $", "1. Acme", "Try Acme"]
)
def test_a_plus_sign_or_a_name_in_prose_is_no_label(text):
    assert list(cited(parse_markdown(text, [A])).values()) == [[]]


def test_a_segment_knows_what_stands_above_it():
    answer = parse_markdown("# Acme\n\n| Plan | Price |\n|-|-|\n| Pro | $30 |")
    assert answer.segments[-1].context == "Acme\nPlan | Price"


PIECES = ["[", "]", "(", ")", "1", "\n", "- ", "|", "<li>", "</p>", A, ": ", "\ue200", "\x00", "Sources", "Acme+2", "`"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_storable_segments_whose_citations_exist(text):
    answer = parse_markdown(text, [A])
    assert "\x00" not in answer.text
    assert all(at < len(answer.citations) for segment in answer.segments for at in segment.citations)
