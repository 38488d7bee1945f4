"""English words by how much they say about a subject, and their stems."""

import re
from functools import lru_cache
from itertools import chain


def word_set(listed: str) -> frozenset[str]:
    """The words of a list that is written as running text."""
    return frozenset(listed.split())


FUNCTION_WORDS = word_set("""
    a about above across after again against all almost along already also although always am among an and another any
    approx approximately are around as at be because been before being below between both but by can could did do does
    down during each either else even ever every few for from further had has have having he her here hers him his how
    however i if in including into is it its itself just least less many may me might more most much must my near
    nearly neither no nor not now of off often on once one only onto or other others our out over own per plus rather
    roughly same shall she should since so some still such than that the their them then there therefore these they
    this those though through throughout thus to too toward towards under until up upon us usually versus very via vs
    was we were what when where whereas whether which while who whom whose why will with within without would yet you
    your
""")
_COMMON = """
    according add additional additionally amount available average base best better big billion call case change charge
    come common compare consider cost current currently day depend different early end estimate example expect fee find
    first follow free full general generally get give go good great help high hour important include increase keep
    know large last late lead level like likely long look low made main make mean million minute month need new next
    note number offer option overall part pay people percent place plan point possible price product provide range
    rate reach report require result run said say second see set show small specific start state take term thing
    three time today top total two type typical typically use value various vary want way week well work world year
    dollar thousand four five
"""
_SAME = """
    price cost costs costing fee fees charge charges priced, month mo monthly, year yr annual annually yearly,
    user seat seats, hour hr hrs, minute min mins, employee employs employ employed staff, plan tier subscription,
    shipping delivery postage, warranty guarantee, salary wage wages, interest apr apy
"""
_SYNONYMS = {word: group.split()[0] for group in _SAME.split(",") for word in group.split()}
_WORD = re.compile(r"[^\W\d_][^\W_]+")
_ENDINGS = re.compile(r"(?<=...)(?:ations?|ings?|ie[sd]|(?<!s)s|e[sd]|ly|[ey])\Z")
_DOUBLED = tuple(2 * consonant for consonant in "bcdfghjklmnpqrstvwxyz")
_STEM_LETTERS = 7


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """What "pricing", "Prices" and "priced" share. Empty for a function word."""
    word = word.lower()
    word = _SYNONYMS.get(word, word)
    if word in FUNCTION_WORDS:
        return ""
    word = _ENDINGS.sub("", word)
    return (word[:-1] if word.endswith(_DOUBLED) else word)[:_STEM_LETTERS]


def stems(text: str) -> list[str]:
    """The stems of a text's words in order, less its function words."""
    return list(chain.from_iterable(map(_token_stems, text.split())))


@lru_cache(maxsize=65_536)
def _token_stems(token: str) -> tuple[str, ...]:
    return tuple(filter(None, map(stem, _WORD.findall(token))))


@lru_cache(maxsize=1)
def common_stems() -> frozenset[str]:
    """Stems that stand near numbers on any subject."""
    return frozenset(stems(_COMMON))
