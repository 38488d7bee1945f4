"""Where things stand on ChatGPT's page. A study file can override each by name."""

from dataclasses import dataclass

from engines.browser.selectors import PageSelectors


@dataclass(frozen=True)
class Selectors(PageSelectors):
    """The guest front end first, then the signed-in one of October 2026 and the classic one."""

    input: str = "textarea#mobile-composer-prompt, div#prompt-textarea"
    submit: str = "button[data-composer-submit], [data-testid=send-button]"
    answer: str = (
        "li[data-message-role=assistant] [data-assistant-markdown], [data-assistant-markdown-root], "
        "[data-markdown-text-style=assistant-message], [data-message-author-role=assistant] .markdown"
    )
    writing: str = "li[data-message-streaming], button[data-stop-generating], [data-testid=stop-button]"
    finished: str = (
        "li[data-message-role=assistant][data-message-complete], [data-talvt-turn-state=complete], "
        "[data-turn=assistant] [data-testid=copy-turn-action-button]"
    )
    open_sources: str = "[data-content-reference-type=sources_footnote] button"
    verification: str = "iframe[src*='challenges.cloudflare.com'], #challenge-form, #challenge-stage"
    limit: str = (
        "html[data-conversation-gated], [data-gate-kind], dialog#mobile-auth-dialog[open], "
        "#no-auth-soft-rate-limit-dialog[open], [data-testid=modal-no-auth-rate-limit]"
    )
    signed_in: str = "[data-testid=accounts-profile-button]"
    model_label: str = "[data-message-model-slug]"
    question: str = "li[data-message-role=user], [data-message-author-role=user]"
