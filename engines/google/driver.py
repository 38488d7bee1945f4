"""Asks Google Search, logged out, and waits for its AI Overview or for a settled page without one."""

import re
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from engines.browser.driver import PATIENCE, BrowserDriver
from engines.browser.sight import Sight
from engines.browser.watch import Ended, Stop, Watch
from engines.google.links import LinkResolution, follow_link
from study.collection import AttemptStatus

_HEADING = re.compile(r"AI overview", re.IGNORECASE)
_DECLINED = re.compile(r"An AI Overview is not available for this search", re.IGNORECASE)
_GAVE_UP = re.compile(r"Can.t generate an AI overview right now", re.IGNORECASE)


class Driver(BrowserDriver):
    """Opens the home page once, before its first question (§4), so one driver serves one turn."""

    name = "google"
    live_address = "https://www.google.com/"
    _been_home = False
    _going_home = False

    def start(self, watch: Watch) -> None:
        """Open the home page."""
        self._going_home = True
        try:
            self.go(watch, self._address("/"))
            watch.until(lambda sight: sight.loaded or sight.input, self.settings.answer_seconds, "no home page")
        finally:
            self._going_home = False
        self.refuse_login(watch.sight)
        self._been_home = True

    def send(self, watch: Watch, question: str) -> None:
        """Put the question in the address, where no suggestion of the search box can change it."""
        if not self._been_home:
            self.start(watch)
        self.go(watch, self._address("/search", q=question))

    def stop_on(self, sight: Sight) -> Stop | None:
        """Consent on the home page is no stop: the overview may yet arrive beneath it on the results page."""
        stop = super().stop_on(sight)
        return None if stop is Stop.CONSENT and self._going_home else stop

    def outcome(self, watch: Watch) -> AttemptStatus | None:
        """Tell a finished overview, an overview in markup that we do not know, and no overview apart."""
        sight, settle = watch.sight, self.settings.settle_seconds
        if sight.finished:
            return AttemptStatus.ANSWERED if watch.answer_still >= settle else None
        if sight.writing or not sight.loaded:
            return None
        waited_long = watch.page_still >= PATIENCE * settle
        if not sight.answer and _GAVE_UP.search(sight.frame):
            return self._incomplete(waited_long, "Google could not generate the overview")
        declined = not sight.answer and _DECLINED.search(sight.frame)
        if not declined and (sight.answer or sight.frame or any(map(_HEADING.fullmatch, sight.headings))):
            # The markup of 2025 has no sign for "finished". In markup that is new, this becomes "parse failed".
            return AttemptStatus.ANSWERED if waited_long else None
        if not sight.results:
            return self._incomplete(waited_long, "the page is not a results page")
        return AttemptStatus.NO_OVERVIEW if watch.page_still >= 2 * settle else None

    def asked(self, sight: Sight, question: str) -> bool:
        """Whether the address is that of a search for the question."""
        queries = parse_qs(urlsplit(sight.address).query).get("q", [])
        return [query.split() for query in queries] == [question.split()]

    def resolve(self, token: str) -> LinkResolution:
        """Open one of the overview's links, as a reader's click would, up to the first address outside Google."""
        with self.window.tab() as page:
            return follow_link(self.window, self.watch(page), self.address, token)

    def _address(self, path: str, **query: str) -> str:
        query |= {"hl": self.settings.language, "gl": self.settings.country.lower()}
        return urljoin(self.address, f"{path}?{urlencode(query)}")

    @staticmethod
    def _incomplete(certain: bool, note: str) -> AttemptStatus | None:
        if certain:
            raise Ended(AttemptStatus.INCOMPLETE, note)
        return None
