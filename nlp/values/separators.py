"""Turns digits and separators into a decimal, by the convention of the text that they stand in."""

import re
from decimal import Decimal
from functools import cached_property

from nlp.words import word_set

MOST_DIGITS = 24
"""Longer runs are codes, and would outgrow exact decimal arithmetic."""

_SAMPLE = 20_000
_SIGN = r"(?:[$€£₺₽%]|EUR|USD|kr\b|zł|Kč|Ft\b|lei\b|TL\b|руб|грн|лв)"
_TELLING = re.compile(
    rf"[.,](?<=\d.)(?:(?P<short>\d\d?|-)(?!\d|[.,]\d)(?P<sign>\s?{_SIGN})?|\d{{3}}(?P<next>[.,])\d+(?![.,]?\d))"
)
_SIGN_BEFORE = re.compile(rf"{_SIGN}\s?\d+\Z")
_ENGLISH = word_set("the and of to with for from is are per on at it you your this that costs")
_CONTINENTAL = word_set("""
    der das und ist mit für von ein eine nicht kostet zzgl inkl le les des est une pour avec sur coûte et du el los
    las del una por para cuesta precio che di è não uma custa preço het een voor kost och att på og til się jest cena
    ve bir için и на для
""")
_COMMA_LANGUAGES = word_set("""
    af bg ca cs da de el es et fi fr hr hu id is it lt lv nb nl nn no pl pt ro ru sk sl sr sv tr uk vi
""")
_POINT_REGIONS = frozenset({"es-mx", "es-us", "es-pe", "es-419", "de-ch", "it-ch"})
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(\D)\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_NOT_DIGIT = re.compile(r"\D")


class Convention:
    """How a text writes decimals. It is worked out only when a number such as `1.299` needs it."""

    def __init__(self, text: str, language: str | None = None) -> None:
        self._text = text
        self._language = (language or "").lower().replace("_", "-")

    @cached_property
    def continental(self) -> bool:
        """Whether the text is in a language that writes decimal commas. Its words count for more than its tag."""
        if self._language in _POINT_REGIONS:
            return False
        words = self._text[:_SAMPLE].lower().split()
        lead = sum((word in _CONTINENTAL) - (word in _ENGLISH) for word in words)
        return lead > 0 if lead else self._language.partition("-")[0] in _COMMA_LANGUAGES

    @cached_property
    def decimal_comma(self) -> bool:
        """Prices and percentages that can be read only one way decide; without any, the language does."""
        lead = 0
        for mark in _TELLING.finditer(self._text):
            first, at = mark[0][0], mark.start()
            if mark["next"]:
                lead += 1 if first == "." else -1
            elif mark["sign"] or _SIGN_BEFORE.search(self._text, max(0, at - 10), at):
                lead += 1 if first == "," else -1
        return lead > 0 if lead else self.continental


def read_numeral(numeral: str, convention: Convention, euros: bool = False) -> Decimal | None:
    """The number that digits and separators spell, or None for a date, a version or a code."""
    if len(numeral) > MOST_DIGITS:
        return None
    if numeral.isdecimal():
        return Decimal(numeral)
    at = max(numeral.rfind("."), numeral.rfind(","))
    whole, mark, fraction = numeral[: max(at, 0)], numeral[at], numeral[at + 1 :]
    if at >= 0 and fraction.isdecimal() and mark not in whole:
        if whole.isdecimal() or not whole:
            could_group = len(fraction) == 3 and 0 < len(whole) <= 3 and whole[0] != "0"
            if could_group and _groups(mark, fraction, convention, euros):
                return Decimal(whole + fraction)
            return Decimal(f"{whole or 0}.{fraction}")
        return Decimal(f"{_NOT_DIGIT.sub('', whole)}.{fraction}") if _GROUPED.fullmatch(whole) else None
    return Decimal(_NOT_DIGIT.sub("", numeral)) if _GROUPED.fullmatch(numeral) else None


def _groups(mark: str, last_three: str, convention: Convention, euros: bool) -> bool:
    """Whether the only separator of `1,299` or `1.299` marks thousands."""
    if mark == ",":
        # An English page of a European shop writes "€12,50" and "10,000 customers" side by side.
        return last_three == "000" or not (convention.continental and convention.decimal_comma)
    return convention.decimal_comma or euros
