"""What a driver or an API client hands back after asking one question."""

from dataclasses import dataclass
from enum import StrEnum


class Route(StrEnum):
    """How an answer was obtained. `manual` is the public interface too, with a person at the keyboard."""

    BROWSER = "browser"
    MANUAL = "manual"
    API = "api"
    IMPORT = "import"


class AttemptStatus(StrEnum):
    """How one opening of a question ended (§4)."""

    OPEN = "open"
    ANSWERED = "answered"
    NO_OVERVIEW = "no_overview"
    INCOMPLETE = "incomplete"
    LOST = "lost"
    CHALLENGED = "challenged"
    LIMITED = "limited"


COMPLETE = (AttemptStatus.ANSWERED, AttemptStatus.NO_OVERVIEW)
STOPPED = (AttemptStatus.CHALLENGED, AttemptStatus.LIMITED)


class LinkStatus(StrEnum):
    """How opening an engine's link token ended. Only a challenged one is opened again."""

    RESOLVED = "resolved"
    FAILED = "failed"
    CHALLENGED = "challenged"


@dataclass(frozen=True, slots=True)
class Capture:
    """Everything saved of one attempt."""

    status: AttemptStatus
    body: bytes | None = None
    """What the parser reads: the page's HTML, an API's reply, or an imported line."""
    visible_text: str | None = None
    screenshot: bytes | None = None
    address: str | None = None
    model: str | None = None
    language: str | None = None
    check_page_seconds: float = 0.0
    passed_by_operator: bool = False
    note: str | None = None
