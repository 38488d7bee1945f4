"""The packet's page: one file that holds the items and the saved text of their pages, and saves a filled sheet."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from importlib import resources

from jinja2 import Environment, StrictUndefined

from report.packet.sheet import FILLED
from study.figures import QUOTE_LIMIT
from study.readings import Item


def packet_page(title: str, items: Sequence[Item]) -> str:
    """The page as HTML. It loads nothing, and a text that several items share is in it once."""
    texts: dict[str, int] = {}
    shown = []
    for item in items:
        pages = [
            {"url": page.url, "texts": [texts.setdefault(text.text, len(texts)) for text in page.texts]}
            for page in item.pages
        ]
        shown.append(asdict(item) | {"pages": pages})
    key = hashlib.sha256(" ".join([title, *(item.name for item in items)]).encode()).hexdigest()[:16]
    packet = {"key": key, "limit": QUOTE_LIMIT, "columns": ["item", *FILLED], "items": shown, "texts": list(texts)}
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(_file("page.html"))
    return template.render(title=title, items=items, packet=packet, style=_file("page.css"), script=_file("page.js"))


def _file(name: str) -> str:
    return (resources.files("report.packet") / name).read_text(encoding="utf-8")
