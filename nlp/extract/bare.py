"""Decides from its neighbours whether a number without a unit counts or measures something."""

import re
from string import ascii_lowercase

from nlp.measures import measure_after, name_measure
from nlp.values import Value
from nlp.words import FUNCTION_WORDS


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_LABELS = _words(
    """step steps stage stages phase version v chapter section sections article clause paragraph figure fig table no
    number level levels tier grade type class category model room suite floor route rule season episode gen generation
    series part option round volume vol issue p pp item zone group form schedule title appendix question top division
    week day year page game"""
)
_LABELS_OR_MEASURES = _words("week day year page game model item question option rule part type group form number no")
_OPENERS = _words(
    """get add use take save earn buy pay allow expect need choose try wait spend give make keep bake cook mix cut set
    run walk drink eat aim plan budget include leave hold apply repeat store boil place stir whisk pour combine
    includes offers supports provides features has holds weighs lasts takes costs covers allows requires needs contains
    gives delivers serves seats fits sleeps measures uses adds earns gets scores ranks rated scored aged age ages size
    sizes max maximum min minimum total average typically generally currently today free first last next limit limited
    rating score index population capacity weight height width length unlimited exactly approx only"""
)
_VERBS = _words(
    """is was has does costs offers provides includes features supports comes starts runs uses delivers gives makes
    takes brings boasts remains stands sells retails goes gets adds lets allows requires works looks feels sounds seems
    lasts weighs keeps packs combines excels improves lacks needs means fits sits ranks beats wins shines represents
    shows says focuses tracks handles performs continues ships charges rises falls plus series news versus"""
)
_COUNTS_PRECEDE = _words(
    "only just least than has have had with includes include get gets offers to for contains allows"
)
_POINTS_BACK = _words("the this that no any each every which another some either little new good best right loved")
_VAGUE = _words(
    """example way thing reason option approach advantage benefit downside drawback of point side hand time place day
    more such last final major key common important notable popular potential possible big main other go"""
)
_IDIOMS = _words("way factor time click stop size off sided tap touch handed dimensional trust party liner sum shot")
_APPROXIMATE = re.compile(r"(?:\b(?:about|approximately|roughly|nearly|over|under|than|up to|least|only) |[~≈<>])\Z")
_DATING = re.compile(
    r"(?:\b(?:in|since|until|by|from|between|circa|c\.|year|before|after|of|early|late|and) |\()\Z", re.I
)
_BEFORE = re.compile(r"(?P<lead>\S?)\s*?(?<![\w&'’+])(?P<word>[\w&'’+]{1,24})[™®]?(?P<gap>\.? |[-‐‑_])\Z")
_AFTER = re.compile(r"\+?(?P<gap>[ \xa0‑-]?)(?P<word>[^\W\d_]+)(?: (?P<second>[a-z]+))?")
_SCALE_OF_RATING = re.compile(r"\d(?: stars?)?(?: ?/ ?| out of )\Z")
_HYPHENED_AMOUNT = _words("sub under over mid minus to plus")


def is_figure(text: str, value: Value) -> bool:
    """False for a year, a number in a name or label, and a "one" that stands for a noun."""
    written = text[value.start : value.end]
    before = _BEFORE.search(text, max(0, value.start - 30), value.start)
    after = _AFTER.match(text, value.end)
    measured = measure_after(text, value.end) is not None
    if before and before["gap"] in "-‐‑_" and before["word"].lower() not in _HYPHENED_AMOUNT:
        return measured and not before["word"].isupper() and before["word"][-1].isalpha() and before["word"] != "in"
    if after and not after["gap"] and not measured and after[0][0] != "+" and after["word"] not in ("x", "X"):
        return not after["word"].isascii() or (
            after["word"].islower() and after["word"] not in ("ers", *ascii_lowercase)
        )
    if written[0].isalpha() and not _counts_in_words(written, before, after, measured):
        return False
    if _is_year(text, value, written, after, measured):
        return False
    if written in ("5", "10", "100", "five", "ten") and _SCALE_OF_RATING.search(
        text, max(0, value.start - 16), value.start
    ):
        return False
    if written == "3M":
        return _is_plural(after) or bool(before and before["word"] in FUNCTION_WORDS and not after)
    return not (before and _is_named(before, written, after, measured))


def _is_plural(after: re.Match[str] | None) -> bool:
    """Whether a plural noun follows, perhaps after one adjective."""
    if after is None or after["word"] in FUNCTION_WORDS or after["word"] in _VERBS or not after["word"].islower():
        return False
    return any(
        word.endswith("s") and not word.endswith(("ss", "us")) and word not in _VERBS and word not in FUNCTION_WORDS
        for word in (after["word"], after["second"] or "")
    )


def _counts_in_words(written: str, before: re.Match[str] | None, after: re.Match[str] | None, measured: bool) -> bool:
    previous, following = (before["word"].lower() if before else ""), (after["word"].lower() if after else "")
    if after and after["gap"] in "-‑" and (following in _IDIOMS or following in FUNCTION_WORDS):
        return False
    if not written.islower() and before and before["gap"] == " " and not measured:
        return False
    no_noun = not following or following in FUNCTION_WORDS or following in _VERBS
    if written.lower() not in ("one", "zero"):
        return not (no_noun and previous in ("the", "these", "those", "or", "in") and " " not in written)
    if no_noun or previous in _POINTS_BACK or (following in ("day", "point") and previous in ("", "at")):
        return False
    return measured or (following not in _VAGUE and after is not None and after["word"].islower())


def _is_year(text: str, value: Value, written: str, after: re.Match[str] | None, measured: bool) -> bool:
    if not (written[:4].isdecimal() and written[-4:].isdecimal() and all(1000 <= n <= 2100 for n in value.parts)):
        return False
    if "." in written or written[0] == "0":
        return False
    reach = max(0, value.start - 16)
    dating = _DATING.search(text, reach, value.start) is not None
    if _APPROXIMATE.search(text, reach, value.start):
        return False
    is_round = all(number % 100 == 0 for number in value.parts)
    if value.parts[0] >= 1900 and not is_round:
        return not (measured and after is not None and name_measure(after["word"]) in _TECHNICAL) and not (
            measured and after is None
        )
    if measured or _is_plural(after):
        return False
    return dating or not is_round or value.parts[0] >= 1900


_TECHNICAL = _words(
    "mah mb gb mhz rpm pixel nit lumen mm meter km foot mile square cc gram kg pound ml watt kwh calorie"
)


def _is_named(before: re.Match[str], written: str, after: re.Match[str] | None, measured: bool) -> bool:
    """Whether the word before makes the number a label ("step 2") or part of a name ("iPhone 15")."""
    word = before["word"]
    lower = word.lower()
    is_plain = written.replace(".", "", 1).isdecimal()
    if before["gap"] == ". " and lower not in ("no", "fig", "vol", "p", "pp", "v"):
        return False
    if lower in _LABELS and len(written) <= 7 and "," not in written:
        counted = measured or (_is_plural(after) and lower in _LABELS_OR_MEASURES)
        if lower == "top" or not counted:
            return not (measured and after is not None and after["gap"] != " ")
    if measured or not is_plain or word.islower() or lower in FUNCTION_WORDS or lower in _OPENERS:
        return False
    if word[0].isdigit():
        # "Ryzen 7 5800": a second number in a name.
        return word.isdecimal() and before["lead"].isalpha() and not _is_plural(after) and len(word) == 1
    opens_sentence = before["lead"] in ("", ".", ":", "|", "!", "?", "(", "•", "-", "–", "—") and word.istitle()
    return not (opens_sentence and (_is_plural(after) or lower.endswith(("ly", "ing", "ed"))))
