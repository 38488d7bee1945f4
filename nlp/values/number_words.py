"""English number words: "forty-two", "two and a half", "a hundred and five", "two-thirds"."""

import re
from decimal import Decimal

_DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_SMALL = _DIGITS + _TEENS
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMBERS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}

FIRST_WORDS = (*_NUMBERS, "hundred", "dozen", "twice", "half", *_POWERS, "third", "quarter", "fifth", "tenth")
"""One of these begins every number in words, or follows its "a"."""

_ONES = "|".join(_DIGITS[1:])
_TWO_DIGITS = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{_ONES})\b)?|{'|'.join(reversed(_SMALL))})(?:\b|(?=fold\b))"
_THREE_DIGITS = rf"{_TWO_DIGITS}(?:[- ]hundred\b(?: (?:and )?{_TWO_DIGITS}(?! hundred))?)?"
_POWER = rf"(?:{'|'.join(_POWERS)})\b"
_HALVED = r"(?:per ?cent(?:age)?|point|hour|mile|inch|pound|cup|acre|degree|teaspoon|tablespoon|gallon|dollar)\b"
_BEFORE_A_SHARE = "|".join(
    rf"(?<=\b{word} half)" for word in ("about", "around", "roughly", "nearly", "almost", "over", "than", "least")
)
_PHRASE = re.compile(
    rf"(?P<over>{_ONES})(?:-|(?= \w+ (?:of|the)\b| (?:third|fifth|tenth)s?\b(?![- ]part)) )"
    rf"(?P<under>{'|'.join(_PARTS)})s?\b"
    rf"(?: of an?(?= {_POWER}| per ?cent))?"
    rf"|(?<=\ba )(?P<one_part>third|quarter|fifth|tenth)"
    rf"(?:(?= of\b(?! an? ))| of a(?= per ?cent)|(?=[- ](?:point|mile)\b))"
    rf"|(?P<halved>half(?:(?: of)? an?(?= {_HALVED})|(?<=\ba half)(?=[- ](?:{_POWER}|{_HALVED}))"
    rf"|(?:{_BEFORE_A_SHARE})(?= (?:of|the)\b)))"
    rf"|(?P<article>(?<=\ba[ -])(?:hundred\b(?: and {_TWO_DIGITS}(?! hundred))?|dozen\b|(?={_POWER})))"
    rf"|(?P<count>{_THREE_DIGITS}(?: dozen\b)?)"
    rf"(?:(?P<half>[- ]and[- ]a[- ]half\b)| point(?P<places>(?: (?:{'|'.join(_DIGITS)})\b){{1,3}}))?",
    re.IGNORECASE | re.ASCII,
)
_REST = re.compile(
    rf" (?P<power>{_POWER})(?: (?:and )?(?P<count>{_THREE_DIGITS})(?: (?P<lower>{_POWER}))?)?", re.I | re.A
)
_BEFORE_ARTICLE = re.compile(r"\b(?:(half|(?:a )?quarter)(?: of)?[ -])?a[ -]\Z", re.IGNORECASE | re.ASCII)


def fraction(over: int, under: int) -> Decimal:
    """A fraction as a decimal. One that never ends, such as a third, is cut at six places."""
    return (Decimal(over) / under).quantize(Decimal("0.000001")).normalize() + 0


def read_words(text: str, at: int) -> tuple[int, int, Decimal] | None:
    """Start, end and number of the phrase at `at`. A last scale word is left unread, as it is after digits."""
    phrase = _PHRASE.match(text, at)
    if phrase is None:
        return None
    if phrase["over"]:
        return at, phrase.end(), fraction(_count(phrase["over"]), _PARTS[phrase["under"].casefold()])
    if phrase["one_part"]:
        return at - 2, phrase.end(), fraction(1, _PARTS[phrase["one_part"].casefold()])
    if phrase["halved"]:
        return at, phrase.end(), Decimal("0.5")
    if phrase["places"]:
        places = "".join(str(_count(word)) for word in phrase["places"].split())
        return at, phrase.end(), Decimal(f"{_count(phrase['count'])}.{places}")
    if phrase["count"]:
        end, count = _with_lower_groups(text, phrase.end(), _count(phrase["count"]))
        return at, end, count + Decimal("0.5" if phrase["half"] else 0)
    before = _BEFORE_ARTICLE.search(text, max(0, at - 16), at)
    if before is None:
        return None
    under = _PARTS[before[1].casefold().removeprefix("a ")] if before[1] else 1
    return before.start(), phrase.end() if phrase[0] else at - 1, fraction(_count(f"one {phrase[0]}"), under)


def _with_lower_groups(text: str, end: int, count: int) -> tuple[int, int]:
    """Read on through "two million five hundred thousand", for as long as the scales fall."""
    total, last_power = 0, 99
    while (rest := _REST.match(text, end)) and (power := _POWERS[rest["power"].casefold()]) < last_power:
        if not rest["count"] or _POWERS.get((rest["lower"] or "").casefold(), 0) >= power:
            return (rest.end("power"), total + count * 10**power) if total else (end, count)
        total, last_power = total + count * 10**power, power
        end, count = rest.end("count"), _count(rest["count"])
    return end, total + count


def _count(words: str) -> int:
    count = 0
    for word in words.casefold().replace("-", " ").split():
        count = count * {"hundred": 100, "dozen": 12}.get(word, 1) + _NUMBERS.get(word, 0)
    return count
