import base64
import json

import pytest

from engines.registry import parse_capture
from tests.engines.reading import cited, flagged

A, B = "https://a.example/fees#:~:text=ten", "https://b.example/"


def parse(text, after="", busy="false"):
    page = (
        '<user-query>Is it $1?</user-query><model-response><h6 class="cdk-visually-hidden">Gemini said</h6>'
        f'<message-content><div class="markdown" aria-busy="{busy}">{text}</div></message-content>{after}'
        '</model-response><button data-test-id="bard-mode-menu-button"> Fast </button><div class="quota"></div>'
    )
    return parse_capture("gemini", page.encode())


def chip(label, url=None):
    key = base64.b64encode(json.dumps([*[None] * 9, [url]]).encode()).decode()
    button = f'<button jslog="1;BardVeMetadataKey:{key}">{label}</button>'
    return (
        f"<source-footnote><sup>1</sup></source-footnote><source-inline-chip><div>{button}</div></source-inline-chip>"
    )


def test_a_chip_stays_in_its_paragraph_and_gives_one_address():
    answer = parse(f"<p>Basic is $10{chip('Acme +1', A)} a month.</p><p>Pro is $30.</p>")
    assert cited(answer) == {"Basic is $10 a month.": [A], "Pro is $30.": []}
    assert (flagged(answer), answer.model) == (["Basic is $10 a month."], "Fast")


def test_a_chip_without_an_address_is_a_cited_page():
    assert cited(parse(f"<p>It is $10.{chip('www.c.example')}</p>")) == {"It is $10.": ["c.example"]}


def test_the_source_list_is_cited():
    answer = parse("<p>It is $10.</p>", f'<sources-list><a href="{B}">Top 10</a></sources-list>')
    assert [citation.url for citation in answer.citations] == [B]


def test_shopping_cards_leave_the_answer_and_stay_in_the_record():
    answer = parse(f'<p>It is $10.</p><shopping-card><a href="{B}">Kettle</a><div>$49</div></shopping-card>')
    assert (answer.text, answer.citations, answer.cards) == ("It is $10.", (), ("Kettle $49",))


def test_a_formula_is_read_from_its_source():
    formula = r'<span data-math="\$1{,}200 \times 5\%"><span class="katex">$1,2005%</span></span>'
    assert parse(f"<p>Pay {formula}.</p><code-block>Python<pre>5</pre></code-block>").text == "Pay $1,200 × 5%."


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("<p>It is</p>", "", "true"), "incomplete"),
        (("",), "incomplete"),
        (("", '<div class="quota-notice">You have reached your limit</div>'), "limit"),
    ],
)
def test_status(arguments, status):
    assert parse(*arguments).status == status
