"""Tells a page's own text from a stub, a check page and a "not found" page sent with status 200 (§5)."""

import re

from study.settings.fetch import FetchSettings

CHECK_PAGE_PHRASES = (
    "just a moment",
    "checking your browser",
    "checking if the site connection is secure",
    "verify you are human",
    "verify that you are human",
    "verifying you are human",
    "verify you are a human",
    "are you a robot",
    "not a robot",
    "enable javascript",
    "access denied",
    "access to this page has been denied",
    "captcha",
    "unusual traffic",
    "pardon our interruption",
    "you have been blocked",
    "request unsuccessful. incapsula",
)

_MISSING = (
    r"(?:page|article|product|content|file|url) (?:was |is |could )?"
    r"(?:not (?:be )?found|no longer (?:exists|available))"
    r"|page (?:that )?you(?:[’']re| are| were)? (?:looking for|requested)[^.\n]{0,30}"
    r"(?:not|n[’']t|no longer|moved|removed)"
    r"|page (?:does not|doesn[’']t) exist|page (?:cannot|can[’']t|couldn[’']t) be found"
    r"|(?:can[’']t|cannot|couldn[’']t|could not) (?:seem to )?find (?:that|the|this) page"
    r"|seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|pagina non trovata"
)
# A heading that is about the error ("How to fix page not found errors") has words before the phrase.
_MISSING_HEADING = re.compile(
    rf"(?:^|[|:·–—!,.-] )(?:(?:oops|sorry|error|404|we|the|this|that)\W+){{0,4}}"
    rf"(?:{_MISSING}|(?:404|not found|nothing found)(?: error)?\W*(?:$|[|:·–—-] ))",
    re.IGNORECASE,
)
OPENING_CHARACTERS = 1500


def why_unreadable(text: str, settings: FetchSettings) -> str | None:
    """Why this is not the page's text, or None. Lengths count collapsed white space, and not our own cell marks."""
    length = len(text) - 2 * text.count(" | ")
    if length < settings.check_page_characters:
        lowered = " ".join(text.lower().split())
        if phrase := next((phrase for phrase in CHECK_PAGE_PHRASES if phrase in lowered), None):
            return f'a check page ("{phrase}")'
    if length < settings.stub_characters:
        return f"a stub of {length} characters"
    return None


def is_soft_404(text: str, *headings: str | None) -> bool:
    """Whether the title, the main heading or a line near the top says that the page does not exist."""
    if any(heading and _MISSING_HEADING.search(heading) for heading in headings):
        return True
    lines = text[:OPENING_CHARACTERS].split("\n")
    return any(_MISSING_HEADING.match(line) and not line.strip().isdigit() for line in lines)
