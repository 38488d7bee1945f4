"""A cited page: what one fetch saw, and the text derived from it."""

from dataclasses import dataclass
from enum import StrEnum


class FetchMode(StrEnum):
    """How a snapshot of a page was obtained."""

    PLAIN = "plain"
    RENDERED = "rendered"
    SUPPLIED = "supplied"


@dataclass(frozen=True, slots=True)
class Fetched:
    """One snapshot, unchanged. With `failure` set it is an access failure, whatever else it holds."""

    mode: FetchMode
    body: bytes | None = None
    content_type: str | None = None
    """The header's value. Supplied text is `text/plain; charset=utf-8`; a supplied file has none."""
    status: int | None = None
    final_url: str | None = None
    failure: str | None = None


@dataclass(frozen=True, slots=True)
class PageText:
    """The text of one snapshot: a block or table row a line, cells joined by ` | `."""

    text: str
    readable: bool
    reason: str | None = None
    """Why it is unreadable."""
    charset: str | None = None
    language: str | None = None
    title: str | None = None
    soft_404: bool = False


@dataclass(frozen=True, slots=True)
class CitedPage:
    """What the check knows of one citation. Without texts the page is unreadable or has no address."""

    url: str | None
    texts: tuple[PageText, ...] = ()
    """The readable texts only, plain before rendered."""


@dataclass(frozen=True, slots=True)
class ExitReading:
    """Where the network path leaves. `ok` is false also when that could not be learned."""

    ok: bool
    address: str | None = None
    place: str | None = None
    problem: str | None = None
