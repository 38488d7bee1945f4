import pytest
from hypothesis import given
from hypothesis import strategies as st

from fetch.address import host_of, normalise, site_of


@pytest.mark.parametrize(
    "url",
    [
        "https://SHOP.example/fees?utm_source=chatgpt.com",
        "https://shop.example/fees#:~:text=flat%20fee",
        "HTTPS://shop.example:443/fees?gclid=1&srsltid=2&FBCLID=3",
        " https://shop.example/fees? ",
    ],
)
def test_spellings_of_one_page_agree(url):
    assert normalise(url) == "https://shop.example/fees"


def test_different_pages_stay_apart():
    urls = [
        "https://video.example/watch?v=a1",
        "https://video.example/watch?v=A1",
        "https://shop.example/p?plan=pro",
        "https://shop.example/p?plan=basic",
        "https://shop.example/P?plan=pro",
        "https://shop.example/p/?plan=pro",
        "https://shop.example:8443/p?plan=pro",
        "https://www.shop.example/p?plan=pro",
        "http://shop.example/p?plan=pro",
        "https://shop.example/p?plan=pro&ref=2",
    ]
    assert [normalise(url) for url in urls] == urls


@given(st.sampled_from(["", "http://", "https://a.example"]), st.text("aA:/?#&=@[]%. 48"))
def test_any_text_has_a_normal_form_a_host_and_a_site(start, rest):
    url = start + rest
    assert "#" not in normalise(url) or not start
    assert host_of(url) == host_of(url).lower()
    assert "/" not in site_of(url)


def test_host_and_site_drop_www():
    assert host_of("https://WWW.Shop.example.:8443/a") == "shop.example"
    assert site_of("https://WWW.Shop.example:8443/a") == "shop.example:8443"
    assert site_of("https://www.shop.example:443/a") == site_of("http://shop.example/b")
    assert host_of("http://[broken") == ""
