import pytest

from fetch.text import read_page
from nlp.quotes import confirm_quote
from study.pages import CitedPage, Fetched, FetchMode, PageText
from study.settings.fetch import FetchSettings


def page(*texts):
    return CitedPage("https://club.example/", tuple(PageText(text, readable=True) for text in texts))


def test_a_true_quote_is_confirmed_through_entities_and_a_changed_digit_is_not():
    html = "<p>The club&#8217;s fee is&nbsp;$60.</p>" + "<p>Members may bring a guest on any weekday.</p>" * 20
    club = CitedPage(None, (read_page(Fetched(FetchMode.PLAIN, html.encode(), "text/html", 200), FetchSettings()),))
    assert confirm_quote("The club’s fee is $60.", club)
    assert not confirm_quote("The club’s fee is $66.", club)


@pytest.mark.parametrize("quote", ["fee is $60", " fee\n is\u00a0$60 ", "Rendered only"])
def test_white_space_may_differ_and_either_text_will_do(quote):
    assert confirm_quote(quote, page("The club’s fee\tis\n\n$60.", "Rendered only."))


@pytest.mark.parametrize("quote", ["", " \n", "club's fee", "the club’s", "feeis", "The … $60", "$60. Rendered"])
def test_nothing_else_may_differ(quote):
    assert not confirm_quote(quote, page("The club’s fee is $60.", "Rendered only."))


def test_a_quote_has_at_most_200_characters():
    assert confirm_quote("a" * 200, page("a" * 300))
    assert not confirm_quote("a" * 201, page("a" * 300))


def test_an_unreadable_page_confirms_nothing():
    assert not confirm_quote("fee", page())
