"""Fetches a cited page plainly and rendered (§5), and checks the network exit by the same path (§2)."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Self
from urllib.parse import quote, urlsplit

from fetch import browser
from fetch.address import site_of
from fetch.child import START_SECONDS, Child, Children, Crashed, Overdue
from fetch.chromium import find_chromium
from fetch.dialler import Dialler
from fetch.exit import judge_exit
from fetch.gate import Gate, Passage, overdue
from fetch.guard import AccessFailure, require_web_address
from fetch.pace import Pace
from fetch.plain import get
from fetch.proxy import read_proxy
from fetch.robots import PRODUCT, Robots
from fetch.visit import NotLoaded
from study.errors import Unavailable
from study.machine import Machine
from study.pages import ExitReading, Fetched, FetchMode
from study.settings.fetch import ExitSettings, FetchSettings
from study.text import storable
from study.version import VERSION

LOAD_FACTOR = 4
"""A page and all that it loads may be this many times `max_bytes`."""
GRACE_SECONDS = 10
"""Time to open a tab and save it, beyond the page's own, before the browser is killed."""


def user_agent(contact: str) -> str:
    """How both fetches introduce themselves."""
    reach = quote(" ".join(contact.split()), safe=" !#$%&'*+,/:;<=>?@")
    return f"{PRODUCT}/{VERSION} (automated research fetcher{'; ' if reach else ''}{reach})"


class Fetcher:
    """A context manager that any number of threads may share. They take turns at the machine's browsers.

    A page's failure comes back in `Fetched.failure`. Our own outage raises `Unavailable`.
    """

    def __init__(self, settings: FetchSettings, machine: Machine, contact: str = "") -> None:
        self._settings, self._machine, self._user_agent = settings, machine, user_agent(contact)
        proxy = read_proxy(machine.proxy) if machine.proxy else None
        self._dialler = Dialler(proxy, connect_seconds=settings.timeout_seconds / 5)
        self._pace = Pace(settings.host_pause_seconds)
        self._robots = Robots(lambda url: self._own_request(url, machine.allow_hosts)) if settings.robots else None
        self._browsers = Children()
        self._free_browsers = threading.Semaphore(machine.fetch_browsers)
        self._closed = False

    def __enter__(self) -> Self:
        self._gate = Gate(self._dialler)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the browsers. Fetches under way, and any that follow, raise `Unavailable`."""
        self._closed = True
        self._pace.stop()
        self._gate.close()
        self._browsers.stop()

    def plain(self, url: str) -> Fetched:
        """What the server sends."""
        return self._fetch(FetchMode.PLAIN, url.strip(), self._get)

    def rendered(self, url: str) -> Fetched:
        """What headless Chromium holds once the page has settled."""
        return self._fetch(FetchMode.RENDERED, url.strip(), self._render)

    def check_exit(self, wanted: ExitSettings) -> ExitReading:
        """Ask the geolocation service where fetches leave. "Could not check" fails, and does not raise."""
        url = self._machine.exit_url
        try:
            reply = self._own_request(url, allow_hosts=["*"])  # The operator's own address, not a cited one.
        except Unavailable as outage:
            return ExitReading(ok=False, problem=f"could not check the exit: {outage}")
        if reply.body is None or reply.status != 200:
            return ExitReading(
                ok=False, problem=f"could not check the exit: {reply.failure or f'status {reply.status}'}"
            )
        return judge_exit(reply.body.decode(errors="replace"), wanted)

    def _fetch(self, mode: FetchMode, url: str, fetch: Callable[[str], Fetched]) -> Fetched:
        try:
            require_web_address(url)
            with self._pace.turn(site_of(url)):
                self._admit(url)
                fetched = fetch(url)
        except AccessFailure as failure:
            return Fetched(mode, failure=storable(str(failure)))
        kind, final_url = fetched.content_type, fetched.final_url
        return replace(fetched, content_type=kind and storable(kind[:200]), final_url=final_url and storable(final_url))

    def _admit(self, url: str) -> None:
        if self._robots:
            self._robots.admit(url)

    def _get(self, url: str) -> Fetched:
        with self._passage(self._machine.allow_hosts, self._settings.timeout_seconds) as passage:
            return get(url, passage, self._settings, self._user_agent, self._admit)

    def _own_request(self, url: str, allow_hosts: Sequence[str]) -> Fetched:
        """A plain fetch that neither waits its turn nor asks robots.txt."""
        try:
            with self._passage(allow_hosts, self._settings.timeout_seconds) as passage:
                return get(url, passage, self._settings, self._user_agent, admit=lambda _: None)
        except AccessFailure as failure:
            return Fetched(FetchMode.PLAIN, failure=str(failure))

    def _render(self, url: str) -> Fetched:
        with self._free_browsers, self._browsers.borrow() as child:
            # A browser can die of its own accord or be killed. Only a page that ends two in a row is blamed.
            for _ in range(2):
                try:
                    fetched = self._render_in(child, url)
                except (browser.BrowserLost, Crashed):
                    child.stop()
                    continue
                self._admit(fetched.final_url or url)
                return fetched
        raise AccessFailure("the page crashed the browser")

    def _render_in(self, child: Child, url: str) -> Fetched:
        if self._closed:
            raise Unavailable("The fetcher has stopped.")
        try:
            child.call(START_SECONDS, browser.prepare, find_chromium(self._machine))
        except (Overdue, Crashed):
            raise Unavailable("The browser did not start. `evidence doctor` checks it.") from None
        seconds = self._settings.timeout_seconds
        with self._passage(self._machine.allow_hosts, seconds + 2 * GRACE_SECONDS) as passage:
            try:
                arguments = url, passage.address, self._settings, self._user_agent
                return child.call(seconds + GRACE_SECONDS, browser.render, *arguments)
            except Overdue:
                raise AccessFailure(overdue(seconds)) from None
            except NotLoaded as failure:
                raise AccessFailure(passage.problems.get(urlsplit(failure.url).hostname or "", failure.cause)) from None

    @contextmanager
    def _passage(self, allow_hosts: Sequence[str], seconds: float) -> Iterator[Passage]:
        """What the gate saw goes before what the client made of it, even a seeming success."""
        with self._gate.passage(allow_hosts, seconds, LOAD_FACTOR * self._settings.max_bytes) as passage:
            try:
                yield passage
            except (AccessFailure, Crashed, browser.BrowserLost):
                if not (passage.outage or passage.cut):
                    raise
            if passage.outage:
                raise passage.outage
            if passage.cut:
                raise AccessFailure(passage.cut)
