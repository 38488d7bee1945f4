"""Any value, written in any supported way, reads back, and matches itself and no other."""

from decimal import Decimal
from itertools import pairwise

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nlp.index import PageIndex
from nlp.values import read_values
from study.pages import PageText

SPELLINGS = {
    "USD": ["US${}", "USD {}", "{} USD", "{} US dollars"],
    "CAD": ["CA${}", "C${}", "${} CAD", "{} Canadian dollars"],
    "EUR": ["€{}", "€ {}", "{}\u00a0€", "{}€", "EUR {}", "{} euros"],
    "GBP": ["£{}", "{} GBP"],
    "percent": ["{}%", "{} %", "{} percent", "{} per cent"],
    "multiple": ["{}x", "{}×", "{} times"],
    None: ["{} seats"],
}
SCALES = {"K": 3, " thousand": 3, "M": 6, "m": 6, " million": 6, "B": 9, "bn": 9, " billion": 9}
ENGLISH, GERMAN = "It is listed at {} for the team.", "Das ist mit {} für ein Team."
WORDS = "_ one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
SMALL = [*WORDS.split(), "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]

numbers = st.builds(lambda digits, places: Decimal(digits).scaleb(-places), st.integers(1, 10**10), st.integers(0, 4))
units = st.sampled_from(list(SPELLINGS))


@st.composite
def sentences(draw, parts, unit):
    """A sentence that holds the number or range, in one of the ways to write it."""
    grouping, point, frame = draw(
        st.sampled_from([("", ".", ENGLISH), (",", ".", ENGLISH), (".", ",", GERMAN), ("\u202f", ",", GERMAN)])
    )
    scale = draw(st.sampled_from(["", *SCALES])) if unit not in ("percent", "multiple", None) else ""
    shown = [part.scaleb(-SCALES.get(scale, 0)) for part in parts]
    # These two are read as thousands whatever the language: "1,000" and "€1.500".
    assume(not any(f"{part:f}".endswith("00") and part.as_tuple().exponent == -3 for part in shown))
    digits = [f"{part:,f}".translate({ord(","): grouping, ord("."): point}) for part in shown]
    assume(len(parts) == 1 or len(digits[0]) != 4 or not 1900 <= shown[0] <= 2099)  # "in 2019 to 3 million"
    joined = draw(st.sampled_from(["-", "–", " – ", " to "])).join(digits) + scale
    return frame.format(draw(st.sampled_from(SPELLINGS[unit])).format(joined))


def in_words(number):
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            return f"{in_words(number // size)} {name} {in_words(number % size)}".strip()
    if number >= 20:
        return f"{TENS[number // 10]}-{in_words(number % 10)}".strip("-")
    return SMALL[number] if number else ""


@settings(max_examples=400)
@given(st.data(), st.lists(numbers, min_size=1, max_size=2, unique=True).map(sorted), units)
def test_a_value_reads_back(data, parts, unit):
    (value,) = read_values(data.draw(sentences(parts, unit)))
    assert (list(value.parts), value.unit) == (parts, unit)


@settings(max_examples=300)
@given(st.data(), numbers, units, units)
def test_a_value_matches_itself_and_no_other(data, number, unit, other_unit):
    index = PageIndex(PageText(data.draw(sentences([number], unit)), readable=True))
    assert index.places([number], unit, 300)
    assert bool(index.places([number], other_unit, 300)) == (other_unit in (None, unit))
    for other in {number * 10, number / 10, number * 1000, number / 1000, number + 1, number // 1, -number} - {number}:
        assert not index.places([other], None, 300)


@given(st.integers(1, 10**12 - 1))
def test_a_number_in_words_reads_back(number):
    (value,) = read_values(f"We count {in_words(number)} seats.")
    assert value.parts == (number,)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"$€¥%¢kM.,-–/½ \n05٣²İ", "299", "one", " to ", "a ", "million", "minus "])).map("".join)
)
def test_values_of_any_text_lie_inside_it_and_never_overlap(text):
    values = read_values(text)
    assert all(0 <= value.start < value.end <= len(text) for value in values)
    assert all(first.end <= second.start for first, second in pairwise(values))
