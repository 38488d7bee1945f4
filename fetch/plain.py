"""The plain fetch: one GET and its redirects, by httpx."""

import ssl
from collections.abc import Callable
from contextlib import closing
from functools import cache

import httpx

from fetch.gate import Passage
from fetch.guard import AccessFailure, require_web_address
from fetch.packing import require_within, unpack
from study.pages import Fetched, FetchMode
from study.settings.fetch import FetchSettings

HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    "Accept-Language": "en-US,en;q=0.9",
    "Accept-Encoding": "gzip, deflate",
}


def get(url: str, passage: Passage, settings: FetchSettings, user_agent: str, admit: Callable[[str], None]) -> Fetched:
    """Fetch through a passage, which keeps the deadline. `admit` may refuse each address that a redirect names."""
    # A connection a request, as the gate needs, and a client a page, so that cookies last for its redirects only.
    transport = httpx.HTTPTransport(
        proxy=passage.address, verify=_trust(), limits=httpx.Limits(max_keepalive_connections=0)
    )
    headers = HEADERS | {"User-Agent": user_agent}
    with httpx.Client(transport=transport, headers=headers, timeout=None, trust_env=False) as client:
        try:
            request = client.build_request("GET", url)
            for _ in range(settings.max_redirects + 1):
                # httpx would read a redirect's body without limit, so they are followed here.
                with closing(client.send(request, stream=True)) as response:
                    if response.next_request is None:
                        return _snapshot(response, passage, settings.max_bytes)
                    request = response.next_request
                require_web_address(str(request.url))
                admit(str(request.url))
        except httpx.HTTPError as error:
            raise AccessFailure(passage.problems.get(_host(request)) or _cause(error)) from None
        except (httpx.InvalidURL, ValueError):
            raise AccessFailure("not a valid address") from None
    raise AccessFailure(f"more than {settings.max_redirects} redirects")


def _snapshot(response: httpx.Response, passage: Passage, limit: int) -> Fetched:
    declared = response.headers.get("Content-Length", "")
    require_within(int(declared) if declared.isdecimal() else 0, limit)
    received = bytearray()
    for chunk in response.iter_raw():
        received += chunk
        require_within(len(received), limit)
    # A body that ends with its connection looks whole to httpx, also when the connection broke.
    framed = declared or "Transfer-Encoding" in response.headers
    if not framed and (problem := passage.problems.get(_host(response.request))):
        raise AccessFailure(problem)
    body = bytes(received)
    for encoding in reversed(response.headers.get_list("Content-Encoding", split_commas=True)[:4]):
        body = unpack(body, encoding.lower(), limit)
    return Fetched(FetchMode.PLAIN, body, response.headers.get("Content-Type"), response.status_code, str(response.url))


def _host(request: httpx.Request) -> str:
    return request.url.raw_host.decode()


def _cause(error: httpx.HTTPError) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "its certificate is not trusted"
    return "no secure connection could be made" if "SSL" in str(error) else "no complete HTTP reply"


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()
