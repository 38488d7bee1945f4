"""Walks the HTML of an answer and hands its text, links and markers to the segment builder."""

import re
from collections.abc import Sequence

from bs4 import Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from engines.browser.selectors import PageSelectors
from engines.formulas import FORMULA, formula_text
from engines.links import CitationList, is_host_name, read_link
from engines.page import attribute, hides, select, shown_text
from engines.segments import SegmentBuilder
from study.answers import Citation

_MORE = re.compile(r"\+\s?(\d{1,3})(?!\d)")
_ADDRESS = re.compile(r"https?://\S*[^\s.,;:!?)]")
_ONLY_A_NUMBER = re.compile(r"[\[(]?\d{1,3}[\])]?")
_INLINE = re.compile(r"display\s*:\s*(?:contents|inline)")
_CITE_CODE = re.compile("\ue200((?:file)?cite[^\ue201]*)\ue201?")
_ROLES = {"heading": "h3", "listitem": "li", "list": "ul", "table": "table", "row": "tr", "cell": "td"}
_NO_TEXT = frozenset({"pre", "img", "video", "audio", "iframe", "canvas", "input"})


def further_pages(label: str) -> int:
    """How many more pages a label such as `Acme +2` stands for."""
    match = _MORE.search(label)
    return int(match[1]) if match else 0


def source_name(label: str) -> str:
    """The first source that a label such as `Acme +2` names."""
    return _MORE.split(label)[0].strip(" (")


class AnswerReader:
    """Reads the text and plain links. An engine's subclass says what its markers name."""

    def __init__(self, selectors: PageSelectors) -> None:
        self.builder = SegmentBuilder()
        self.citations = CitationList()
        self._selectors = selectors
        self._kinds: dict[int, str] = {}
        self._paragraphs = 0

    def read(self, root: Tag) -> None:
        """Add everything under `root`. A stack takes the place of recursion, since pages nest very deeply."""
        kinds = {
            "paragraph": self._selectors.paragraph,
            "formula": FORMULA,
            "marker": self._selectors.marker,
            "not_answer": self._selectors.not_answer,
        }
        self._kinds = {id(element): kind for kind, css in kinds.items() for element in select(root, css)}
        stack: list[PageElement | tuple[str]] = [("div",), *reversed(root.contents)]
        self.builder.open("div")
        while stack:
            node = stack.pop()
            if isinstance(node, tuple):
                self._close(node[0])
            elif isinstance(node, Tag):
                if (tag := self._open(node)) is not None:
                    stack += [(tag,), *reversed(node.contents)]
            elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
                self._text(node)

    def marker(self, element: Tag) -> bool:
        """Attach what a marker names. Returns whether its label is also a part of the sentence."""
        link = element if element.name == "a" else element.select_one("a[href]")
        citation = self.link(link) if link else None
        label = shown_text(element)
        self.attach([citation] if citation else [], label, 1 + further_pages(label))
        return False

    def link(self, element: Tag) -> Citation | None:
        """What a link cites."""
        return read_link(attribute(element, "href"))

    def attach(self, pages: Sequence[Citation], label: str, named: int) -> None:
        """Attach the pages of a marker that names `named` of them. With none, it is a page without an address (§7)."""
        name = source_name(label)
        unknown = Citation(None, name.lower().removeprefix("www.") if is_host_name(name) else None, name or None)
        positions = [self.citations.add(page) for page in pages or [unknown]]
        self.builder.cite(positions, flagged=named > sum(bool(page.url or page.token) for page in pages))

    def _open(self, element: Tag) -> str | None:
        """The tag that the builder is to close after the element's content, or None if that is not to be read."""
        kind = self._kinds.get(id(element))
        if kind == "not_answer" or element.name in _NO_TEXT or hides(element):
            if element.name == "pre":
                self.builder.open("pre")
            return None
        if kind == "formula":
            self.builder.write(f" {formula_text(element)}")
            self.builder.gap()
            return None
        if kind == "marker" or element.name in ("a", "button", "code"):
            return "span" if self._inline(element, is_marker=kind == "marker") else None
        tag = _ROLES.get(attribute(element, "role"), element.name)
        if kind == "paragraph" and tag == "div":
            tag = "p"
        if tag == "div" and _INLINE.search(attribute(element, "style")):
            tag = "span"
        elif tag in ("div", "h3") and self._paragraphs:
            # The engines put blocks inside a paragraph, and its marker still belongs to all of it.
            tag = "br"
        self._paragraphs += tag == "p"
        self.builder.open(tag)
        return tag

    def _close(self, tag: str) -> None:
        self._paragraphs -= tag == "p"
        if tag == "br":
            self.builder.write(" ")
        self.builder.close(tag)

    def _inline(self, element: Tag, *, is_marker: bool) -> bool:
        """Read a marker, link, button or piece of code. Returns whether its content is answer text."""
        if is_marker:
            is_prose = self.marker(element)
        elif element.name == "code":
            self.builder.code(element.get_text())
            return False
        elif element.name == "button":
            is_prose = False
            if further_pages(label := shown_text(element)):
                self.attach([], label, 1 + further_pages(label))
        else:
            is_prose = self._cite_link(element)
        if not is_prose:
            self.builder.gap()
        return is_prose

    def _cite_link(self, element: Tag) -> bool:
        citation, label = self.link(element), shown_text(element)
        if citation is None:
            return True
        more = re.search(r"\+\s?\d{1,3}$", label) is not None
        self.builder.cite([self.citations.add(citation)], flagged=more)
        return not (more or _ONLY_A_NUMBER.fullmatch(label))

    def _text(self, text: str) -> None:
        # ChatGPT's own citation codes show as text when its interface fails to draw the marker.
        for number, piece in enumerate(_CITE_CODE.split(text)):
            if number % 2:
                self.builder.gap()
                self.builder.cite([self.citations.add(Citation(None), name=piece)], flagged=True)
            else:
                self.builder.write(_ADDRESS.sub(" ", piece))
