"""A user's text file, in whatever encoding an editor or a spreadsheet saved it."""

import codecs
import re

from study.errors import BadInput
from study.text import storable

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (b"PK\x03\x04", b"%PDF-", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
# Western text has accents among plain letters. A long run of them is another script read through the wrong table.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{5}|(?:[\x81-\x9f][\x40-\xfc]){6}")
_SAMPLE = 4096


def decode_text(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, without byte-order marks and with `\\n` ending each line.

    Anything else raises `BadInput`, which calls the file `name`.
    """
    if data.startswith(_NOT_TEXT):
        raise BadInput(f"{name} is not a text file.")
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise BadInput(f"{name} is damaged: it is not valid {encoding.upper()} at byte {error.start}.") from None
        lines = data.splitlines(keepends=True)
        text = "".join(_decode_line(line, f"{name}, line {number}") for number, line in enumerate(lines, 1))
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(2, len(sample) // 20):
        raise BadInput(f"{name} is not a text file.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined together carry a mark at each seam, and DOS tools end a file with Ctrl-Z.
    return storable(text.replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a"))


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by the mark or, for UTF-16, by a zero in every other byte."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) <= len(sample) // 8 or min(even, odd) > max(even, odd) // 4:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decode_line(line: bytes, place: str) -> str:
    """Line by line, because a UTF-8 file that was edited elsewhere can hold both encodings."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        pass
    text = line.decode("cp1252", errors="replace")
    if "\ufffd" in text or _OTHER_SCRIPT.search(line):
        raise BadInput(f"{place}: the text is neither UTF-8, UTF-16 nor Windows-1252. Save the file as UTF-8.")
    return text
