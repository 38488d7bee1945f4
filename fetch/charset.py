"""Turns a page's bytes into characters, and says which character set it chose."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_IN_HEADER = re.compile(r"""charset\s*=\s*["']?([\w:.-]{1,40})""", re.IGNORECASE)
_IN_MARKUP = re.compile(rb"""<(?:meta|\?xml)\s[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w:.-]{1,40})""", re.I)
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_WEB_CODEC = re.compile(r"cp\d+|iso8859-\d+|iso2022_jp|koi8-.|gb18030|big5hkscs|euc_jp|mac-\w+")

# Browsers read these labels as their supersets, and pages rely on it: "ISO-8859-1" pages hold the euro sign.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "tis-620": "cp874",
}
_LABELS = {"windows-874": "cp874", "windows-31j": "cp932", "x-sjis": "cp932", "iso-8859-8-i": "iso8859-8"}
_GUESSES = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5", "cp932", "euc_jp", "cp949"]


def decode_page(body: bytes, content_type: str | None) -> tuple[str, str]:
    """The text and its character set: by byte order mark, valid UTF-8, header, `<meta>`, and last by guess.

    Valid UTF-8 goes before any declaration, since other text is almost never valid UTF-8 by chance, and servers
    often declare a default that their pages do not use.
    """
    charset = _by_mark(body)
    if charset is None:
        try:
            if b"\x1b$B" not in body[:65536]:  # ISO-2022-JP is the exception: it uses ASCII's bytes only.
                return body.decode("utf-8"), "utf-8"
        except UnicodeDecodeError:
            pass
        charset = "utf-8" if _mostly_utf8(body) else _declared(body, content_type) or _guess(body)
    return body.decode(charset, errors="replace"), charset.removesuffix("-sig")


def _by_mark(body: bytes) -> str | None:
    for mark, charset in _MARKS:
        if body.startswith(mark):
            return charset
    even, odd = body[0:200:2].count(0), body[1:200:2].count(0)
    if max(even, odd) > len(body[:200]) // 4 and not min(even, odd):
        return "utf-16-be" if even else "utf-16-le"
    return None


def _mostly_utf8(body: bytes) -> bool:
    """One stray byte from an old template must not turn every currency sign of a UTF-8 page into noise."""
    runs = _HIGH_RUN.findall(body[:1_000_000])
    broken = sum("\ufffd" in run.decode("utf-8", errors="replace") for run in runs)
    return 2 * broken < len(runs)


def _declared(body: bytes, content_type: str | None) -> str | None:
    labels = _IN_HEADER.findall(content_type or "") + [name.decode() for name in _IN_MARKUP.findall(body[:65536])]
    for label in map(str.lower, labels):
        try:
            name = codecs.lookup(_LABELS.get(label, label)).name
        except LookupError:
            continue
        name = _SUPERSETS.get(name, name)
        # Not UTF-8, which the bytes have refuted, and none of Python's codecs that are no character set.
        if _WEB_CODEC.fullmatch(name):
            return name
    return None


def _guess(body: bytes) -> str:
    """Western text has its few high bytes one at a time; only other scripts give a detector enough to go on."""
    runs = _HIGH_RUN.findall(body[:1_000_000])
    if sum(len(run) > 2 for run in runs) * 5 <= len(runs):
        return "cp1252"
    from charset_normalizer import from_bytes

    sample = b" ".join(piece for piece in re.split(rb"[<>]", body[:1_000_000]) if not piece.isascii())
    best = from_bytes(sample, cp_isolation=_GUESSES).best()
    return codecs.lookup(best.encoding).name if best else "cp1252"
