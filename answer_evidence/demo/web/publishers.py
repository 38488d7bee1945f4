"""Invented pages for answers to cite."""

import io
import json
import textwrap
from html import escape

from markdown_it import MarkdownIt
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from answer_evidence.demo.web.script import Page

# It holds no number, and makes a page longer than a stub.
SMALL_PRINT = (
    "This publisher does not exist. Its name, its products and its prices were made up so that the software can be "
    "shown at work without asking a real engine or fetching a real page. Nothing here is an offer, a review or advice. "
    "A real page would go on at this point with a description of the company, a list of its offices, an invitation to "
    "subscribe to its newsletter, a note on cookies, the terms of sale, and the usual warning that prices can change "
    "without notice and that taxes depend on where the buyer lives. We leave all of that to the imagination."
)


def article(title: str, markdown: str, scripted: str = "", status: int = 200) -> Page:
    """An HTML page. `scripted` is text that only a browser sees. With an error status the page is short."""
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    if scripted:
        body += f'<p id="live"></p><script>live.textContent = {json.dumps(scripted)};</script>'
    footer = f"<footer>{SMALL_PRINT}</footer>" if status == 200 else ""
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><link rel="icon" href="data:,">'
    return Page(f'<!doctype html><html lang="en">{head}<h1>{escape(title)}</h1>{body}{footer}</html>', status)


def pdf(title: str, text: str) -> Page:
    """A PDF of one page, from ASCII text."""
    lines = [line for paragraph in (title, *text.splitlines(), SMALL_PRINT) for line in textwrap.wrap(paragraph, 90)]
    writer = PdfWriter()
    page = writer.add_blank_page(612, 792)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(name) for key, name in font.items()})}
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
    drawing = ContentStream(None, writer)
    shown = " ".join(f"<{line.encode('ascii').hex()}> Tj T*" for line in lines)
    drawing.set_data(f"BT /F 11 Tf 16 TL 60 730 Td {shown} ET".encode())
    page.replace_contents(drawing)
    file = io.BytesIO()
    writer.write(file)
    return Page(file.getvalue(), content_type="application/pdf")
