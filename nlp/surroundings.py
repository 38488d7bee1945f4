"""What stands around a value: its sentence, its neighbourhood, its table's headers, and the plan it belongs to."""

import re
from typing import NamedTuple

from nlp.sentences import sentence_span

CELL = " | "
_CLOSE = 160
_BEFORE, _AFTER = 450, 300
_SHORT_LINE = 60
_ROWS_ABOVE = 80
_LONGEST_ROW = 2000
_PLAN = re.compile(
    r"\b(?:Free|Lite|Basic|Starter|Essentials?|Standard|Personal|Individual|Family|Student|Plus|Pro|Professional"
    r"|Premium|Advanced|Growth|Teams?|Business|Enterprise|Ultimate|Ultra|Max|Elite|Bronze|Silver|Gold|Platinum)\b"
    r"(?! (?:trial|shipping|delivery))"
)
_PLAN_AFTER = re.compile(r"[^\d\n.,;|]{0,30}? (?:for|on|with) (?:the |its |a )?(?=[A-Z])")
_YEAR = re.compile(r"(?<![\w$€£.])(?:19|20)\d\d(?!\w|[.,]\d)")
_OTHER_PRICE = re.compile(r"[$€£] ?\d|\d ?[€%]")


class Surroundings(NamedTuple):
    """The texts that tell what a value on a page is about, from the closest outwards."""

    close: str
    """Its sentence; in a table its cell, the row's first cell and its column's header."""
    near: str
    header: str
    """Its column's header and its row's first cell, if it stands in a table."""


def surroundings(text: str, start: int, end: int) -> Surroundings:
    """The surroundings of `text[start:end]`."""
    left, right = sentence_span(text, start, end)
    left, right = max(left, start - _CLOSE), min(right, end + _CLOSE)
    near = text[max(0, start - _BEFORE) : end + _AFTER]
    line_start = _line_start(text, start)
    row = text[line_start : start + _LONGEST_ROW].partition("\n")[0]
    if CELL in row:
        column = column_of(_first_row(text, line_start), row, start - line_start)
        header = f"{column} {row.partition(CELL)[0][:_CLOSE]}"
        cell_start = max(left, text.rfind(CELL, line_start, start))
        return Surroundings(f"{header} {text[cell_start:right]}", near, header)
    # A price card sets the plan's name, the price and its period on short lines of their own.
    for _ in range(3):
        if right - left < _SHORT_LINE and left == line_start > 0:
            left = line_start = _line_start(text, line_start - 1)
            right = max(right, end + 25)
    return Surroundings(text[max(left, start - _CLOSE) : right], near, "")


def column_of(header_row: str, row: str, at: int) -> str:
    """The header of the cell that holds `row[at]`. Counted from the right, as an empty corner cell is not kept."""
    headers, later = header_row.split(CELL), row.count(CELL, at, at + _LONGEST_ROW)
    return headers[-1 - later][-_CLOSE:] if later < len(headers) > 1 else ""


def plans_at(text: str, start: int, end: int, header: str = "") -> frozenset[str]:
    """The usual plan names that the value at `text[start:end]` belongs to: those since the price before it."""
    if (after := _PLAN_AFTER.match(text, end)) and (plan := _PLAN.match(text, after.end())):
        return frozenset({plan[0]})
    if named := _PLAN.findall(header):
        return frozenset(named)
    clauses = _OTHER_PRICE.split(text[max(0, start - _CLOSE) : start])
    lines = (line for clause in reversed(clauses) for line in reversed(clause.split("\n")))
    return next((frozenset(named) for line in lines if (named := _PLAN.findall(line))), frozenset())


def years_in(text: str) -> frozenset[str]:
    """The years that a text names."""
    return frozenset(_YEAR.findall(text))


def _line_start(text: str, at: int) -> int:
    floor = max(0, at - _LONGEST_ROW)
    return text.rfind("\n", floor, at) + 1 or floor


def _first_row(text: str, row_start: int) -> str:
    first = ""
    for _ in range(_ROWS_ABOVE):
        above = _line_start(text, max(0, row_start - 1))
        if CELL not in (row := text[above:row_start].rstrip("\n")):
            break
        first, row_start = row, above
    return first
