"""The operator's proxy (`EVIDENCE_PROXY`): HTTP, HTTPS or SOCKS5, with or without a login."""

import asyncio
import base64
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from fetch.guard import AccessFailure
from study.errors import BadInput, Unavailable

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
ANSWER_SECONDS = 15
LOGIN_REFUSED = "The proxy refused its login. Mend EVIDENCE_PROXY."


@dataclass(frozen=True, slots=True)
class Proxy:
    """Where the proxy is. Its being down is our outage; its failing to reach a host is that host's failure."""

    scheme: str
    host: str
    port: int
    user: bytes = field(repr=False)
    password: bytes = field(repr=False)

    @property
    def speaks_http(self) -> bool:
        """Whether unencrypted requests are handed over whole. Most HTTP proxies tunnel only to port 443."""
        return self.scheme.startswith("http")

    @property
    def login_header(self) -> bytes:
        """A header line, or nothing."""
        token = base64.b64encode(self.user + b":" + self.password)
        return b"Proxy-Authorization: Basic " + token + b"\r\n" if self.user else b""

    async def connect(self) -> Streams:
        """A connection to the proxy itself."""
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await asyncio.open_connection(self.host, self.port, ssl=self.scheme == "https" or None)
        except OSError:
            raise self.down() from None

    async def tunnel(self, host: str, port: int) -> Streams:
        """A connection to a host, through the proxy."""
        streams = await self.connect()
        try:
            await (self._http_tunnel if self.speaks_http else self._socks_tunnel)(*streams, host, port)
        except BaseException as error:
            streams[1].close()
            if isinstance(error, (OSError, EOFError, asyncio.LimitOverrunError)):
                raise AccessFailure(f"the proxy could not reach {host}") from None
            raise
        return streams

    def down(self) -> Unavailable:
        """The error for a proxy that does not answer."""
        return Unavailable(f"The proxy at {self.host}:{self.port} does not answer. Start it, or mend EVIDENCE_PROXY.")

    async def _http_tunnel(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, host: str, port: int
    ) -> None:
        target = (f"[{host}]:{port}" if ":" in host else f"{host}:{port}").encode()
        writer.write(b"CONNECT %b HTTP/1.1\r\nHost: %b\r\n%b\r\n" % (target, target, self.login_header))
        status = (await reader.readuntil(b"\r\n\r\n"))[9:12]
        if status == b"407":
            raise Unavailable(LOGIN_REFUSED)
        if not status.startswith(b"2"):
            raise ConnectionError

    async def _socks_tunnel(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, host: str, port: int
    ) -> None:
        """RFC 1928, and RFC 1929 for the login."""
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                writer.write(b"\x05\x02\x00\x02" if self.user else b"\x05\x01\x00")
                method = await reader.readexactly(2)
                if method == b"\x05\x02":
                    writer.write(b"\x01" + _counted(self.user) + _counted(self.password))
                    accepted = (await reader.readexactly(2))[1] == 0
                else:
                    accepted = method == b"\x05\x00"
        except (OSError, EOFError):
            raise self.down() from None
        if not accepted:
            raise Unavailable(LOGIN_REFUSED)
        writer.write(b"\x05\x01\x00\x03" + _counted(host.encode()) + port.to_bytes(2))
        _, refused, _, kind, first = await reader.readexactly(5)
        if refused:
            raise ConnectionError
        await reader.readexactly({1: 3, 4: 15}.get(kind, first) + 2)  # The rest of the address that it bound.


def read_proxy(address: str) -> Proxy:
    """Read `scheme://user:password@host:port`. The error does not repeat the address, which can hold a password."""
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        user, password = (unquote(part or "").encode() for part in (parts.username, parts.password))
        if parts.scheme in PORTS and parts.hostname:
            return Proxy(parts.scheme, parts.hostname, parts.port or PORTS[parts.scheme], user, password)
    except ValueError:
        pass
    raise BadInput("EVIDENCE_PROXY must be http://, https:// or socks5://, then [user:password@]host:port.")


def _counted(value: bytes) -> bytes:
    return bytes([len(value)]) + value
