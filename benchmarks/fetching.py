"""Both fetches of many pages, beside one page at a time with a new browser each. Exits 1 under 3 times as fast.

Ours is `evidence import` of answers that cite the pages, so it also pays for start-up, the check and the report.
A shared machine's speed drifts over minutes, so the two take turns: ours runs whole between the thirds of the other.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import fmean

import httpx
from playwright.sync_api import sync_playwright

from fetch.chromium import find_chromium
from study.machine import Machine

SITES, PAGES_A_SITE = 48, 3
"""What one block may cite: 8 questions to 3 engines, with 6 pages an answer."""
DELAY_SECONDS, BAR = 0.2, 3
PRICE = "Basic costs $19."
PAGE = f"""<!DOCTYPE html><title>Prices</title><p>{"Plans and terms are listed on this page. " * 200}</p>
<script>fetch("/price").then(reply => reply.text()).then(text => document.body.append(text))</script>"""


class Slow(BaseHTTPRequestHandler):
    """A page whose price only a browser sees."""

    def do_GET(self) -> None:
        time.sleep(DELAY_SECONDS)
        body = (PRICE if self.path == "/price" else PAGE).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object, **keywords: object) -> None:
        """Print nothing."""


@contextmanager
def sites() -> Iterator[list[str]]:
    """The addresses of all pages."""
    with ExitStack() as running:
        servers = [running.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Slow)) for _ in range(SITES)]
        for server in servers:
            server.handle_error = lambda *_: None  # type: ignore[method-assign]  # Tabs close at any moment.
            threading.Thread(target=server.serve_forever, daemon=True).start()
            running.callback(server.shutdown)
        yield [f"http://127.0.0.1:{server.server_port}/{page}" for server in servers for page in range(PAGES_A_SITE)]


def one_at_a_time(urls: list[str]) -> tuple[float, int]:
    """The seconds, and the prices seen. It has no pause between fetches, and one driver for all browsers."""
    start, seen = time.monotonic(), 0
    with sync_playwright() as playwright, httpx.Client(trust_env=False) as client:
        for url in urls:
            client.get(url).raise_for_status()
            with playwright.chromium.launch(executable_path=find_chromium(Machine())) as browser:
                page = browser.new_page()
                page.goto(url, wait_until="networkidle")
                seen += PRICE in page.content()
    return time.monotonic() - start, seen


def ours(urls: list[str]) -> tuple[float, int]:
    """The same with the default settings, which pause for a second between two fetches from a site."""
    evidence = Path(sys.executable).with_name("evidence")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("EVIDENCE_")}
    environment |= {"EVIDENCE_ALLOW_HOSTS": "127.0.0.1", "EVIDENCE_CHROMIUM": str(find_chromium(Machine()))}
    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments: str) -> str:
            return subprocess.check_output(
                [evidence, *arguments], cwd=folder, env=environment, text=True, stderr=subprocess.DEVNULL
            )

        lines = (json.dumps({"engine": "any", "answer": f"{PRICE} [1]", "sources": [url]}) for url in urls)
        Path(folder, "answers.jsonl").write_text("\n".join(lines))
        Path(folder, "study.toml").touch()
        start = time.monotonic()
        run("import", "answers.jsonl")
        return time.monotonic() - start, run("export", "figures").count("found_attached")


def main() -> int:
    """Print both times and their ratio."""
    with sites() as urls:
        thirds, wholes = [one_at_a_time(urls[0::3])], []
        for start in (1, 2):
            wholes.append(ours(urls))
            thirds.append(one_at_a_time(urls[start::3]))
    their_seconds, their_prices = sum(seconds for seconds, _ in thirds), sum(prices for _, prices in thirds)
    our_seconds, our_prices = fmean(seconds for seconds, _ in wholes), min(prices for _, prices in wholes)
    ratio = their_seconds / our_seconds
    print(f"{len(urls)} pages on {SITES} sites that answer after {DELAY_SECONDS * 1000:.0f} ms")
    print(f"one at a time, a new browser each: {their_seconds:5.1f} s, {their_prices} prices seen")
    print(
        f"evidence import:                   {our_seconds:5.1f} s, {our_prices} prices seen, {ratio:.1f} times as fast"
    )
    return 0 if ratio >= BAR and our_prices == len(urls) else 1


if __name__ == "__main__":
    sys.exit(main())
