"""Where things stand on Google's results page. A study file can override each by name."""

from dataclasses import dataclass

from engines.browser.selectors import PageSelectors


@dataclass(frozen=True)
class Selectors(PageSelectors):
    """Read from pages saved between February 2025 and October 2026."""

    input: str = "textarea[name=q], input[name=q]"
    answer: str = "[data-subtree=aimc] div.mZJni, #eKIzJc .f5cPye"
    writing: str = "[data-subtree=aimc]:not([data-complete=true])"
    finished: str = "[data-subtree=aimc][data-complete=true]"
    expand: str = "div[jsname=rPRdsc][role=button]:not([aria-expanded=true])"
    open_sources: str = "#eKIzJc div.BjvG9b[role=button], #eKIzJc div.trEk7e[role=button]"
    verification: str = "form#captcha-form, .g-recaptcha"
    consent: str = "#xe7COe, form[action*='consent.google']"
    signed_in: str = "a[href*='accounts.google.com/SignOutOptions']"

    frame: str = "#eKIzJc, div[jscontroller=EYwa3d], #m-x-content"
    """The overview's frame. It can be on the page, hidden and empty, when there is no overview."""
    results: str = "#search, #rso, #botstuff"
    """What makes a page a results page."""
    related_questions: str = ".related-question-pair, [data-initq]"
    """People also ask, whose answers use the overview's markup."""
