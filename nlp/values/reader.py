"""One pass over a text that finds its numbers. Every look to either side is bounded, so time is linear."""

import re
from collections.abc import Iterator
from decimal import Decimal
from unicodedata import numeric

from nlp.values.number_words import FIRST_WORDS, fraction, read_words
from nlp.values.ranges import join_ranges
from nlp.values.separators import MOST_DIGITS, Convention, read_numeral
from nlp.values.units import read_scale_and_unit, read_unit_before, speaks_of_yuan
from nlp.values.value import MULTIPLE, Amount, Unit, Value

_VULGAR = "¼½¾⅓⅔⅛⅜⅝⅞"
_NUMERAL = re.compile(rf"[\d{_VULGAR}](?:(?<=\d)\d*+(?:[.,]\d++|['’\u202f\u2009]\d{{3}}(?!\d))*+)?")
_NUMBER_WORD = re.compile(f" (?:{'|'.join(FIRST_WORDS)})".encode())
_LOWER_WORDS = bytes(ord(c.lower() if c.isascii() and c.isalnum() else " ") for c in map(chr, range(256)))
_SPACED = re.compile(r"[1-9]\d{0,2}(?P<groups>(?:[ \xa0]\d{3}(?!\d)){1,5})(?:[.,]\d{1,2}(?!\d))?(?![.,]\d)")
_SIGN_AFTER = re.compile(r"\s?(?:[€₽]|kr\b|zł|Kč|EUR|руб)")
_SIGN_AS_POINT = re.compile(r"\d{1,4}€\d\d(?![\d€%]|[.,]\d| ?€)")
_EURO_SUM = re.compile(r"\s?€(?!\s?\d|\s?/|\s(?:per|an?)\b)")
_END_OF_PRICE = re.compile(r"\Z|[\n.,;/)*]| (?:per|an?|\|) ")
_WORDS_AFTER_DIGITS = re.compile(r" (?:(?P<dozen>dozen)\b|and a half(?= [a-z]))")
_FRACTION = re.compile(
    rf"(?:(?P<whole>\d{{1,3}})(?:[ -](?=\d)| ?(?=[{_VULGAR}])))?"
    rf"(?:(?P<vulgar>[{_VULGAR}])|(?P<over>[1-7])[/⁄](?P<under>[2348]|16|(?:[56]|10+)(?= (?:of an?|of the|the)\b))"
    r"(?![\d/]|[.,]\d))"
)
_FIRST_DIMENSION = re.compile(r"[\d\"”] ?x\Z")
_FEW_LETTERS = re.compile(r"\b[A-Z][A-Za-z]{0,2}\Z")
_SUM = re.compile(r"\d{1,3}(?:,\d{3}){1,4}(?![\d,])|\d{1,3}(?:\.\d\d?)?(?:bn|m| million| billion| crore)\b")
_PRICE_THEN_RATING = re.compile(r"[\d,]{1,9}\.\d\d(?=[1-5]\.\d\()")
_TO = re.compile(r" ?[-–—] ?| to | and ")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_MINUS = re.compile(r"(?:(?<![^\s(\[|:=~≈])[-−]|\b(?:minus|negative)[ -])\Z")


def read_values(text: str, convention: Convention | None = None) -> list[Value]:
    """Every value of a text, in order. Give the `convention` of the whole when `text` is only a piece of it."""
    amounts = list(_amounts(text, convention or Convention(text)))
    if speaks_of_yuan(text):
        for amount in amounts:
            if text[amount.start] in "¥￥":
                amount.unit = Unit("CNY")
    return list(join_ranges(text, amounts))


def _amounts(text: str, convention: Convention) -> Iterator[Amount]:
    floor, last = 0, None
    for start, numeral in sorted(_starts(text)):
        if start < floor:
            continue
        for amount in _in_digits(text, start, numeral, convention) if numeral else _in_words(text, start):
            # The sign of "£5–10m" makes the second end money too, and so its letter a scale.
            amount.priced = bool(last and last.unit_first and _TO.fullmatch(text, floor, amount.start))
            if amount.start >= floor and _complete(text, amount, floor):
                floor, last = amount.end, amount
                yield amount


def _starts(text: str) -> list[tuple[int, str]]:
    """Where each numeral begins, with its text, and where each number word does, without."""
    # One byte a character keeps the offsets, and a pattern that opens with a space is searched many times faster.
    words = f" {text}".encode("ascii", "replace").translate(_LOWER_WORDS)
    in_words = [(word.start(), "") for word in _NUMBER_WORD.finditer(words)]
    return [(numeral.start(), numeral[0]) for numeral in _NUMERAL.finditer(text)] + in_words


def _in_words(text: str, at: int) -> list[Amount]:
    if text[at - 1 : at].isalpha():
        return []
    if text[at : at + 5].lower() == "twice":
        return [Amount(at, at + 5, Decimal(2), unit=Unit(MULTIPLE))]
    phrase = read_words(text, at)
    return [Amount(*phrase)] if phrase else []


def _in_digits(text: str, start: int, numeral: str, convention: Convention) -> list[Amount]:
    end = start + len(numeral)
    if end - start <= 3:
        if (part := _FRACTION.match(text, start)) and (amount := _fraction(part)):
            return [amount]
        if (spaced := _SPACED.match(text, start)) and _is_grouped(spaced, convention):
            end = spaced.end()
    if text[start - 1 : start] == "." and numeral.isdecimal() and text[max(0, start - 2) : start - 1] in " $(<":
        start -= 1
    numeral = text[start:end]
    if numeral.isdecimal() and (french := _SIGN_AS_POINT.match(text, start)) and text[start - 1 : start] != "€":
        return [Amount(start, french.end(), Decimal(french[0].replace("€", ".")), unit=Unit("EUR"))]
    # English writes "€1.659 a litre". A sign that follows is the continental way, and so is its point.
    euros = _EURO_SUM.match(text, end) or (numeral.endswith("00") and "€" in text[max(0, start - 2) : end + 2])
    if (value := read_numeral(numeral, convention, bool(euros))) is not None:
        if words := _WORDS_AFTER_DIGITS.match(text, end):
            return [Amount(start, words.end(), value * 12 if words["dozen"] else value + Decimal("0.5"))]
        return [Amount(start, end, value)]
    # Copied shopping cards run a price into its stars: "$949.994.3(9k+)".
    if text.endswith(("$", "£", "€"), 0, start) and (price := _PRICE_THEN_RATING.match(text, start)):
        return [Amount(start, price.end(), Decimal(price[0].replace(",", "")))]
    return _listed(numeral, start) if len(numeral) <= 4 * MOST_DIGITS else []


def _fraction(part: re.Match[str]) -> Amount | None:
    if part["vulgar"]:
        over, under = round(numeric(part["vulgar"]) * 24), 24
    else:
        over, under = int(part["over"]), int(part["under"])
        if over >= under or part.string[part.start() - 1 : part.start()] in ("/", "$", "£", "€"):
            return None
    return Amount(part.start(), part.end(), int(part["whole"] or 0) + fraction(over, under))


def _is_grouped(spaced: re.Match[str], convention: Convention) -> bool:
    """Whether `1 299` is one number. In English, "Top 10 100 GB plans" is two."""
    text, start = spaced.string, spaced.start()
    if text[start - 1 : start].isalnum() and text[start - 1].isascii():
        return False
    sure = spaced["groups"][0] == "\xa0" or spaced["groups"][1] == "0" or _SIGN_AFTER.match(text, spaced.end())
    is_price = text.endswith(("$", "€", "£"), 0, start) and _END_OF_PRICE.match(text, spaced.end())
    return bool(sure or is_price) or convention.continental


def _listed(numeral: str, start: int) -> list[Amount]:
    """The numbers of a list without spaces, such as `8,16,32`."""
    items, amounts = numeral.split(","), []
    for item in items if all(item.isdecimal() and len(item) <= MOST_DIGITS for item in items) else ():
        amounts.append(Amount(start, start + len(item), Decimal(item)))
        start += len(item) + 1
    return amounts


def _complete(text: str, amount: Amount, floor: int) -> bool:
    """Add sign, unit and scale. False for digits that are part of a word (`S23`) or an ordinal."""
    digits_start = amount.start
    if text.endswith(("$-", "€-", "£-"), floor, amount.start):
        amount.start, amount.number = amount.start - 1, -amount.number
    if not text[digits_start].isalpha():
        read_unit_before(text, amount, floor)
    before = text[amount.start - 1 : amount.start]
    if amount.unit is None and before.isalpha() and before.isascii() and amount.start > floor:
        is_dimension = _FIRST_DIMENSION.search(text, max(0, amount.start - 3), amount.start)
        amount.priced = not is_dimension
        if not is_dimension and not _in_unlisted_currency(text, amount):
            return False
    if _ORDINAL.match(text, amount.end):
        return False
    read_scale_and_unit(text, amount)
    if before in ("-", "−") or text.endswith(("minus ", "negative "), 0, amount.start):
        minus = _MINUS.search(text, max(floor, amount.start - 9), amount.start)
        # After another number a dash joins a range, and at the start of a line it is a bullet.
        if minus and minus.start() > floor + 1 - 2 * (floor == 0) and not _is_bullet(text, minus.start()):
            amount.start, amount.number = minus.start(), -amount.number
    return True


def _in_unlisted_currency(text: str, amount: Amount) -> bool:
    """Whether letters before digits are a currency that has no entry here (`Ksh1,500`, `N5bn`), and so no name."""
    letters = _FEW_LETTERS.search(text, max(0, amount.start - 4), amount.start)
    return letters is not None and _SUM.match(text, amount.start) is not None


def _is_bullet(text: str, at: int) -> bool:
    return text[at] == "-" and text[at - 1 : at] == "\n"
