"""Decides what joins and what stays apart where elements meet.

Shops set one price in several elements (`<span>$</span>34<sup>95</sup>`), and set two prices side by side with
nothing between them. The page's text arrives here with a control character wherever an element began or ended.
"""

import re

EDGE = "\x01"
"""An inline element begins or ends. Two in a row mostly mean that one ended and its neighbour began."""
BLOCK = "\x02"
CELL = "\x03"
ROW = "\x04"
CENTS = "\x05"
"""The next two digits are in an element whose class or style calls them cents."""
RAISED = "\x06"
"""The next two digits are a superscript: cents after a price, a footnote after anything else."""
MARKS = EDGE + BLOCK + CELL + ROW + CENTS + RAISED

_SIGN = (
    r"(?:[A-Z]{0,2}\$|[£¥₹₩₱€₽₺₪₴฿₫円元원]|(?<![^\W\d])"
    r"(?:USD|EUR|GBP|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|BRL|MXN|TL|Rs\.?|kr\.?|zł|Kč|Ft|[Ll]ei|лв|руб|грн)"
    r"(?![^\W\d]))"
)
_WHOLE = rf"(?:\d{{1,3}}(?:{EDGE}*[., '’]{EDGE}*\d{{3}})+|\d{{1,7}})"
_NEAR = f"[ {EDGE}{BLOCK}]{{0,24}}"
_RAISE = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\u2066-\u2069]")

# Two digits that open an element, and what may stand before them if they are cents.
_LATE_DIGITS = re.compile(rf"[{EDGE}{BLOCK}{CENTS}{RAISED}] ?(?:[.,€] ?)?(\d\d)(?!\d|[.,:/-]\d|{EDGE}* ?%)")
_WHOLE_BEFORE = re.compile(
    rf"(?:(?P<sign>{_SIGN}){_NEAR}|(?<![\w.,]))(?P<whole>{_WHOLE})"
    rf"(?P<gap>{_NEAR}(?P<point>[.,€])?[ {EDGE}{BLOCK}{CENTS}{RAISED}]{{0,24}}(?P<late_point>[.,€])? ?)\Z"
)
_SIGN_AFTER = re.compile(rf"{_NEAR}{_SIGN}")
_OWN_ELEMENT_ENDS = re.compile(rf" ?(?:{_SIGN}|\*)? ?[{EDGE}{BLOCK}]")
_DECIMALS_BEFORE = re.compile(rf"\d{EDGE}*[.,]{EDGE}*\d\d\Z")
_PRICE_BEFORE = re.compile(rf"(?:{_SIGN}[ {EDGE}]*\d[\d.,{EDGE}]*|\d[ {EDGE}]*{_SIGN})\Z")
_SUFFIX = re.compile(r"(?:[KkMBx]|bn|m|st|nd|rd|th)\b")
_TIGHT_EDGES = re.compile(rf"{EDGE}(?<=[^\s{MARKS}]{EDGE}){EDGE}*(?=[^\s{MARKS}])")
_BREAKS = re.compile(f"[{BLOCK}{CELL}{ROW}][ {BLOCK}{CELL}{ROW}]*")

_APART = r"(?:\n| \| )"
_ALONE = r"(?:^|(?<=\| ))"
_SIGN_THEN_AMOUNT = re.compile(rf"([$£¥₹₩₱])(?<!\d.)(?<!\d .){_APART}(?=\(?\d)")
_LONE_SIGN = re.compile(
    rf"{_ALONE}(?:(?P<amount>\d[\d., ]{{0,15}}){_APART}(?P<after>(?:{_SIGN}|%)(?! ?\(?\d)[^\n|]{{0,12}}?)(?=$| \|)"
    rf"|(?P<before>{_SIGN}){_APART}(?=\d))",
    re.MULTILINE,
)


def superscript(text: str, linked: bool) -> str:
    """The marked text of a `<sup>`. Footnote numbers become raised digits, which no one reads as part of a value."""
    text = " ".join(text.split())
    if not linked and re.fullmatch(r"\d\d(?!\d|, ?\d).*", text):
        return f"{RAISED}{text}{EDGE}"
    if re.fullmatch(r"\d{1,3}(?:[,–-] ?\d{1,3})*[)*]?", text):
        return text.translate(_RAISE)
    return f"{EDGE}{text}{EDGE}"


def close_seams(marked: str, language: str | None) -> str:
    """Plain text from marked text, with white space collapsed."""
    text = " ".join(_INVISIBLE.sub("", marked).split())
    text = _join_cents(text, comma=not (language or "en").lower().startswith("en"))
    text = re.sub(rf"{RAISED}(\d\d)", lambda note: note[1].translate(_RAISE), text).replace(CENTS, "")
    text = _TIGHT_EDGES.sub(_part_neighbours, text).replace(EDGE, "").replace(RAISED, "")
    text = _BREAKS.sub(_break, text)
    text = re.sub("  +", " ", text).replace(" \n", "\n").strip()
    return _LONE_SIGN.sub(_join_sign, _SIGN_THEN_AMOUNT.sub(r"\1", text))


def _join_cents(text: str, comma: bool) -> str:
    pieces: list[str] = []
    done = 0
    for cents in _LATE_DIGITS.finditer(text):
        price = _WHOLE_BEFORE.search(text, max(done, cents.start(1) - 60), cents.start(1))
        if price is None or not _are_cents(price, text, cents.end()):
            continue
        whole, point = price["whole"].replace(EDGE, ""), price["point"] or price["late_point"]
        if point in (".", ","):
            separator = point
        else:
            separator = "," if "." in whole or (comma and "," not in whole and not price["sign"]) else "."
        pieces += text[done : price.start("whole")], whole, separator, cents[1], " €" if point == "€" else ""
        done = cents.end()
    return "".join(pieces) + text[done:]


def _are_cents(price: re.Match[str], text: str, end: int) -> bool:
    """Whether the two digits that end at `end` belong to the whole amount before them."""
    gap, point = price["gap"], price["point"] or price["late_point"]
    styled, tight = CENTS in gap or RAISED in gap, " " not in gap and BLOCK not in gap
    alone = styled or _OWN_ELEMENT_ENDS.match(text, end) is not None
    if point == "€":  # The French way, 34€95. In "49€59€" the sign comes again.
        return alone and (styled or tight) and not price["sign"] and not _SIGN_AFTER.match(text, end)
    if not (price["sign"] or _SIGN_AFTER.match(text, end)):
        return CENTS in gap and tight
    if point:  # A point at the end of the amount's own element may be a full stop or a comma in a list.
        return styled or tight or (alone and not gap.startswith(point))
    return styled or (alone and tight)


def _part_neighbours(edges: re.Match[str]) -> str:
    """A space where two elements touch and hold different things; nothing inside a word or a number."""
    text, start, end = edges.string, edges.start(), edges.end()
    left, right, before = text[start - 1], text[end], max(0, start - 30)
    neighbours = end - start > 1
    if right.isdigit() or right in "$€£¥₹":
        if left.isdigit() and right.isdigit():
            digit_by_digit = not text[start - 2 : start - 1].isdigit() and not text[end + 1 : end + 2].isdigit()
            apart = (neighbours and not digit_by_digit) or bool(_DECIMALS_BEFORE.search(text, before, start))
        elif left.isalpha():
            apart = neighbours and not (right == "$" and re.search(r"\b[A-Z]{1,2}\Z", text[before:start]))
        else:
            apart = left not in ".," and _PRICE_BEFORE.search(text, before, start) is not None
    elif left.isdigit():
        apart = neighbours and right.isalpha() and not _SUFFIX.match(text, end)
    else:
        apart = neighbours and right.isupper() and not left.isupper() and left not in "([“\"'‘/-"
    return " " if apart else ""


def _break(marks: re.Match[str]) -> str:
    return " | " if CELL in marks[0] and ROW not in marks[0] else "\n"


def _join_sign(lone: re.Match[str]) -> str:
    if lone["before"]:
        return lone["before"] + " " * lone["before"][-1].isalpha()
    return f"{lone['amount']}{'' if lone['after'].startswith('%') else ' '}{lone['after']}"
