"""What Google's page keeps in scripts: the parts of an overview that were saved before they were drawn."""

import re

from bs4 import BeautifulSoup, Tag

from engines.page import attribute, select

_FILL = re.compile(r"""jsl\.dh\(['"]([^'"]+)['"],\s*(?:'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)")""")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))")


def script_text(page: BeautifulSoup) -> str:
    """All of the page's scripts."""
    return "\n".join(script.string or "" for script in page.find_all("script"))


def unescape(literal: str) -> str:
    """The value of a JavaScript string literal."""

    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else " " if escape[3] in "nrt" else escape[3]

    return _ESCAPE.sub(character, literal).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def fill_slots(frame: Tag, scripts: str) -> None:
    """Do what the `jsl.dh(id, html)` calls would have done, in the slots of the frame that are still empty."""
    slots = {attribute(slot, "id"): slot for slot in select(frame, "[id]")}
    for call in _FILL.finditer(scripts):
        slot = slots.get(call[1])
        if slot is None or slot.find(True) or slot.get_text().strip():
            continue
        # lxml would wrap the fragment in a page of its own.
        slot.extend(list(BeautifulSoup(unescape(call[2] or call[3] or ""), "html.parser").contents))
        slots.update({attribute(inner, "id"): inner for inner in select(slot, "[id]")})
