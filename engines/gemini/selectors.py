"""Where things stand on Gemini's page. A study file can override each by name."""

from dataclasses import dataclass

from engines.browser.selectors import PageSelectors


@dataclass(frozen=True)
class Selectors(PageSelectors):
    """Read from signed-in pages. No guest limit, consent or verification page was seen: those follow Google's."""

    input: str = "rich-textarea .ql-editor"
    submit: str = ".send-button"
    answer: str = "model-response message-content .markdown"
    writing: str = ".send-button.stop, model-response .markdown[aria-busy=true]"
    finished: str = "model-response .response-footer.complete"
    open_sources: str = "sources-list button"
    verification: str = "form#captcha-form, .g-recaptcha"
    consent: str = "#xe7COe, form[action*='consent.google']"
    limit: str = "[class*=quota], [data-test-id*=quota]"
    """Ordinary pages hold such elements too, empty."""
    signed_in: str = "a[href*='accounts.google.com/SignOutOptions']"
    model_label: str = "[data-test-id=bard-mode-menu-button]"
    question: str = "user-query"
