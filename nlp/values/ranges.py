"""Joins neighbouring amounts: into a range, whose ends share a unit and a scale, or into a rate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nlp.measures import is_physical, measure_after
from nlp.values.number_words import fraction
from nlp.values.value import MULTIPLE, PERCENT, Amount, Value

_LONGEST_JOIN = 48
_ROUGHLY = (
    r"(?:(?:about|around|roughly|approximately|nearly|almost|(?:well |just )?(?:over|under)|more than|upwards of"
    r"|as (?:much|high|many) as)\s|[~≈])"
)
_JOIN = re.compile(
    r"\+?(?P<measure>[ /]?[^\W\d][\w/]{0,11}(?: [a-z]{1,9}){0,3}?|[\"”″°]|°[CF])??"
    r"(?:(?P<dash>[^\S\n]?(?:--|[-‐‑‒–—−~〜])[^\S\n]?)[~≈]?"
    rf"|-?\s(?P<word>to|up to|through|and|or|bis|und|à|tot)\s{_ROUGHLY}?|-to-)",
    re.IGNORECASE,
)
_BETWEEN = re.compile(rf"\b(?:between|zwischen)\s(?:{_ROUGHLY}|(?:the )?ages?(?: of)?\s)?\Z", re.IGNORECASE)
_FROM = re.compile(rf"\bfrom\s(?:{_ROUGHLY}|as (?:low|little|few) as\s|just\s)?\Z", re.IGNORECASE)
_CHANGE = re.compile(
    r"\b(?:by|up|down|rose|fell|gained|lost|added|climbed|dropped|jumped|slipped|grew|[id][ne]creased"
    r"|advanced|declined|shed|slid|surged|plunged|tumbled|rallied|edged (?:up|down))\s\Z"
)
_PLURAL = re.compile(r" (?!plus\b|is\b|as\b|across\b)[a-z]+s\b| ?[KMGT]B\b")
_SCORE = re.compile(r"\d{1,3}.\d{1,3}")
_CHAINED = re.compile(r"[-‑/:]\d")


def join_ranges(text: str, amounts: Sequence[Amount]) -> Iterator[Value]:
    """The amounts as values, each pair that forms a range as one."""
    at = 0
    while at < len(amounts):
        first = last = amounts[at]
        at += 1
        is_close = at < len(amounts) and amounts[at].start - first.end <= _LONGEST_JOIN
        if is_close and (one := _as_rate(text, first, amounts[at]) or _as_sum(text, first, amounts[at])):
            first = last = one
            at += 1
        elif is_close and (ends := _as_range(text, first, amounts[at])):
            first, last = ends
            at += 1
        parts = (first.scaled(),) if first is last else (first.scaled(), last.scaled())
        if last.unit is None:
            yield Value(first.start, last.end, parts, None)
        else:
            yield Value(first.start, last.end, parts, last.unit.code, last.unit.also)


def _as_rate(text: str, first: Amount, second: Amount) -> Amount | None:
    """The share that "one in five" or "1 out of 4" names."""
    if first.number != 1 or text[first.end : second.start] not in (" in ", " out of "):
        return None
    is_plain = not (first.unit or first.power or second.unit or second.power) and second.number in range(2, 1001)
    if not is_plain or ((measure := measure_after(text, second.end)) and is_physical(measure.name)):
        return None
    return Amount(first.start, second.end, fraction(1, int(second.number)))


def _as_sum(text: str, first: Amount, second: Amount) -> Amount | None:
    """The one price that "five dollars and fifty cents" names. "$2 and 50 cents a mile" is two."""
    if not (first.unit and second.unit and second.unit.power) or first.unit_first or first.unit.power or first.power:
        return None
    if text[first.end : second.start] != " and " or (first.unit.code or "") not in second.unit.also:
        return None
    return replace(first, end=second.end, number=first.number + second.scaled())


def _as_range(text: str, first: Amount, second: Amount) -> tuple[Amount, Amount] | None:
    join = _JOIN.fullmatch(text, first.end, second.start)
    if join is None or not _can_join(join, first, second):
        return None
    ends = _share_unit(first, second)
    if ends is None:
        return None
    low, high = _share_scale(*ends)
    # "Rose 30 to 2,900" names a change and its result; "rose 5 to 7 percent" is a range.
    if join["word"] and 0 < 8 * low.scaled() <= high.scaled() and _before(_CHANGE, text, first):
        return None
    if low.scaled() < high.scaled():
        return low, high
    if join[0] in ("-", "–") and _SCORE.fullmatch(text, first.start, second.end):
        return low, high
    named_as_span = _before(_FROM, text, first) or _before(_BETWEEN, text, first)
    return (low, high) if named_as_span and not join["dash"] else None


def _before(words: re.Pattern[str], text: str, amount: Amount) -> bool:
    return words.search(text, max(0, amount.start - 30), amount.start) is not None


def _can_join(join: re.Match[str], first: Amount, second: Amount) -> bool:
    text, word = join.string, (join["word"] or "").lower()
    if join["measure"] and not _share_measure(join, first, second):
        return False
    if word == "up to" and not _before(_FROM, text, first):
        return False
    if _is_year(first) != _is_year(second) and (word or _is_year(first)) and (second.unit or second.power):
        return False
    if join["dash"]:
        if text[first.end - 1].isdigit() and text[second.start].isalpha() and not second.unit:  # 7-Eleven
            return False
        in_chain = _CHAINED.match(text, second.end) or _CHAINED.match(text[max(0, first.start - 2) : first.start][::-1])
        price_then_count = first.unit and not second.unit and " " in join["dash"] and _PLURAL.match(text, second.end)
        return not (in_chain and not first.unit and not second.unit) and not price_then_count
    if word in ("and", "und"):
        return _before(_BETWEEN, text, first)
    if word == "or":
        return first.unit is None and not join["measure"] and second.number - first.number == 1
    is_rate = first.unit and first.unit.code in (PERCENT, MULTIPLE)
    if first.unit and not second.unit and (is_rate or _PLURAL.match(text, second.end)):  # "Gained 3% to 2,900".
        return False
    # "Rose $4 to $90" names a change and its result.
    return not (first.unit and second.unit and second.unit_first and _before(_CHANGE, text, first))


def _share_measure(join: re.Match[str], first: Amount, second: Amount) -> bool:
    """Whether both ends measure the same: "5 kg to 10 kilograms" is a range, "2 weeks to 3 months" two figures."""
    text = join.string
    if text[second.end : second.end + _LONGEST_JOIN].lstrip("+").startswith(join["measure"]):
        return True
    ours, theirs = measure_after(text, first.end), measure_after(text, second.end)
    is_span = _before(_FROM, text, first) or _before(_BETWEEN, text, first)
    if ours is None or first.unit or second.unit:
        return False
    if theirs:
        return ours.name == theirs.name and (is_span or ours.end == join.end("measure"))
    return is_span and not _is_year(second) and not _PLURAL.match(text, second.end)


def _is_year(amount: Amount) -> bool:
    return amount.end - amount.start == 4 and amount.unit is None and 1900 <= amount.number <= 2099


def _share_unit(first: Amount, second: Amount) -> tuple[Amount, Amount] | None:
    if first.unit and second.unit:
        if first.unit.code in second.unit.also and not first.unit.also:
            return first, replace(second, unit=first.unit._replace(power=second.unit.power))
        agree = first.unit.code == second.unit.code or second.unit.code in first.unit.also
        return (first, second) if agree else None
    if second.unit:
        # In "Plan 2 - $20" the 2 is no price: a sign that comes first would have stood before it.
        return None if second.unit_first else (replace(first, unit=second.unit), second)
    return first, replace(second, unit=first.unit)


def _share_scale(first: Amount, second: Amount) -> tuple[Amount, Amount]:
    if second.power and not first.power and first.number < second.number:
        return replace(first, power=second.power), second
    if first.power and not second.power and first.number < second.number < first.number * 100:
        return first, replace(second, power=first.power)
    return first, second
