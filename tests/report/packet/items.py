"""A small packet, with text that would do harm if it were taken for markup or a formula."""

from study.pages import CitedPage, PageText
from study.readings import Choice, Item, Passage

CHOICES = (Choice("holds", "the page says so", also=("it holds",)), Choice("absent", "it does not", needs_quote=False))
MARKUP = "</script><img src=x onerror=\"document.title='run'\">"
PAGES = (
    CitedPage("https://gone.example/"),
    CitedPage("https://club.example/", (PageText(f'The club’s fee is\u00a0$60.\n-20% for "juniors"\n{MARKUP}', True),)),
)
PASSAGES = (Passage(1, '-20% for "juniors"'), Passage(1, MARKUP, MARKUP))
ITEMS = [Item(name, "=HYPERLINK(1)", f"@fee {MARKUP}", CHOICES, PAGES, PASSAGES, "-20%") for name in ("A1", "A2", "A3")]
