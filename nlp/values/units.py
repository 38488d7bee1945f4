"""The signs, codes and words beside a number that give it a currency, a percent, a multiple or a scale."""

import re

from nlp.values.value import MULTIPLE, PERCENT, Amount, Unit
from nlp.words import word_set

_DOLLARS = frozenset(["USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD"])
_PESOS = frozenset(["MXN", "ARS", "CLP", "COP", "PHP"])
_DOLLAR = Unit("USD", _DOLLARS | _PESOS)
_CROWN = Unit("SEK", frozenset({"NOK", "DKK", "ISK"}))
_CENT = Unit("USD", _DOLLARS | {"EUR"}, -2)
_PENNY = Unit("GBP", power=-2)

_CODES = word_set("""
    USD EUR GBP JPY CNY INR CAD AUD NZD HKD SGD TWD CHF SEK NOK DKK ISK PLN CZK HUF RON BGN RUB UAH ILS AED SAR QAR
    EGP ZAR NGN KES BRL MXN ARS CLP COP KRW THB VND IDR MYR PKR BDT
""")
_DOLLAR_LETTERS = {"US": "USD", "U.S.": "USD", "CA": "CAD", "C": "CAD", "CDN": "CAD", "Can": "CAD", "A": "AUD"}
_DOLLAR_LETTERS |= {"AU": "AUD", "NZ": "NZD", "HK": "HKD", "S": "SGD", "SG": "SGD", "NT": "TWD", "R": "BRL"}
_DOLLAR_LETTERS |= {"MX": "MXN", "Mex": "MXN"} | {code: code for code in _DOLLARS | _PESOS}


def _table(spellings: dict[str, str]) -> dict[str, Unit]:
    return {spelling: Unit(code) for code, listed in spellings.items() for spelling in listed.split(",")}


_SIGNS = (
    {code: Unit(code) for code in _CODES}
    | {form: Unit(code) for letters, code in _DOLLAR_LETTERS.items() for form in (f"{letters}$", f"${letters}")}
    | {"$": _DOLLAR, "＄": _DOLLAR, "kr": _CROWN, "kr.": _CROWN, "Kr": _CROWN, "Kr.": _CROWN}
    | _table({"EUR": "€,Euro", "GBP": "£,￡", "JPY": "¥,￥,JP¥,円", "CNY": "RMB,CN¥,元", "INR": "₹,Rs,Rs."})
    | _table({"KRW": "₩,원", "RUB": "₽,руб", "TRY": "₺,TL", "ILS": "₪,NIS", "UAH": "₴,грн", "THB": "฿", "VND": "₫"})
    | _table({"PHP": "₱", "NGN": "₦", "PLN": "zł", "CZK": "Kč", "BGN": "лв", "MYR": "RM", "IDR": "Rp,Rp."})
)
_WORDS = (
    {"dollar": _DOLLAR, "buck": _DOLLAR, "cent": _CENT, "¢": _CENT, "pence": _PENNY, "peso": Unit("MXN", _PESOS)}
    | {"kronor": _CROWN, "kroner": Unit("NOK", frozenset({"DKK"})), "euro cent": Unit("EUR", power=-2)}
    | _table({PERCENT: "%,％,percent,per cent,per-cent,pct,prozent,pour cent,por ciento,procent"})
    | _table({MULTIPLE: "times,fold", "USD": "usd,us dollar,u.s. dollar,american dollar", "EUR": "eur,euro"})
    | _table({"CAD": "canadian dollar", "AUD": "australian dollar", "NZD": "new zealand dollar"})
    | _table({"HKD": "hong kong dollar", "SGD": "singapore dollar", "CHF": "swiss franc,franc,franken"})
    | _table({"GBP": "gbp,quid,british pound,pounds sterling,pound sterling", "JPY": "yen,japanese yen"})
    | _table({"CNY": "yuan,chinese yuan,renminbi", "INR": "rupee,indian rupee", "KRW": "korean won", "THB": "baht"})
    | _table({"RUB": "ruble,rouble", "ILS": "shekel", "AED": "dirham", "BRL": "reais", "ZAR": "rand", "RON": "lei"})
    | _table({"PLN": "zloty", "MYR": "ringgit", "IDR": "rupiah", "NGN": "naira", "HUF": "forint", "TRY": "lira"})
)
_SCALE_WORDS = {"hundred": 2, "thousand": 3, "lakh": 5, "lakhs": 5, "crore": 7, "crores": 7, "trillion": 12}
_SCALE_WORDS |= dict.fromkeys(["million", "millions", "millionen", "millones", "mio", "mln", "mn", "mil"], 6)
_SCALE_WORDS |= dict.fromkeys(["billion", "billions", "milliarden", "milliard", "milliards", "mrd", "bln", "bn"], 9)
_SCALE_WORDS |= {"tn": 12, "trn": 12, "cr": 7}
_SCALE_LETTERS = {"k": 3, "m": 6, "mm": 6, "b": 9, "t": 12}


def _either(spellings: dict[str, Unit] | dict[str, int]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))).replace(r"\ ", r"\s")


_SPACE = r"[^\S\n]"
_WRAP = r"\n(?=[a-z])(?!millions|billions|times)"
"""The text of a PDF breaks its lines anywhere, also between "$5" and "million"."""
_WORD_ENDS = r"(?:(?![A-Za-zÀ-ÿ])|(?<![A-Za-z]))"
_LAST_OF_SIGNS = frozenset(sign[-1] for sign in _SIGNS)
_LONE_SIGNS = ("\n$\n", "\n£\n")
"""A price card that was copied as text keeps its sign on a line of its own."""
_LONGEST_SIGN = max(map(len, _SIGNS))
_NATION = re.compile(rf"\b(US|AU|NZ|HK|CDN|{'|'.join(sorted(_DOLLARS | _PESOS))}){_SPACE}\Z")
_SCALE = re.compile(
    rf"(?:{_SPACE}|-|{_WRAP})?(?P<word>(?i:{_either(_SCALE_WORDS)}))\b(?:(?<=Mio|Mrd)\.)?"
    rf"|(?P<gap>{_SPACE})?(?P<letter>MM|mm|[KkMmBbT])(?![^\W_]|[&²³]|-[A-Z]|\.\w)",
)
_EXPONENT = re.compile(
    r"(?:(?<=\.\d)|(?<=\.\d\d))e([-+]?\d\d?)\b| ?[x×] ?10(?:\^|(?=[⁻⁰¹²³⁴-⁹]))([-−⁻]?[0-9⁰¹²³⁴-⁹]{1,2})"
)
_LOWERED = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
# A word can be a plural, but "Gbps" is none of "GBP".
_UNIT = re.compile(
    rf"(?:[.,][-–]{{1,2}})?(?P<gap>{_SPACE}|-(?=[a-z])|{_WRAP})?(?:"
    rf"(?P<word>(?ai:{_either(_WORDS)}))(?:(?<=[a-zA-Z])(?<![Bb][Pp])[sS])?{_WORD_ENDS}"
    rf"|(?P<sign>{_either({sign: unit for sign, unit in _SIGNS.items() if sign[-1] != '.'})}){_WORD_ENDS}"
    rf"|(?P<times>[xX×](?![^\W_]|{_SPACE}?[$€£]?\d))|(?P<pence>p\b(?!\.m))|(?P<pounds>pounds?\b)"
    rf"|(?P<cents>c\b(?![.(]\w))|\((?P<named>{'|'.join(sorted(_DOLLARS | _PESOS))})\)"
    r")"
)
_NEXT_NUMBER = re.compile(rf"(?P<gap>{_SPACE}?)\d[\d.,]{{0,20}}{_SPACE}?")
_COUNTED = re.compile(
    rf"\+?(?:{_SPACE}[a-z]+)?(?:{_SPACE}|/)(?!(?:tv|display|monitor|screen|video|movie|camera|stream|resolution|race"
    r"|panel|projector|model|game|run|cable|cord|meter|metre|i|a|wa|ha|plu|acros|thi|it|option|set|capabilitie)s\b)"
    r"(?:[a-z]+[^\Ws]s|people|children|staff|men|women|context|token|monthly|active|per|mo|month|year|yr)\b"
)
_PEOPLE = re.compile(
    r"\+? (?:[a-z]+ )?(?:people|(?:user|customer|subscriber|follower|member|view|download|token|unit|visitor)s)\b"
)
_NOT_THOUSANDS = frozenset({2, 4, 5, 6, 8, 14, 18, 24, 401})
"""Before a K these more often name a screen, a race, gold or a pension plan."""
_RANGE_SO_FAR = re.compile(r"\d[kK]?[-–]\Z")
_NAMED_BY_K = re.compile(r"\s(?i:gold|run|race|filing|video|resolution|tv|uhd|qhd|hdr|display|screen|camera)")
_SCREEN_HEIGHTS = frozenset({144, 240, 360, 480, 540, 576, 720, 768, 900, 1080, 1200, 1440, 1600, 2160, 4320})
_MONEY_TALK = re.compile(r"£|\b(?:cost|pric|pay|paid|fee|worth|charg|spen[dt]|earn|salary|fine[ds])", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"[A-Z]\w* \Z")
_CROWD_BEFORE = re.compile(r"\b(?:(?:population|audience|workforce|circulation) (?:of|is|was)|sold|employs) \Z")
_YUAN = re.compile(r"yuan|renminbi|\bRMB\b|\bCNY\b|人民币|元", re.IGNORECASE)


def read_unit_before(text: str, amount: Amount, floor: int) -> None:
    """Take in the currency that stands before the amount and after `floor`, where the last amount ended."""
    end = amount.start - (text[amount.start - 1 : amount.start] in (" ", "\xa0", "\u202f", "\u2009"))
    if text.endswith(_LONE_SIGNS, floor, amount.start):
        end -= 1
    if end <= floor or text[end - 1] not in _LAST_OF_SIGNS:
        return
    for start in range(max(floor, end - _LONGEST_SIGN), end):
        sign = text[start:end]
        inside_word = start and text[start - 1].isalpha() and sign[0].isalpha()
        if sign in _SIGNS and not inside_word and sign not in ("Euro", "元", "円", "원"):
            amount.start, amount.unit, amount.unit_first = start, _SIGNS[sign], True
            # "A $20 fee" and "Fresno, CA $90" are why only some letters may stand apart from their sign.
            if sign == "$" and (nation := _NATION.search(text, max(floor, start - 4), start)):
                amount.start, amount.unit = nation.start(), Unit(_DOLLAR_LETTERS[nation[1]])
            return


def read_scale_and_unit(text: str, amount: Amount) -> None:
    """Take in the scale and then the unit that follow the amount."""
    if exponent := _EXPONENT.match(text, amount.end):
        amount.power, amount.end = int((exponent[1] or exponent[2]).translate(_LOWERED)), exponent.end()
    # A second scale can follow a smaller one: "4 hundred million", "2 lakh crore".
    while (scale := _SCALE.match(text, amount.end)) and (power := _power(scale, amount)) > max(0, amount.power):
        amount.power, amount.end = amount.power + power, scale.end()
    after = _UNIT.match(text, amount.end)
    unit = after and _unit(after, amount)
    if not after or not unit:
        return
    if amount.unit is None or (unit.code in amount.unit.also and not unit.power) or unit.code == amount.unit.code:
        if amount.unit is None or (amount.unit.also and not unit.also) or unit.code != amount.unit.code:
            amount.unit = unit
        amount.end = after.end()
    elif amount.unit.code == "JPY" and unit.code == "CNY":
        amount.unit, amount.end = unit, after.end()


def speaks_of_yuan(text: str) -> bool:
    """Whether a bare `¥` in this text is the Chinese currency."""
    return ("¥" in text or "￥" in text) and _YUAN.search(text) is not None


def _power(scale: re.Match[str], amount: Amount) -> int:
    """The power of ten of a scale word or letter; 0 for metres, kelvins, a 4K screen and their like."""
    text = scale.string
    after = _UNIT.match(text, scale.end())
    money = amount.unit_first or amount.priced or bool(after and (after["sign"] or after["word"]))
    if word := (scale["word"] or "").lower():
        if word == "cr":  # Also "credit".
            return _SCALE_WORDS[word] if amount.unit == Unit("INR") else 0
        is_doubtful = word == "tn" or (word in ("mil", "mn") and not _PEOPLE.match(text, scale.end()))
        return 0 if is_doubtful and not money else _SCALE_WORDS.get(word, 0)
    letter = scale["letter"]
    if money:
        scales = not scale["gap"] or letter in ("K", "k", "M", "B", "MM") or after is not None
        scales |= letter == "m" and amount.unit_first and not text.startswith("/", scale.end())
    elif letter in ("K", "k", "M", "B") and _PEOPLE.match(text, scale.end()) and amount.number != 401:
        scales = True
    elif scale["gap"] or letter in ("mm", "MM", "T", "b") or amount.number >= 1000:
        scales = False
    elif letter == "m" or (letter in "Kk" and amount.number in _NOT_THOUSANDS):
        scales = _COUNTED.match(text, scale.end()) is not None and amount.number != 401
        ends_range = _RANGE_SO_FAR.search(text, max(0, amount.start - 3), amount.start) is not None
        scales |= _CROWD_BEFORE.search(text, max(0, amount.start - 20), amount.start) is not None
        scales |= letter != "m" and (ends_range or text.startswith("k+", scale.start()))
    else:
        scales = not (letter in "Kk" and _NAMED_BY_K.match(text, scale.end()))
    return _SCALE_LETTERS[letter.lower()] if scales else 0


def _unit(after: re.Match[str], amount: Amount) -> Unit | None:
    text = after.string
    if after["word"]:
        return _WORDS[" ".join(after["word"].lower().split())]
    if after["named"]:
        return Unit(after["named"]) if amount.unit_first else None
    if after["sign"]:
        return None if _belongs_to_next(after, amount) else _SIGNS[after["sign"]]
    if after["times"]:
        dimension = text[max(0, amount.start - 2) : amount.start].strip() in ("x", "×")
        return None if dimension else Unit(MULTIPLE)
    if after["pence"]:
        is_video = amount.number in _SCREEN_HEIGHTS or _NAMED_BY_K.match(text, after.end())
        return None if after["gap"] or is_video else _PENNY
    is_money = _MONEY_TALK.search(text, max(0, amount.start - 25), amount.start)
    if after["cents"]:  # "2.6% + 10c", but not "iPhone 5c".
        is_fee = text.endswith(("+", "+ ", "plus "), 0, amount.start)
        is_named = _NAME_BEFORE.search(text, max(0, amount.start - 12), amount.start)
        return _CENT if (is_fee or is_money) and not after["gap"] and not is_named and amount.number < 100 else None
    return Unit("GBP") if is_money else Unit(None, frozenset({"GBP"}))


def _belongs_to_next(after: re.Match[str], amount: Amount) -> bool:
    """Whether a sign between two numbers opens the second, as in `Size 10 $20`, rather than closes the first."""
    following = _NEXT_NUMBER.match(after.string, after.end())
    if following is None:
        return False
    if amount.unit_first:
        return after["sign"] not in _CODES or not amount.unit or not amount.unit.also
    if after.string.startswith(after["sign"], following.end()) and not _NEXT_NUMBER.match(
        after.string, following.end() + len(after["sign"])
    ):
        return False
    if not following["gap"]:
        return bool(after["gap"]) or after["sign"] == "$"
    has_cents = amount.number.as_tuple().exponent == -2
    return bool(after["gap"]) and not has_cents and re.search(r"[.,]\d\d\b", following[0]) is not None
