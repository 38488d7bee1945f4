"""One attempt from a new tab to its capture. An engine's driver says how to ask and what "finished" looks like."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar, TypeVar
from urllib.parse import urlsplit

from playwright.sync_api import Error, Page

from engines.browser.operator import Operator
from engines.browser.selectors import PageSelectors
from engines.browser.sight import Sight, unreadable_selectors
from engines.browser.watch import INTERRUPTED, Ended, Stop, Watch
from engines.browser.window import Window, cause
from study.collection import AttemptStatus, Capture
from study.errors import BadInput, EvidenceError

T = TypeVar("T")
PATIENCE = 10
"""A page that shows no sign of being finished is given this many settling times before it is judged."""
CLICK_SECONDS = 10


class SignedIn(EvidenceError):
    """The profile holds a login. Nothing of the page is saved, since it shows an account."""


class BrowserDriver(ABC):
    """Asks one engine, for one turn."""

    name: ClassVar[str]
    live_address: ClassVar[str]

    def __init__(self, window: Window, selectors: PageSelectors, operator: Operator | None = None) -> None:
        self.window, self.selectors, self.operator = window, selectors, operator or Operator()
        self.settings = window.settings
        self.address = window.machine.addresses.get(self.name, self.live_address)

    @abstractmethod
    def start(self, watch: Watch) -> None:
        """Open the place where a person would type a question."""

    @abstractmethod
    def send(self, watch: Watch, question: str) -> None:
        """Ask the question exactly as it is written."""

    @abstractmethod
    def outcome(self, watch: Watch) -> AttemptStatus | None:
        """The status, once the page shows a complete observation."""

    @abstractmethod
    def asked(self, sight: Sight, question: str) -> bool:
        """Whether the page is the reply to this question."""

    def stop_on(self, sight: Sight) -> Stop | None:
        """Read a stop from the address and the structure of a page that holds no answer."""
        address = urlsplit(sight.address)
        if sight.verification or address.path.startswith("/sorry/"):
            return Stop.VERIFICATION
        if sight.limit or (address.hostname or "").startswith(("accounts.", "auth.")):
            return Stop.LIMIT
        if sight.consent or (address.hostname or "").startswith("consent."):
            return Stop.CONSENT
        return None

    def check_selectors(self) -> None:
        """Refuse, before any question is opened, a selector that the browser cannot read."""
        with self.window.tab() as page, self.window.call():
            if names := unreadable_selectors(page, self.selectors):
                raise BadInput(f"The browser cannot read {self.name}'s selector {', '.join(names)}. Use plain CSS.")

    def ask(self, question: str) -> Capture:
        """Ask by script. Whatever the page does is a status; only a login raises."""

        def by_script(watch: Watch) -> AttemptStatus:
            self.send(watch, question)
            missed = f"no finished answer in {self.settings.answer_seconds:g} s"
            return watch.until(lambda _: self._judge(watch), self.settings.answer_seconds, missed)

        return self._attempt(by_script)

    def ask_by_hand(self, question: str) -> Capture:
        """Show the question to a person, and save the page once it holds the finished answer to it."""
        mistakes = set()

        def answered(watch: Watch) -> AttemptStatus | None:
            self.refuse_login(watch.sight)
            if self.asked(watch.sight, question):
                return self._judge(watch)
            if watch.sight.finished and (watch.sight.address, watch.sight.question) not in mistakes:
                mistakes.add((watch.sight.address, watch.sight.question))
                self.operator.other_question(question)
            return None

        def by_hand(watch: Watch) -> AttemptStatus:
            self.start(watch)
            self.operator.ask(question)
            seconds = self.settings.operator_wait_seconds + self.settings.answer_seconds
            return watch.until(lambda _: answered(watch), seconds, f"no finished answer by hand in {seconds:g} s")

        capture = self._attempt(by_hand)
        self.operator.done()
        return capture

    def watch(self, page: Page) -> Watch:
        """Start watching a tab."""
        return Watch(self.window, page, self.selectors, self.stop_on, self.operator)

    def go(self, watch: Watch, address: str) -> None:
        """Begin to load an address. What arrives is judged by looking, since check pages come with any status."""
        with self.window.call():
            watch.page.goto(address, wait_until="commit")

    def refuse_login(self, sight: Sight) -> None:
        """The method asks logged out (§2)."""
        if sight.signed_in:
            raise SignedIn(f"The study's browser profile is signed in to {self.name}. Sign out there, then go on.")

    def _judge(self, watch: Watch) -> AttemptStatus | None:
        self.refuse_login(watch.sight)
        if watch.sight.error:
            raise Ended(AttemptStatus.INCOMPLETE, "the interface showed an error")
        return self.outcome(watch)

    def _attempt(self, work: Callable[[Watch], AttemptStatus]) -> Capture:
        with self.window.tab() as page:
            watch, note = self.watch(page), None
            try:
                status = work(watch)
            except Ended as ended:
                status, note = ended.status, ended.note
                if status is AttemptStatus.INCOMPLETE and watch.sight.finished and note == INTERRUPTED:
                    status, note = AttemptStatus.ANSWERED, None
            except Error as error:
                status, note = AttemptStatus.INCOMPLETE, self._failure(error)
            return self._save(watch, status, note)

    def _failure(self, error: Error) -> str:
        if self.window.stop.is_set():
            return INTERRUPTED
        return "the page stopped responding" if self.window.hung else cause(error)

    def _save(self, watch: Watch, status: AttemptStatus, note: str | None) -> Capture:
        page, seen = watch.page, watch.sight
        html = self._try(page.content)
        if status is AttemptStatus.ANSWERED and self._unfold(watch):
            # A click that led away from the answer must not replace it.
            if watch.sight.answer or not seen.answer:
                html, seen = self._try(page.content) or html, watch.sight
            else:
                note = "saved as it was before the source list was opened"
        if html is None and status in (AttemptStatus.ANSWERED, AttemptStatus.NO_OVERVIEW):
            status, note = AttemptStatus.INCOMPLETE, "the page could not be saved"
        return Capture(
            status=status,
            body=None if html is None else html.encode(errors="replace"),
            visible_text=seen.text,
            screenshot=self._try(lambda: page.screenshot(full_page=True, timeout=20_000)),
            address=seen.address or None,
            model=seen.model or None,
            language=seen.language or None,
            check_page_seconds=round(watch.check_page_seconds, 2),
            passed_by_operator=watch.passed_by_operator,
            note=note,
        )

    def _unfold(self, watch: Watch) -> bool:
        """Expand the answer and open its source list, as a reader may. True if the page was looked at again."""
        if watch.sight.consent or watch.sight.verification or watch.sight.limit:
            return False  # A dialog covers the page, and the script leaves it there.
        expanded = self._click(watch, self.selectors.expand)
        return self._click(watch, self.selectors.open_sources) or expanded

    def _click(self, watch: Watch, selector: str) -> bool:
        """Click a control if it is there, and let the page settle."""
        if not selector:
            return False
        control = watch.page.locator(selector).filter(visible=True).first
        if not self._try(control.count):
            return False
        self._try(lambda: control.click(timeout=CLICK_SECONDS * 1000))
        with suppress(Error):
            watch.settle(PATIENCE * self.settings.settle_seconds)
        return True

    def _try(self, call: Callable[[], T]) -> T | None:
        with suppress(Error), self.window.call():
            return call()
        return None
