"""The words that say what a bare number measures. They are no units to the check, only to the readings."""

import re
from itertools import takewhile
from typing import NamedTuple

from nlp.words import stem

# One measure between commas, under its first spelling. A plural -s is understood.
_PHYSICAL = """
    second sec s, millisecond ms, minute min, hour hr h, day, week wk, month mo, year yr y, decade, century centuries,
    byte, bit, kb kib kilobyte, mb mib megabyte, gb gib gigabyte gig, tb tib terabyte, pb petabyte, kbps kbit,
    mbps mbit, gbps gbit, hz hertz, khz, mhz, ghz, fps, rpm, dpi, ppi, pixel px, mp megapixel, nit, lumen lm,
    nm nanometer, micron µm μm, mm millimeter millimetre, cm centimeter centimetre, meter metre m,
    km kilometer kilometre kph kmh, inch inches " ” ″ '', foot feet ft ′ ' ’, yard yd, mile mi mph mpg mpge, knot,
    square sq sqft sqm m2 m² km2 km² ft², cubic cu cc, acre, hectare ha, microgram mcg µg μg, mg milligram, gram g,
    kg kilogram kilo, ton tonne metric, ounce oz fl, pound lb, iu, ml milliliter millilitre, liter litre l,
    gallon gal, quart qt, pint, cup, tablespoon tbsp, teaspoon tsp, watt w, kw kilowatt, mw megawatt, gw gigawatt,
    wh, kwh, mwh, gwh, twh, mah, ah, aw, volt v, kv, mv, amp ampere a, ma, ohm ω, hp horsepower bhp ps, btu, cfm, psi,
    bar, pa, kpa, mpa, atm atmosphere, mmhg, db dba decibel, ppm, ppb, calorie kcal cal, joule kj mj,
    mol mmol, kda, kva, gsm,
    degree deg ° º, celsius c ℃, fahrenheit f ℉, kelvin k
"""
_COUNTED = """
    user seat member license licence, people person, employee staff worker, customer client, subscriber, contact,
    player, guest, night, beat bpm, barrel, point pt pp percentage, basis bps bp, star, piece pc pcs, pack, ply, layer,
    core, thread, port, speed, cylinder, door, device, line, site website, domain, project, page, word, character,
    token, credit, request call, email, message, review, unit, item, vote, goal, game, dose, serving, session, visit,
    bedroom bed, bathroom bath, country countries, language
"""
_MEASURES = {word: group.split()[0] for group in f"{_PHYSICAL},{_COUNTED}".split(",") for word in group.split()}
_MEASURES = {f"{word}s": name for word, name in _MEASURES.items() if len(word) > 1} | _MEASURES
_PHYSICAL_NAMES = frozenset(group.split()[0] for group in _PHYSICAL.split(","))
_ALIKE = (
    {"user", "people", "employee", "customer", "subscriber", "contact", "player", "guest"},
    {"degree", "celsius"},
    {"degree", "fahrenheit"},
    {"day", "night"},
    {"request", "message", "email", "credit"},
    {"piece", "pack", "unit", "item"},
)
_SCALE_OF_DEGREES = re.compile(r" ?(?:(?P<celsius>C|[Cc]elsius)|(?P<fahrenheit>F|[Ff]ahrenheit))\b")
_NEXT_WORDS = re.compile(r"\+?[ ‑-]?([^\W\d_]+)(?: ([^\W\d_]+))?(?: ([^\W\d_]+))?")
_ONLY_TOUCHING = frozenset({"s", "y", "a", "k", '"', "”", "''", "'", "’", "pc"})
_CASED = {"g": "g", "s": "s", "h": "h", "m": "m", "y": "y", "a": "A", "v": "V", "c": "C", "f": "F"}
_WORD = re.compile(r"""\+?(?P<gap>[^\S\n]|[-‑])?(?P<word>''|["”″′°º℃℉]|['’](?!\w)|[^\W\d_]+(?:[2²](?!\d))?)""")


class Measure(NamedTuple):
    """A measure word after a number: its one name, and where it ends in the text."""

    name: str
    end: int


def name_measure(word: str) -> str | None:
    """The one name of a measure, whatever its spelling: `hrs` and `Hours` are `hour`."""
    return _MEASURES.get(word.lower())


def measure_after(text: str, end: int) -> Measure | None:
    """The measure that directly follows the number ending at `end`."""
    after = _WORD.match(text, end)
    if after is None or not (name := name_measure(word := after["word"])):
        return None
    lower = word.lower()
    if text.startswith("-friendly", after.end()) or (after["gap"] == "-" and word in ("A", "C", "F", "K")):
        return None
    # Single letters are mostly something else: 5G, Pixel 9a, the 1990s, "$5 a month".
    if (after["gap"] and lower in _ONLY_TOUCHING and word not in ("A", "K", "s")) or _CASED.get(lower, word) != word:
        return None
    if lower == "k" and not text[max(0, end - 4) : end].isdigit() and not after["gap"]:
        return None
    if name == "degree" and (scale := _SCALE_OF_DEGREES.match(text, after.end())):
        return Measure(str(scale.lastgroup), scale.end())
    return Measure(name, after.end())


def counted_after(text: str, end: int) -> tuple[str, ...]:
    """What the number ending at `end` counts: its measure, or else the next words up to a function word."""
    if measure := measure_after(text, end):
        return (measure.name,)
    after = _NEXT_WORDS.match(text, end)
    words = takewhile(stem, filter(None, after.groups())) if after else ()
    return tuple(name_measure(word) or stem(word) for word in words)


def is_physical(name: str) -> bool:
    """Whether a measure is one of time, size, weight or the like, rather than a thing that is counted."""
    return name in _PHYSICAL_NAMES


def measures_agree(ours: str, theirs: str) -> bool | None:
    """Whether two words from `counted_after` name the same quantity. None if nothing is known of them."""
    if ours == theirs or any({ours, theirs} <= alike for alike in _ALIKE):
        return True
    return False if is_physical(theirs) or (ours in _MEASURES and theirs in _MEASURES) else None
