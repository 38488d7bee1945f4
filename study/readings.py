"""A blind second reading: what the reader is shown, and what the reader decides."""

from dataclasses import dataclass
from enum import StrEnum

from study.pages import CitedPage


class ReaderKind(StrEnum):
    """A model's readings are reported as model readings."""

    PERSON = "person"
    MODEL = "model"


@dataclass(frozen=True, slots=True)
class Reader:
    """Who read a sample. A model's name includes its version."""

    name: str
    kind: ReaderKind


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of a cited page, copied from it and short enough to serve as a quote."""

    citation: int
    text: str
    under: str = ""
    """What stands above it: title, heading, table header or the words just before."""


@dataclass(frozen=True, slots=True)
class Choice:
    """One reading that an item allows."""

    name: str
    meaning: str
    needs_quote: bool = True
    also: tuple[str, ...] = ()
    """Other spellings that a sheet may use."""


@dataclass(frozen=True, slots=True)
class Item:
    """One statement to read against saved pages. It holds no engine and no earlier verdict."""

    name: str
    question: str
    statement: str
    choices: tuple[Choice, ...]
    pages: tuple[CitedPage, ...]
    passages: tuple[Passage, ...]
    focus: str = ""
    """The part of the statement to judge; empty for all of it."""
    context: str = ""
    """What stands above the statement in its answer."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A reader's decision on one item, with its confirmed quote."""

    item: str
    choice: str
    citation: int | None = None
    quote: str | None = None
    note: str | None = None
