"""Google's link tokens are followed to the first address outside Google, which is not loaded (§4)."""

import pytest

from answer_evidence.demo.web.script import Link
from engines.google.links import outside_google
from engines.registry import parse_capture
from study.collection import LinkStatus
from tests.stand_ins import PRICES, priced


def token_of(bench, link):
    driver = bench.driver("google", priced(tokens={PRICES: link}))
    citations = parse_capture("google", driver.ask("the fee").body).citations
    (token,) = [citation.token for citation in citations if citation.token]
    return driver, token


@pytest.mark.parametrize(
    ("link", "status", "url"),
    [
        (Link.REDIRECT, LinkStatus.RESOLVED, PRICES),
        (Link.NOTICE, LinkStatus.RESOLVED, PRICES),
        (Link.EXPIRED, LinkStatus.FAILED, None),
        (Link.INSIDE, LinkStatus.FAILED, None),
        (Link.CHECK_PAGE, LinkStatus.CHALLENGED, None),
    ],
)
def test_each_kind_of_token(bench, link, status, url):
    driver, token = token_of(bench, link)
    resolution = driver.resolve(token)

    assert (resolution.status, resolution.url) == (status, url)
    assert bench.web.engines.opened == {PRICES: 1}
    assert PRICES not in bench.web.requests


def test_a_link_that_is_no_web_address_is_not_opened(bench):
    assert bench.driver("google").resolve("javascript:alert(1)").status is LinkStatus.FAILED


@pytest.mark.parametrize(
    ("address", "outside"),
    [
        ("https://www.youtube.com/watch?v=1", True),
        ("https://google.shop.example/", True),
        ("https://notgoogle.com/", True),
        ("https://support.google.com/a", False),
        ("https://www.google.co.uk./url", False),
        ("chrome-error://chromewebdata/", False),
        ("http://[broken/", False),
    ],
)
def test_what_lies_outside_google(address, outside):
    assert outside_google(address, "https://www.google.com/") is outside
