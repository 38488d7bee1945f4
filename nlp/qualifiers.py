"""The words around a value that change what it means: "from", "up to", the billing period, "per seat"."""

import re
from typing import NamedTuple

from nlp.measures import name_measure

_PERIODS = {"hour": "hourly", "day": "daily", "night": "nightly", "week": "weekly", "month": "monthly pcm"}
_PERIODS |= {"quarter": "quarterly", "year": "yearly annually annual annum p.a", "once": "one-time one-off lifetime"}
_PERIOD_OF = {word: period for period, words in _PERIODS.items() for word in (period, *words.split())}
_FROM = re.compile(
    r"\b(?:from|start(?:s|ing)?(?: at)?|begin(?:s|ning)? at|as (?:low|little) as|at least|minimum(?: of)?|ab)"
    r":?\s(?:(?:about|around|just|only)\s)?~?\Z",
    re.IGNORECASE,
)
_UP_TO = re.compile(r"\b(?:up to|as (?:high|much|many) as|at most|max(?:imum)?\.?(?: of)?|capped at):?\s~?\Z", re.I)
_AND_UP = re.compile(r"\+(?! ?[$€£]?\d)| (?:and|or) (?:up|more|above|higher)\b")
_PER = re.compile(
    r"\+?[\s*,(]{0,3}(?:\|\s)?(?:(?:/\s?|(?:per|an?|each|every|for each|for a|for the (?:first|full|whole))[\s-])"
    r"(?:(?:active|paid|additional) )?(?P<noun>[a-z]+)"
    r"|(?P<adverb>[a-z]+ly|one-time|one-off|once|annual|lifetime|pcm|p\.a))\b\.?",
    re.IGNORECASE,
)
_PERIOD_BEFORE = re.compile(
    r"(?<!billed )(?<!paid )\b(hourly|daily|weekly|monthly|quarterly|yearly|annual|one-time|one-off|lifetime)\b"
    r"(?! billing)[^\d\n.;,|]{0,28}\Z",
    re.IGNORECASE,
)
_EACH_BEFORE = re.compile(r"\b(?:each|every|an?) (?:extra |additional )?([a-z]+) (?:costs|is) \Z", re.IGNORECASE)
_PERIOD_IN_HEADER = re.compile(r"(?<!billed )\b(monthly|yearly|annual|month|year|mo|yr)\b(?! billing)", re.IGNORECASE)
_BILLED = re.compile(r"[^\d.;]{0,24}?\b(?:billed|paid|pay|charged) (annually|yearly|monthly|quarterly)", re.IGNORECASE)


class Qualifiers(NamedTuple):
    """What the words beside a value say. None means that they are silent."""

    bound: str | None
    """`from` or `up_to`."""
    period: str | None
    """`hour`, `day`, `night`, `week`, `month`, `quarter`, `year` or `once`."""
    per: str | None
    """What else it is counted by. Seats, members and licences are all `user`."""
    billed: str | None
    """The period of "billed annually", which is not the period that the price is quoted for."""

    def agree_with(self, page: "Qualifiers") -> bool:
        """False if the page says otherwise, or limits a value with "up to" or "from" that the answer states flatly."""
        differ = any(ours and theirs and ours != theirs for ours, theirs in zip(self, page, strict=True))
        return not differ and not (self.period and not page.period) and not (page.bound and not self.bound)


def read_qualifiers(text: str, start: int, end: int, header: str = "") -> Qualifiers:
    """The qualifiers of the value at `text[start:end]`. The `header` of its table cell can name the period."""
    reach = max(0, start - 40)
    bound = "up_to" if _UP_TO.search(text, reach, start) else None
    if _FROM.search(text, reach, start) or _AND_UP.match(text, end):
        bound = "from"
    period = per = None
    for _ in range(3):
        if not (rate := _PER.match(text, end)):
            break
        word, end = (rate["noun"] or rate["adverb"]).lower(), rate.end()
        name = name_measure(word) or word
        if name in _PERIOD_OF:
            period = period or _PERIOD_OF[name]
        elif rate["noun"] and ("/" in rate[0] or "per" in rate[0].lower() or name_measure(word)):
            per = per or name
    if per is None and (named := _EACH_BEFORE.search(text, reach, start)) and (counted := name_measure(named[1])):
        period, per = (period or _PERIOD_OF[counted], None) if counted in _PERIOD_OF else (period, counted)
    if period is None and (named := _PERIOD_BEFORE.search(text, reach, start)):
        period = _PERIOD_OF[named[1].lower()]
    if period is None and (named := _PERIOD_IN_HEADER.search(header)):
        period = _PERIOD_OF.get(named[1].lower()) or name_measure(named[1])
    billed = _BILLED.match(text, end)
    return Qualifiers(bound, period, per, _PERIOD_OF[billed[1].lower()] if billed else None)
