"""Waiting on one tab: for a condition, through check pages, up to a limit or a stop (§4, "Limits")."""

import time
from collections.abc import Callable
from enum import Enum
from typing import TypeVar

from playwright.sync_api import Error, Page

from engines.browser.operator import Operator
from engines.browser.selectors import PageSelectors
from engines.browser.sight import Sight, look
from engines.browser.window import Window
from study.collection import AttemptStatus

T = TypeVar("T")
INTERRUPTED = "the worker was stopped"


class Stop(Enum):
    """What can stand between a question and its answer."""

    VERIFICATION = "a verification page"
    CONSENT = "a consent dialog"
    LIMIT = "a usage limit"


class Ended(Exception):
    """The attempt is over without an answer."""

    def __init__(self, status: AttemptStatus, note: str) -> None:
        super().__init__(note)
        self.status, self.note = status, note


class Watch:
    """Looks at a tab again and again. It clicks nothing."""

    def __init__(
        self,
        window: Window,
        page: Page,
        selectors: PageSelectors,
        stop_on: Callable[[Sight], Stop | None],
        operator: Operator,
    ) -> None:
        self.page = page
        self.sight = Sight()
        self.check_page_seconds = 0.0
        self.passed_by_operator = False
        self._window, self._selectors, self._stop_on, self._operator = window, selectors, stop_on, operator
        self._answer_since = self._page_since = self._looked_at = time.monotonic()

    @property
    def answer_still(self) -> float:
        """For how many seconds the answer has been seen unchanged."""
        return self._looked_at - self._answer_since

    @property
    def page_still(self) -> float:
        """For how many seconds the whole page has been seen unchanged."""
        return self._looked_at - self._page_since

    def until(self, condition: Callable[[Sight], T | None], seconds: float, missed: str) -> T:
        """The condition's first true result. Time on check pages is not counted; after `seconds` it is `missed`."""
        began, checks_before = time.monotonic(), self.check_page_seconds
        while True:
            stop = self._stop(self.look())
            if stop is Stop.LIMIT:
                raise Ended(AttemptStatus.LIMITED, stop.value)
            if stop:
                self._outwait(stop)
                continue
            if result := condition(self.sight):
                return result
            if time.monotonic() - began - (self.check_page_seconds - checks_before) > seconds:
                raise Ended(AttemptStatus.INCOMPLETE, missed)
            if self._rest():
                raise Ended(AttemptStatus.INCOMPLETE, INTERRUPTED)

    def settle(self, seconds: float) -> None:
        """Wait, for `seconds` at most, until the page has stopped changing."""
        self._page_since = began = time.monotonic()
        self.look()
        while self.page_still < self._window.settings.settle_seconds and time.monotonic() - began < seconds:
            if self._rest():
                return
            self.look()

    def look(self) -> Sight:
        """Look now. Between two documents there is nothing to see."""
        try:
            with self._window.call():
                sight = look(self.page, self._selectors)
        except Error as error:
            if self.page.is_closed() or "navigat" not in error.message:
                raise
            sight = Sight()
        before, self.sight, self._looked_at = self.sight, sight, time.monotonic()
        if sight != before:
            self._page_since = self._looked_at
        if (sight.answer, sight.writing, sight.finished) != (before.answer, before.writing, before.finished):
            self._answer_since = self._looked_at
        return sight

    def _stop(self, sight: Sight) -> Stop | None:
        return None if sight.has_answer else self._stop_on(sight)

    def _outwait(self, stop: Stop) -> None:
        """Return when the check page has given way, or end the attempt."""
        settings = self._window.settings
        began, told = time.monotonic(), None
        last_second = settings.check_page_seconds + settings.operator_wait_seconds
        while self._still_on_check_page():
            shown = time.monotonic() - began
            if shown >= settings.check_page_seconds and told != (second := int(shown)):
                if told is None:
                    self._operator.check_page(settings.operator_wait_seconds)
                self._operator.countdown(max(last_second - shown, 0))
                told = second
            if shown >= last_second or self._rest():
                self.check_page_seconds += time.monotonic() - began
                self._operator.done()
                raise Ended(AttemptStatus.CHALLENGED, f"{stop.value} stayed")
        if stop is Stop.CONSENT and self.sight.consent:
            return  # Nothing gave way: the answer has arrived beneath the dialog.
        shown = time.monotonic() - began
        self.check_page_seconds += shown
        if shown >= settings.check_page_seconds:
            self.passed_by_operator = True
            self._operator.done()

    def _still_on_check_page(self) -> bool:
        """A check page that reloads itself is blank for a moment, and is still the same wait."""
        sight = self.look()
        between_pages = not (sight.loaded or sight.text or sight.input)
        return between_pages or self._stop(sight) in (Stop.VERIFICATION, Stop.CONSENT)

    def _rest(self) -> bool:
        """Sleep until the next look; true if the worker is to stop."""
        return self._window.stop.wait(min(0.25, self._window.settings.settle_seconds / 2))
